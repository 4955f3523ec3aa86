"""What `arglink extract` writes, by the ending of the file's name."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from spacy.tokens import Doc

from ..io.docbin import docs_to_bytes
from ..io.jsonl import to_dict, to_line
from ..io.spreadsheet import table_header, table_rows
from ..render import render


@dataclass(frozen=True)
class OutputFormat:
    """A file is the header and then each document's piece, unless it takes a `join` of them all."""

    #: Makes a table of it.
    separator: str | None = None
    join: Callable[[Iterable[Doc]], bytes] | None = None
    compression: str | None = None  # the ending of one of `io.compression.COMPRESSORS`

    @property
    def header(self) -> bytes:
        # Excel takes UTF-8 only after a byte order mark.
        return table_header(self.separator).encode("utf-8-sig") if self.separator else b""

    def piece(self, doc: Doc) -> bytes:
        if self.join:
            return docs_to_bytes([doc])
        text = table_rows(doc, self.separator) if self.separator else to_line(to_dict(doc))
        return text.encode()


def _page(docs: Iterable[Doc]) -> bytes:
    return render(docs).encode()


JSONL = OutputFormat()
BY_ENDING = {
    ".csv": OutputFormat(","),
    ".tsv": OutputFormat("\t"),
    ".html": OutputFormat(join=_page),
    ".htm": OutputFormat(join=_page),
    ".spacy": OutputFormat(join=docs_to_bytes),
}
