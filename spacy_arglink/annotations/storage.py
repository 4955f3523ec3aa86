"""Plain data in `doc.user_data`, under the keys of Span extensions.

That is the one form that spaCy carries through serialization, `Doc.from_docs` and `Span.as_doc`,
shifting the key's offsets as it goes. So records hang on an anchor span and count characters
from its start, and even a fact about the whole Doc hangs on the empty span at its start.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from spacy.tokens import Doc, Span

from .token_cache import text_of

VERSION = 1

StoredRecord = dict[str, Any]
Offsets = tuple[int, int]
StoredSpan = Sequence[int]  # start and end from the anchor's start, checksum of the text


class SpanStore:
    """One named collection of records on a Doc."""

    def __init__(self, doc: Doc, name: str) -> None:
        self.doc = doc
        self.data: dict[Any, Any] = doc.user_data
        self.name = name
        self.header_name = f"{name}_header"

    @cached_property
    def text(self) -> str:
        return text_of(self.doc)

    def headers(self) -> list[StoredRecord]:
        """The version marks: none if nothing was written, and several after `Doc.from_docs`."""
        headers = [value for _, value in self._entries(self.header_name)]
        for header in headers:
            if header["version"] > VERSION:
                raise ValueError(
                    f"This Doc's {self.name} have format version {header['version']}, and this "
                    f"release reads up to {VERSION}. Upgrade spacy-arglink."
                )
        return headers

    def records(self) -> list[tuple[Offsets, Sequence[StoredRecord]]]:
        """Each anchor's character offsets with its records, in text order."""
        return sorted(self._entries(self.name), key=lambda entry: entry[0])

    def write(self, records: dict[Offsets, list[StoredRecord]], **header: Any) -> None:
        """Replace the records. `header` holds facts about the whole Doc."""
        self.clear()
        self.data["._.", self.header_name, 0, 0] = {"version": VERSION, **header}
        for (start, end), values in records.items():
            self.data["._.", self.name, start, end] = values

    def clear(self) -> None:
        for name in (self.name, self.header_name):
            for (start, end), _ in self._entries(name):
                del self.data["._.", name, start, end]

    def pack(self, span: Span, origin: int) -> StoredSpan:
        if not isinstance(span, Span):
            raise ValueError(f"Expected a Span, such as doc[3:4], not {type(span).__name__}.")
        if span.doc is not self.doc and text_of(span.doc) != self.text:
            raise ValueError(f"The span {span.text!r} belongs to a Doc with another text.")
        if not len(span):
            raise ValueError(f"The span at token {span.start} is empty.")
        start, end = span.start_char, span.end_char
        return [start - origin, end - origin, _checksum(self.text[start:end])]

    def unpack(self, stored: StoredSpan, origin: int) -> Span | None:
        """The tokens that cover a stored span, or None if its text is not in this Doc.

        `as_doc` copies records from outside its slice too, and `from_docs` can then shift
        them onto other words, which the checksum tells apart.
        """
        start, end = origin + stored[0], origin + stored[1]
        if start < 0 or end > len(self.text) or _checksum(self.text[start:end]) != stored[2]:
            return None
        span = self.doc.char_span(start, end, alignment_mode="expand")
        covers = span is not None and span.start_char <= start and end <= span.end_char
        return span if covers else None

    def _entries(self, name: str) -> list[tuple[Offsets, Any]]:
        return [
            ((key[2], key[3]), value)
            for key, value in self.data.items()
            if isinstance(key, tuple) and name in key and key[:2] == ("._.", name)
        ]


def offsets(span: Span) -> Offsets:
    return span.start_char, span.end_char


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))
