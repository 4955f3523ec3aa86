"""The Penn Discourse Treebank 2.0 (Prasad et al., 2008), as pipe files of 48 columns."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...errors import ArglinkError
from ...io.files import read_lines
from ..notes import Notes
from .relations import StatedRelation, check_classes, counting_unreadable, read_labels
from .standoff import read_ranges, read_raw, read_standoff
from .wsj import in_split

COLUMNS = 48

_KIND, _SECTION, _FILE, _SENSES, _RANGES, _QUOTES = 0, 1, 2, slice(11, 15), (22, 32), (24, 34)
# An explicit connective's head, the inserted connective, and an AltLex's words.
_CONNECTIVES = (8, 9, 5)


def read_pdtb2(path: Path, nlp: Language, notes: Notes, split: str | None = None) -> Iterator[Doc]:
    """A pipe file or a folder of them: one Doc an article, or a relation if the text is absent."""
    files = sorted(path.rglob("[!.]*.pipe")) if path.is_dir() else [path]
    if not files:
        raise ArglinkError(f"{path}: this folder has no .pipe files.")
    for file in files:
        articles: dict[str, list[StatedRelation]] = {}
        for place, line in read_lines(file):
            fields = line.split("|")
            try:
                name = _article(fields)
                if in_split(name, split, place):
                    with counting_unreadable(notes):
                        record = _read_record(fields, notes)
                        articles.setdefault(name, []).append(record)
            except ValueError as error:
                raise ArglinkError(f"{place}: {error}") from None
        for name, records in articles.items():
            raw = _find_raw(file, name)
            text = None if raw is None else read_raw(raw, records, notes)
            yield from read_standoff(name, text, records, nlp, notes)


def _article(fields: list[str]) -> str:
    if len(fields) < COLUMNS or "".join(fields[COLUMNS:]).strip():
        raise ValueError(f"expected {COLUMNS} columns separated by '|', found {len(fields)}.")
    numbers = fields[_SECTION].strip(), fields[_FILE].strip()
    if not all(number.isdecimal() and len(number) <= 2 for number in numbers):
        raise ValueError(f"expected a section and a file number from 0 to 99, found {numbers}.")
    return "wsj_" + "".join(number.zfill(2) for number in numbers)


def _read_record(fields: list[str], notes: Notes) -> StatedRelation:
    kind, senses = read_labels(fields[_KIND], fields[_SENSES], notes)
    check_classes(senses)
    return StatedRelation(
        kind=kind,
        senses=senses,
        connective=next(filter(None, (fields[column].strip() for column in _CONNECTIVES)), None),
        arguments=[read_ranges(fields[column]) for column in _RANGES],
        quotes=[fields[column] for column in _QUOTES],
    )


def _find_raw(file: Path, name: str) -> Path | None:
    section = name[4:6]
    candidates = [file.with_name(name)] + [
        folder / raw / name
        for folder in file.resolve().parents[:3]
        for raw in (f"raw/{section}", f"raw/wsj/{section}", "raw")
    ]
    return next((path for path in candidates if path != file and path.is_file()), None)
