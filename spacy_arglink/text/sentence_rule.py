"""Where sentences start, by punctuation and layout."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.pipeline import Sentencizer

from .abbreviations import LEADING, is_abbreviation
from .cleaned_words import CleanedWords

_TERMINALS = "".join(Sentencizer.default_punct_chars)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r]*\r|\u2029")
_LIST_MARKER = re.compile(r"(?:^|(?<=[\n\r]))[ \t]*([-–*+•◦▪‣·]|\d{1,2}[.)])(?=[ \t]+\S)")
_ITEM_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*|[IVX]{2,4}")
_EMOTICON = re.compile(r"[:;=]-?[()DP]+")
_OPENING_MARKS = frozenset("\"'“‘([")
# Capitalized, these words start a sentence. The stop words left out are common in names.
_STARTERS = STOP_WORDS - {"first", "third", "may", "will", "top", "bottom", "front", "side", "us"}
_STARTERS |= {"according", "despite", "earlier", "instead", "later", "today", "yesterday"}
_HONORIFICS = frozenset({"Mr", "Mrs", "Ms"})
_COMPANIES = frozenset({"Co", "Corp", "Inc", "Ltd"})
_PLACES_AND_NAMES = re.compile(r"U\.[SKN]|U\.S\.A|U\.A\.E|E\.U|D\.C|L\.A|N\.[YJ]|[JS]n?r|Calif|Fla")
_MONTHS = re.compile("Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec")
# Plurals open many sentences of news. The exceptions carry on a name, as in "U.S. Marines".
_PLURAL = re.compile(
    r"Police|People|(?!(?:Air(?:line|way)|Customs|Democrat|Force|Marine|Marshal|National|Olympic"
    r"|Ranger|Representative|Republican|Senator|Attorney|Time|New|State|Serie|Master)s?$)"
    r"[A-Z][a-z]+[^isu]s"
)
_DAYS_AND_ZONES = re.compile(
    r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\.?"
    r"|[A-Z][a-z]+day|Tues\.?|Thurs\.?|Sept\.?|January|February|March|April|May|June|July|August"
    r"|(?:Sept|Nov|Dec)ember|October|Atlantic|Central|Eastern|Greenwich|Local|Mountain|Pacific"
)
_SPEECH_VERBS = re.compile("asked|asks|called|cried|demanded|exclaimed|replied|said|says|shouted")


def opening_words(words: CleanedWords) -> Iterator[int]:
    """The first word of each sentence but the first."""
    texts, starts, ends = words.texts, words.starts, words.ends
    markers = _list_markers(words.text)
    first = 0  # the current sentence's first word
    stop: int | None = None  # its last word with final punctuation, if only closing marks followed
    in_quote = False
    for i, word in enumerate(texts):
        gap = words.text[ends[i - 1] : starts[i]] if i else ""
        if i and (starts[i] in markers or (len(gap) > 0 and _BLANK_LINE.search(gap))):
            yield i
            first, stop, in_quote = i, None, False
        elif stop is not None and not _closes(words, i, in_quote):
            if _ends_sentence(texts, first, stop, i):
                yield i
                first = i
            stop = None
        if word[-1] in _TERMINALS:
            stop = i
        elif word == '"':
            in_quote = not in_quote


def _ends_sentence(texts: Sequence[str], first: int, stop: int, following: int) -> bool:
    """Whether the punctuation of word `stop` ends the sentence that began at word `first`."""
    word = texts[following]
    if word in (",", ";", ":") or not word.strip(_TERMINALS):
        return False
    stem = texts[stop].rstrip(_TERMINALS)
    mark, last = texts[stop][len(stem) :], stop
    if not stem and stop > first:
        last = stop - 1
        stem = texts[last]
    stem = stem.rpartition(".-")[2]  # the last part of "Lt.-Col"
    enclosed = following > stop + 1  # by a closing quotation mark or bracket
    lower = word[0].islower()
    if enclosed and mark != "." and _is_attribution(texts[following : following + 4]):
        return False
    if mark.startswith("..") or stem == ".":
        return word[0].isupper() or word in _OPENING_MARKS
    if mark != ".":
        # '"Why?" she asked' and 'the firm Yahoo! said' go on.
        is_name = mark == "!" and stem.istitle() and last > first
        return not (lower and (enclosed or is_name))
    if _ITEM_NUMBER.fullmatch(stem) and (last == first or (lower and not enclosed)):
        return False
    if LEADING.fullmatch(stem) and not enclosed:
        return False
    is_unit = len(stem) == 1 and last > first and texts[last - 1][-1].isdigit() and stem in "gkm"
    if is_unit or stem == "etc":
        return word[0].isupper() or word in _OPENING_MARKS
    if last > first + 2 and _follows_ending(stem, texts[following : following + 2]):
        return True
    if is_abbreviation(stem, before_number=word[0].isdigit()):
        return _starts_sentence(texts[following : following + 3])
    return not (enclosed and lower)


def _starts_sentence(texts: Sequence[str]) -> bool:
    """Whether these words open a sentence after an abbreviation: "U.S. The", not "U.S. Army"."""
    if texts[0] in _OPENING_MARKS and len(texts) > 1:
        texts = texts[1:]
    word = texts[0]
    if word.removesuffix(".") in _HONORIFICS:
        return True
    is_initial = len(word) == 1 and "." in texts[1:2]
    return word.istitle() and word.lower() in _STARTERS and not is_initial


def _follows_ending(abbreviation: str, texts: Sequence[str]) -> bool:
    """Whether any word opens a sentence after a time, a company or a place: "Inc. Workers left".

    "5 p.m. Monday", "5 p.m. Kabul time" and "Inc. Chief Executive" go on.
    """
    if not texts[0].istitle() or _DAYS_AND_ZONES.fullmatch(texts[0]):
        return False
    if abbreviation in ("a.m", "p.m"):
        return "time" not in map(str.lower, texts)
    if _PLACES_AND_NAMES.fullmatch(abbreviation):
        return bool(_PLURAL.fullmatch(texts[0])) and texts[-1].islower()
    return bool(_MONTHS.fullmatch(abbreviation)) or (
        abbreviation in _COMPANIES and texts[-1].islower()
    )


def _is_attribution(texts: Sequence[str]) -> bool:
    """Whether these words are like "Tom asked." or "Tom Reed said,"."""
    return any(
        _SPEECH_VERBS.fullmatch(verb)
        and after in (".", ",")
        and all(map(str.istitle, texts[: i + 1]))
        for i, (verb, after) in enumerate(pairwise(texts[1:]))
    )


def _closes(words: CleanedWords, i: int, in_quote: bool) -> bool:
    """Whether a word is a closing quotation mark, a closing bracket or an emoticon."""
    word = words.texts[i]
    if word not in ('"', "'", "''"):
        return unicodedata.category(word[0]) in ("Pe", "Pf") or bool(_EMOTICON.fullmatch(word))
    glued_before = words.ends[i - 1] == words.starts[i]
    glued_after = words.text[words.ends[i] : words.ends[i] + 1].isalnum()
    if glued_before != glued_after:
        return glued_before
    return in_quote if word == '"' else word == "''"


def _list_markers(text: str) -> set[int]:
    """The offsets of the bullets and numbers that open the items of a list.

    A hard wrap can bring a dash or a number to the start of a line. So it takes two markers
    that follow each other, as in "-" and "-" or "3." and "4.", with at most three lines between.
    """
    markers: set[int] = set()
    for a, b in pairwise(_LIST_MARKER.finditer(text)):
        following = f"{int(a[1][:-1]) + 1}{a[1][-1]}" if a[1][0].isdigit() else a[1]
        between = text[a.end() : b.start()]
        if b[1] == following and len(between.splitlines()) <= 4:
            markers.update([a.start(1), b.start(1)])
    return markers
