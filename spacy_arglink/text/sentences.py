"""Sentence boundaries: the Doc's own, or by rule where it has none."""

from __future__ import annotations

import re
from itertools import pairwise

import numpy
from spacy.attrs import SENT_START
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Token

_TERMINALS = frozenset(Sentencizer.default_punct_chars)
_BLANK_LINE = re.compile(r"\n\s*\n|\r\s*\r|\u2029")
_INITIALISM = re.compile(r"(?:[^\W\d]\.){2,}")
_LIST_MARKER = re.compile(r"(?:^|(?<=[\n\r]))[ \t]*([-–*+•◦▪‣·]|\d{1,2}[.)])(?=[ \t]+\S)")
_STRAIGHT_QUOTES = ('"', "'")
# Abbreviations that spaCy's tokenizer parts from their full stop.
_TITLES = re.compile(r"Amb|Atty|Brig|Capt|Cmdr|Col|Cpl|Det|Fr|Hon|Insp|Lt|Maj|Pvt|Sgt|Spc|Supt")
_BEFORE_NUMBERS = re.compile(r"art|fig|no|nos|pp|sec|vol", re.IGNORECASE)


def has_sentences(doc: Doc) -> bool:
    return doc.has_annotation("SENT_START")


def sentence_starts(doc: Doc) -> list[int]:
    """The index of each sentence's first token."""
    if not len(doc):
        return []
    if has_sentences(doc):
        return [0, *(numpy.flatnonzero(doc.to_array(SENT_START)[1:] == 1) + 1).tolist()]
    return _split(doc)


def ensure_sentences(doc: Doc) -> None:
    """Write the rule's boundaries to a Doc that has none, so that `doc.sents` agrees with us."""
    if len(doc) and not has_sentences(doc):
        flags = numpy.full(len(doc), -1, dtype="int64")
        flags[_split(doc)] = 1
        doc.from_array([SENT_START], flags.astype("uint64"))  # type: ignore[arg-type]


def _split(doc: Doc) -> list[int]:
    starts = [0]
    previous: Token | None = None
    terminal = ""  # the mark that ends the current sentence, once it has been seen
    blank_line = in_quote = False
    markers, marker_end = _list_markers(doc.text), 0
    for token in doc:
        if token.is_space:
            blank_line = blank_line or bool(_BLANK_LINE.search(token.text))
            continue
        marker_end = markers.get(token.idx, marker_end)
        is_terminal = (
            set(token.text) <= _TERMINALS and token.idx >= marker_end and not _abbreviates(token)
        )
        if previous is not None:
            if blank_line or token.idx in markers:
                opens, in_quote = True, False
            elif terminal:
                # '"Why?" she asked' and 'well ... maybe' go on.
                quoted = terminal != "." and previous.text != terminal
                opens = not (
                    is_terminal
                    or _closes(token, previous, in_quote)
                    or token.text in (",", ";", ":")
                    or (token.is_lower and (quoted or terminal.startswith("..")))
                )
            else:
                # The full stop of "U.S." ends the sentence too, before "The" but not "Army".
                opens = (
                    token.is_title
                    and token.is_stop
                    and _INITIALISM.fullmatch(previous.text) is not None
                )
            if opens:
                starts.append(token.i)
            if opens or not _closes(token, previous, in_quote):
                terminal = ""
        if is_terminal:
            terminal = token.text
        if token.text == '"':
            in_quote = not in_quote
        previous, blank_line = token, False
    return starts


def _list_markers(text: str) -> dict[int, int]:
    """The offsets of the bullets and numbers that open the items of a list.

    A hard wrap can bring a dash or a number to the start of a line. So it takes two markers
    that follow each other, as in "-" and "-" or "3." and "4.", with at most three lines between.
    """
    markers: dict[int, int] = {}
    for a, b in pairwise(_LIST_MARKER.finditer(text)):
        following = f"{int(a[1][:-1]) + 1}{a[1][-1]}" if a[1][0].isdigit() else a[1]
        between = text[a.end() : b.start()]
        if b[1] == following and len(between.splitlines()) <= 4:
            markers.update([a.span(1), b.span(1)])
    return markers


def _abbreviates(token: Token) -> bool:
    """Whether this is the full stop of "Lt. Moss" or "No. 10"."""
    if token.text != "." or not 0 < token.i < len(token.doc) - 1:
        return False
    before, after = token.nbor(-1).text, token.nbor(1).text
    return bool(
        _TITLES.fullmatch(before) or (after[0].isdigit() and _BEFORE_NUMBERS.fullmatch(before))
    )


def _closes(token: Token, previous: Token, in_quote: bool) -> bool:
    """Whether a token is a closing quotation mark or bracket."""
    if token.text not in _STRAIGHT_QUOTES:
        return token.is_right_punct
    if previous.idx + len(previous) == token.idx:
        return True
    return token.text == '"' and in_quote and bool(token.whitespace_)
