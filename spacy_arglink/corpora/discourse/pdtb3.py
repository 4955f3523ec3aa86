"""The standoff format of the Penn Discourse Treebank 3.0 (Webber et al., 2019)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...errors import ArglinkError
from ...io.files import read_lines
from ..notes import Notes
from .relations import (
    MASKED,
    StatedRelation,
    check_classes,
    counting_unreadable,
    is_masked,
    read_labels,
)
from .standoff import read_ranges, read_raw, read_standoff
from .wsj import in_split

COLUMNS = 34

_KIND, _CONNECTIVE, _SENSES, _RANGES = 0, 7, (8, 9, 11, 12), (14, 20)


def read_pdtb3(path: Path, nlp: Language, notes: Notes, split: str | None = None) -> Iterator[Doc]:
    """The folder that holds `gold/` and `raw/`, or a file or folder in `gold/`."""
    gold = find_gold(path)
    if gold is None:
        raise ArglinkError(
            f"{path}: found no folder gold/ with raw/ beside it. The annotations hold no text, "
            "so both are needed."
        )
    top = path.resolve() if path.resolve().is_relative_to(gold) else gold
    for file in sorted(top.rglob("[!.]*")) if top.is_dir() else [top]:
        if file.is_dir() or not in_split(file.name, split, str(file)):
            continue
        records = []
        for place, line in read_lines(file):
            try:
                with counting_unreadable(notes):
                    records.append(read_record(line, notes))
            except ValueError as error:
                raise ArglinkError(f"{place}: {error}") from None
        text = read_raw(gold.with_name("raw") / file.relative_to(gold), records, notes)
        if is_masked(text):
            notes[MASKED] += 1
        else:
            yield from read_standoff(file.name, text, records, nlp, notes)


def find_gold(path: Path) -> Path | None:
    path = path.resolve()
    for folder in (path / "gold", path / "data/gold", path, *path.parents):
        if folder.name == "gold" and folder.is_dir() and folder.with_name("raw").is_dir():
            return folder
    return None


def read_record(line: str, notes: Counter[str]) -> StatedRelation:
    fields = [field.strip() for field in line.split("|")]
    if len(fields) < COLUMNS:
        raise ValueError(f"expected {COLUMNS} columns separated by '|', found {len(fields)}.")
    kind, senses = read_labels(fields[_KIND], (fields[column] for column in _SENSES), notes)
    check_classes(senses)
    return StatedRelation(
        kind=kind,
        senses=senses,
        connective=None if fields[_CONNECTIVE] in ("", "_") else fields[_CONNECTIVE],
        arguments=[read_ranges(fields[column]) for column in _RANGES],
    )
