"""A Doc without its whitespace tokens, which is what the networks see."""

from __future__ import annotations

from functools import cached_property

import numpy
from numpy.typing import NDArray
from spacy.attrs import IDX, IS_SPACE, LENGTH
from spacy.tokens import Doc, Span

from ..errors import ArglinkError
from .sentences import sentence_starts

Indices = NDArray[numpy.int64]
Extent = tuple[int, int]  # in words, end exclusive


def describe(doc: Doc) -> str:
    """Name a document in an error message."""
    text = " ".join(doc[:8].text.split())
    return f"the document {text[:60] + ('…' if len(doc) > 8 or len(text) > 60 else '')!r}"


class Words:
    """Numbers a Doc's words, so that line breaks and double spaces change no result."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        names = [IS_SPACE, IDX, LENGTH]
        is_space, starts, lengths = numpy.asarray(doc.to_array(names), dtype="int64").T
        self.tokens: Indices = numpy.flatnonzero(is_space == 0).astype("int64")
        self._starts: Indices = starts[self.tokens]
        self._ends = self._starts + lengths[self.tokens]
        firsts = self.tokens.searchsorted(sentence_starts(doc))
        #: Each sentence's first word, and last of all the number of words.
        self.bounds: Indices = numpy.unique([*firsts, len(self)])
        #: Each word's sentence.
        self.sentence: Indices = self.bounds.searchsorted(numpy.arange(len(self)), "right") - 1

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def texts(self) -> list[str]:
        return [token.text for token in self.doc if not token.is_space]

    def sentences(self) -> list[Extent]:
        return list(zip(self.bounds[:-1].tolist(), self.bounds[1:].tolist(), strict=True))

    def extent(self, span: Span) -> Extent:
        """The words that cover a span.

        It goes by characters, which stay right for gold in another tokenization.
        """
        start = int(self._ends.searchsorted(span.start_char, side="right"))
        end = int(self._starts.searchsorted(span.end_char, side="left"))
        if start >= end or span.start_char >= span.end_char:
            raise ArglinkError(
                f"The span at characters {span.start_char}-{span.end_char} of "
                f"{describe(self.doc)} holds no word."
            )
        return start, end

    def span(self, extent: Extent, label: str = "") -> Span:
        first, last = self.tokens[extent[0]], self.tokens[extent[1] - 1]
        return Span(self.doc, int(first), int(last) + 1, label=label)
