"""What a format's module is given: a `Sample` to recognise, and a `ReadRequest` to read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TypeVar

from spacy.language import Language

from ..errors import ArglinkError
from ..io.files import read_text, split_lines
from ..io.json_text import read_json_records, split_records
from ..io.validation import validate
from .notes import Notes

T = TypeVar("T")

SPLITS = ("train", "dev", "test")

#: The first records may be without annotations.
_RECORDS = 20
_CHARACTERS = 100_000


class Sample:
    """The little of an input that tells formats apart."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = "" if path.is_dir() else read_text(path)
        self.start = text.lstrip()[:_CHARACTERS]
        self.line = next(split_lines(self.start, path), ("", ""))[1]
        self.keys: set[str] = set()
        self.json_error: ArglinkError | None = None
        if self.start.startswith(("{", "[")):
            try:
                for _, record in islice(split_records(text, path), _RECORDS):
                    self.keys.update(record if isinstance(record, dict) else ())
            except ArglinkError as error:
                self.json_error = error

    def has_any(self, *keys: str) -> bool:
        return not self.keys.isdisjoint(keys)

    def holds(self, *patterns: str) -> bool:
        return self.path.is_dir() and any(any(self.path.glob(pattern)) for pattern in patterns)


@dataclass(frozen=True)
class ReadRequest:
    """An input, and the options of `arglink convert` that only some formats take."""

    path: Path
    nlp: Language
    split: str | None = None
    trigger_labels: Sequence[str] = ()
    arrows: str | None = None
    text_field: str | None = None
    columns: Sequence[str] = ()
    roles_from_labels: bool = False
    skip_unchanged: bool = False
    notes: Notes = field(default_factory=Notes)


def read_records(path: Path, model: type[T], noun: str = "record") -> Iterator[tuple[str, T]]:
    """Each JSON record of a file, after its place for error messages."""
    for line, data in read_json_records(path):
        yield (place := f"{line}: {noun}"), validate(model, data, place)
