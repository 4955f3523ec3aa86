"""What `arglink extract` writes, by the ending of the file's name."""

from __future__ import annotations

import codecs
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, BinaryIO

from spacy.tokens import Doc

from ..render import render
from .docbin import docs_to_bytes
from .jsonl import to_dict, to_line
from .spreadsheet import write_table

Writer = Callable[[Iterable[Doc], BinaryIO], Any]


def write_jsonl(docs: Iterable[Doc], file: BinaryIO) -> None:
    for doc in docs:
        file.write(to_line(to_dict(doc)).encode())


def _write_csv(separator: str, docs: Iterable[Doc], file: BinaryIO) -> None:
    text: Any = codecs.getwriter("utf-8-sig")(file)  # Excel takes UTF-8 only after a mark
    write_table(docs, text, separator)


def _write_html(docs: Iterable[Doc], file: BinaryIO) -> None:
    file.write(render(docs).encode())


WRITERS: dict[str, Writer] = {
    ".csv": partial(_write_csv, ","),
    ".tsv": partial(_write_csv, "\t"),
    ".html": _write_html,
    ".htm": _write_html,
    ".spacy": lambda docs, file: file.write(docs_to_bytes(docs)),
}
