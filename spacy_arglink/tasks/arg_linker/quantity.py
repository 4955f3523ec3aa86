"""The count or amount that an English argument states.

text2num reads number words. This module decides whether a number counts the argument, as in
"at least 30 miners", or only names or describes it, as in "Flight 30" and "30-year-old miner".
"""

from __future__ import annotations

import re
from decimal import Decimal
from functools import lru_cache

from spacy.lang.en.stop_words import STOP_WORDS
from text_to_num import alpha2digit

from ...text.spelling import clean

_SUFFIXES = {"k": 3, "m": 6, "mn": 6, "mln": 6, "b": 9, "bn": 9, "bln": 9, "tn": 12}
#: Words that text2num leaves alone.
_MULTIPLES = {"dozen": "12", "trillion": str(10**12)}
_MULTIPLE = re.compile(rf"\b(?:{'|'.join(_MULTIPLES)})\b", re.IGNORECASE)
_QUALIFIERS = {
    *("additional", "approximately", "close", "estimated", "extra", "fewer", "nearly"),
    *("remaining", "reported", "roughly", "total", "upwards", "group", "half", "record"),
}
_VAGUE = re.compile(
    r"\b(?:no|few|several|(?<!as )many|tens|dozens|scores|(?:hundred|thousand|\w+illion)s)\b"
    r"(?! (?:more|less|fewer) than)",
    re.IGNORECASE,
)
_CURRENCY = r"(?:(?:\b[A-Z]{1,3} ?)?[$£€¥₹]|\b(?:USD|EUR|GBP|JPY|CHF|CAD|AUD|INR|Rs\.?)) ?"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,6}|\d{1,18})(?:\.\d{1,9})?"
_NUMBER = re.compile(
    rf"(?P<currency>{_CURRENCY})?(?<![\d.,])(?P<digits>{_DIGITS})(?P<half> and a half)?"
    rf"(?:(?: ?[-–] ?| to | or | and )(?:{_CURRENCY})?{_DIGITS})?"  # the upper end of a range
    rf"(?: (?P<multiple>12|10{{2,12}})| ?(?P<suffix>(?i:{'|'.join(_SUFFIXES)})))?"
    r"(?:\+|-(?:plus|odd)| ?%)?(?![\w/:-]|[.,]\d)"
)
_PLURAL = re.compile(r"(?:s|people|men|children|police|staff|personnel|crew|dead)$", re.IGNORECASE)
_AGE = re.compile(r" (?:year|month)s?[ -]old\b")


@lru_cache(maxsize=4096)
def read_quantity(text: str) -> float | None:
    """Of a range, the lower end. A vague count, such as "hundreds", gives None."""
    text = " ".join(clean(text).text.split())
    if vague := _VAGUE.search(text):
        text = text[: vague.start()]
    text = _MULTIPLE.sub(_multiple, text)
    text = re.sub(r"(?<=\d)-(?=[mb]illion)", " ", text)
    spelt, text = text, alpha2digit(text, "en", 0)
    if not (number := _NUMBER.search(text)):
        return None
    before, after = text[: number.start()], text[number.end() :]
    if not number["currency"] and not _counts(number, before, after, in_digits=spelt == text):
        return None
    value = Decimal(number["digits"].replace(",", "")) + Decimal("0.5" if number["half"] else 0)
    value *= int(number["multiple"] or 1) * 10 ** _SUFFIXES.get((number["suffix"] or "").lower(), 0)
    return float(value / 2 if before.lower().endswith("half a ") else value)


def _multiple(word: re.Match[str]) -> str:
    return _MULTIPLES[word[0].lower()]


def _counts(number: re.Match[str], before: str, after: str, in_digits: bool) -> bool:
    if before and not before.endswith((" ", "(", '"', "“")) or _AGE.match(after):
        return False
    leading = re.findall(r"\w+", re.split(r"['’]s? ", before)[-1].lower())  # after a possessor
    if not all(word in STOP_WORDS or word in _QUALIFIERS for word in leading):
        return False
    following = after.split()
    if any(map(_PLURAL.search, following)):
        return True
    # Without a plural, these are a year, metres, and a name such as "10 Mill Lane".
    year = re.fullmatch(r"(?:19|20)\d\d", number[0])
    name = len(following) > 1 and after.istitle()
    return not (in_digits and (year or name or number["suffix"] == "m" and following))
