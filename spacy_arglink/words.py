"""A Doc without its whitespace tokens, which is what the networks see."""

from __future__ import annotations

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc, Span

from .errors import ArglinkError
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
        words = [token for token in doc if not token.is_space]
        self.texts = [word.text for word in words]
        self.tokens: Indices = numpy.array([word.i for word in words], dtype="int64")
        self._starts: Indices = numpy.array([word.idx for word in words], dtype="int64")
        self._ends = self._starts + numpy.array([len(word) for word in words], dtype="int64")
        firsts = self.tokens.searchsorted(sentence_starts(doc))
        #: Each sentence's first word, and last of all the number of words.
        self.bounds: Indices = numpy.unique([*firsts, len(words)])
        #: Each word's sentence.
        self.sentence: Indices = self.bounds.searchsorted(range(len(words)), side="right") - 1

    def __len__(self) -> int:
        return len(self.texts)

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
