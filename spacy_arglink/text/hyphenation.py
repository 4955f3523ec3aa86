"""Hyphens at line ends: those that break a word go, and those of a compound stay."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from spellchecker import SpellChecker, WordFrequency

from .rewriting import Edit

SOFT_HYPHEN = "\u00ad"
LINE_END = r"[ \t]*+(?>\r\n|\n?\f|[\n\r\u2028])[ \t]*+"

# A column's end can leave a blank line after the hyphen, and joining lines leaves a space.
_HYPHEN = re.compile(
    rf"[-{SOFT_HYPHEN}](?:(?P<blank>(?:{LINE_END}){{2,3}}+(?=[a-z]))|{LINE_END}"
    r"|(?P<space>(?<=[A-Za-z]{2}-) (?=[a-z]{2})))"
)
_LONGEST_WORD = 40
_BEFORE = re.compile(r"[^\W_]*\Z")
_AFTER = re.compile(r"[^\W_]*")
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
# The word list has "antiwar" and "nonviolent", which are as often written with a hyphen.
_PREFIXES = frozenset({"anti", "non", "self", "semi"})
# It also has many syllables, such as "ar" and "de". These short ones do form compounds.
_SHORT_WORDS = re.compile("a|al|be|by|co|do|el|ex|go|in|no|of|on|re|so|to|up")
_RARE = 500  # occurrences, in the word list's corpus
_AMERICAN = {"our": "or", "is": "iz", "ys": "yz", "ence": "ense", "tre": "ter", "ll": "l"}


def line_end_hyphens(text: str) -> Iterator[Edit]:
    own_words: set[str] = set()
    for match in _HYPHEN.finditer(text):
        start, end = match.span()
        (left, *_) = _BEFORE.findall(text, max(start - _LONGEST_WORD, 0), start)
        (right, *_) = _AFTER.findall(text, end, end + _LONGEST_WORD)
        soft = text[start] == SOFT_HYPHEN
        if not right or not (left or text[start - 1 : start] == "."):  # "U.S.-" may end a line
            if soft:
                yield Edit(start, start + 1, "")
            continue
        own_words = own_words or set(_WORD.findall(text.lower()))
        suspended = right in ("and", "or", "to") and not text.startswith("-", end + len(right))
        if match.lastgroup and not soft and (suspended or not _count((left + right).lower())):
            continue  # more likely a dash
        if suspended and not soft and not _count(left.lower() + right):
            continue  # "pre- and post-war" keeps its space
        if _is_one_word(left, right, own_words, soft=soft):
            yield Edit(start, end, "")
        else:
            yield Edit(start, start + 1, "") if soft else Edit(start + 1, end, "")


def _is_one_word(left: str, right: str, own_words: set[str], *, soft: bool) -> bool:
    """The text's own spelling elsewhere decides, or else an English word list."""
    if not (left.isalpha() and right.isalpha()):
        return False
    if right[0].isupper() and not (left + right).isupper():
        return left in ("Mc", "Mac")
    # As in "NATO-led", "T-shirt" and "e-mail".
    letters = (left.isupper() and right.islower() or len(left) == 1) and left.lower() != "a"
    left, right = left.lower(), right.lower()
    if not soft and (letters or f"{left}-{right}" in own_words):
        return False
    if left + right in own_words:
        return True
    if count := _count(left + right):
        return soft or not (left in _PREFIXES and count < _RARE and _count(right) >= _RARE)
    return not all(
        _count(part) if len(part) > 2 or soft else _SHORT_WORDS.fullmatch(part)
        for part in (left, right)
    )


def _count(word: str) -> int:
    """How common a word is, in American or British spelling; 0 for an unknown one."""
    spellings = [word, *(word.replace(*change) for change in _AMERICAN.items() if len(word) > 5)]
    return max(_word_list()[spelling] for spelling in spellings)


@cache
def _word_list() -> WordFrequency:
    return SpellChecker(language="en").word_frequency
