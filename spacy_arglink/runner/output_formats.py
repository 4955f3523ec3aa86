"""What `arglink extract` writes, by the ending of the file's name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from spacy.tokens import Doc

from ..io.docbin import docs_to_bytes, plain_vocab, unpack
from ..io.jsonl import to_dict, to_line
from ..io.spreadsheet import table_header, table_rows
from ..render import render


@dataclass(frozen=True)
class OutputFormat:
    """A file is the header and then each document's piece, unless it takes a `join` of them all."""

    piece: Callable[[Doc], bytes]
    #: Makes a table of it.
    separator: str | None = None
    join: Callable[[Iterable[bytes]], bytes] | None = None

    @property
    def header(self) -> bytes:
        # Excel takes UTF-8 only after a byte order mark.
        return table_header(self.separator).encode("utf-8-sig") if self.separator else b""


def _line(doc: Doc) -> bytes:
    return to_line(to_dict(doc)).encode()


def _rows(separator: str, doc: Doc) -> bytes:
    return table_rows(doc, separator).encode()


def _table(separator: str) -> OutputFormat:
    return OutputFormat(partial(_rows, separator), separator)


def _packed(doc: Doc) -> bytes:
    return docs_to_bytes([doc])


def _unpacked(pieces: Iterable[bytes]) -> Iterator[Doc]:
    vocab = plain_vocab()
    return (unpack(piece, vocab) for piece in pieces)


JSONL = OutputFormat(_line)
_HTML = OutputFormat(_packed, join=lambda pieces: render(_unpacked(pieces)).encode())
BY_ENDING = {
    ".csv": _table(","),
    ".tsv": _table("\t"),
    ".html": _HTML,
    ".htm": _HTML,
    ".spacy": OutputFormat(_packed, join=lambda pieces: docs_to_bytes(_unpacked(pieces))),
}
