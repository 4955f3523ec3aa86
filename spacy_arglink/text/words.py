"""A Doc as the networks see it: cleaned words, in sentences."""

from __future__ import annotations

from collections.abc import Iterable

import numpy
from spacy.tokens import Doc, Span

from ..annotations.token_cache import cached
from ..errors import ArglinkError
from .cleaned_words import CleanedWords
from .rewriting import Indices
from .sentences import sentence_starts

Extent = tuple[int, int]  # in words, end exclusive

_QUESTION_MARKS = frozenset("?¿؟‽")
_STATEMENT_ENDS = tuple(".!。\"'”’»)")


def describe(doc: Doc) -> str:
    """Name a document in an error message."""
    text = " ".join(doc[:8].text.split())
    return f"the document {text[:60] + ('…' if len(doc) > 8 or len(text) > 60 else '')!r}"


class Words:
    """Numbers a Doc's words, so that layout and typography change no result."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self._cleaned = cleaned = cached(CleanedWords, doc)
        #: Each word's cleaned spelling.
        self.texts = cleaned.texts
        #: The token that holds each word's vector.
        self.tokens: Indices = cleaned.first_tokens
        firsts = self.tokens.searchsorted(sentence_starts(doc))
        #: Each sentence's first word, and last of all the number of words.
        self.bounds: Indices = numpy.unique(numpy.append(firsts, len(self)))
        #: Each word's sentence.
        self.sentence: Indices = numpy.arange(len(self.bounds) - 1).repeat(numpy.diff(self.bounds))

    def __len__(self) -> int:
        return len(self.tokens)

    @property
    def brackets(self) -> list[int]:
        return self._cleaned.brackets

    def sentences(self) -> list[Extent]:
        return list(zip(self.bounds[:-1].tolist(), self.bounds[1:].tolist(), strict=True))

    def extent(self, span: Span) -> Extent:
        """The words that cover a span.

        It goes by characters, which stay right for gold in another tokenization.
        """
        if (extent := self._find(span)) is None:
            raise ArglinkError(
                f"The span at characters {span.start_char}-{span.end_char} of "
                f"{describe(self.doc)} holds no word: whitespace, invisible characters and "
                "citation marks are not read."
            )
        return extent

    def extents(self, spans: Iterable[Span]) -> set[Extent]:
        """The extents of candidates, except those on marks that are not read.

        An entity recognizer takes the 3 of "[3]" for a number.
        """
        return {self.extent(span) for span in spans if self._find(span) or not span.text.strip()}

    def is_statement(self, extent: Extent) -> bool:
        """Whether these words, read on to their sentence's end, are punctuated as no question.

        A transcript without punctuation can ask without a question mark.
        """
        text = "".join(self.texts[extent[0] : self.bounds[self.sentence[extent[1] - 1] + 1]])
        return _QUESTION_MARKS.isdisjoint(text) and text.endswith(_STATEMENT_ENDS)

    def span(self, extent: Extent, label: str = "") -> Span:
        first, last = self.tokens[extent[0]], self._cleaned.last_tokens[extent[1] - 1]
        return Span(self.doc, int(first), int(last) + 1, label=label)

    def _find(self, span: Span) -> Extent | None:
        start = int(self._cleaned.end_chars.searchsorted(span.start_char, side="right"))
        end = int(self._cleaned.start_chars.searchsorted(span.end_char, side="left"))
        return (start, end) if start < end and span.start_char < span.end_char else None
