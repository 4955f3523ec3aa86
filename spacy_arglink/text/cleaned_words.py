"""A Doc's tokens in the cleaned spelling, whichever tokenizer made them."""

from __future__ import annotations

from functools import cached_property

import numpy
from spacy.attrs import IDX, IS_SPACE, LENGTH
from spacy.lang.en.tokenizer_exceptions import TOKENIZER_EXCEPTIONS
from spacy.tokens import Doc

from ..annotations.token_cache import text_of
from .rewriting import Indices, Rewritten
from .spelling import clean

_BRACKETS = frozenset("([{)]}")


class CleanedWords:
    """A word is a token of which the cleaning leaves more than whitespace.

    Where another tokenizer parted a word at a line-end hyphen, its tokens are one word.
    """

    def __init__(self, doc: Doc) -> None:
        original = text_of(doc)
        cleaned = clean(original)
        is_space, token_starts, lengths = numpy.asarray(
            doc.to_array([IS_SPACE, IDX, LENGTH]), dtype="int64"
        ).T
        token_ends = token_starts + lengths
        starts, ends = token_starts, token_ends
        firsts = lasts = numpy.flatnonzero(is_space == 0)
        if cleaned.text != original:
            starts, ends = cleaned.starts.searchsorted([token_starts, token_ends])
            firsts, lasts = _word_tokens(original, cleaned, starts, ends)
        #: Each word's first and last token.
        self.first_tokens: Indices = firsts
        self.last_tokens: Indices = lasts
        #: Where each word starts and ends in the Doc's text.
        self.start_chars: Indices = token_starts[firsts]
        self.end_chars: Indices = token_ends[lasts]
        #: The cleaned text, and where each word starts and ends in it.
        self.text = text = cleaned.text
        self.starts: list[int] = starts[firsts].tolist()
        self.ends: list[int] = ends[lasts].tolist()
        self.texts = [text[a:b].strip() for a, b in zip(self.starts, self.ends, strict=True)]

    @cached_property
    def brackets(self) -> list[int]:
        """For each word, the brackets that it opens less those that it closes."""
        return [
            0 if _BRACKETS.isdisjoint(w) else sum(map(w.count, "([{")) - sum(map(w.count, ")]}"))
            for w in self.texts
        ]


def _word_tokens(
    original: str, cleaned: Rewritten, starts: Indices, ends: Indices
) -> tuple[Indices, Indices]:
    """Each word's first and last token, given the tokens' offsets in the cleaned text."""
    firsts: list[int] = []
    lasts: list[int] = []
    previous, previous_end = "", -1
    for i, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
        text = cleaned.text[start:end]
        if not text.strip():
            continue
        if start == previous_end and _is_broken(
            previous, original[cleaned.ends[start - 1] : cleaned.starts[start]], text
        ):
            lasts[-1] = i
        else:
            firsts.append(i)
            lasts.append(i)
        previous, previous_end = text, end
    return numpy.array(firsts, dtype="int64"), numpy.array(lasts, dtype="int64")


def _is_broken(left: str, removed: str, right: str) -> bool:
    """Whether the cleaning took a line end from the middle of a word."""
    return (
        any(map(str.isspace, removed))
        and left.removesuffix("-")[-1:].isalnum()
        and right[0].isalnum()
        and left + right not in TOKENIZER_EXCEPTIONS  # "cannot" is two tokens anyway
    )
