"""The standoff format of the Penn Discourse Treebank 3.0 (Webber et al., 2019)."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ...errors import ArglinkError
from ...io.files import read_lines, read_text
from ..reading import ReadRequest, Sample
from .pdtb import Columns, in_split
from .relations import MASKED, counting_unreadable, is_masked
from .standoff import read_standoff

COLUMNS = Columns(
    34, senses=(8, 9, 11, 12), connectives=[7], ranges=(14, 20), connective_range=1, verdict=27
)


def recognise(sample: Sample) -> bool:
    return bool(find_gold(sample.path)) if sample.path.is_dir() else COLUMNS.fit(sample.line)


def read(request: ReadRequest) -> Iterator[Doc]:
    """The folder that holds `gold/` and `raw/`, or a file or folder in `gold/`."""
    path, notes = request.path, request.notes
    if (gold := find_gold(path)) is None:
        raise ArglinkError(
            f"{path}: found no folder gold/ with raw/ beside it. The annotations hold no text, "
            "so both are needed."
        )
    top = path.resolve() if path.resolve().is_relative_to(gold) else gold
    for file in sorted(top.rglob("[!.]*")) if top.is_dir() else [top]:
        if file.is_dir() or not in_split(file.name, request.split, str(file)):
            continue
        records = []
        for place, line in read_lines(file):
            with counting_unreadable(notes, place):
                records.append(COLUMNS.read(COLUMNS.split(line, place), place, notes))
        text = read_text(gold.with_name("raw") / file.relative_to(gold))
        if is_masked(text):
            notes[MASKED] += 1
        else:
            if not records:
                notes.add("documents kept as having no relations", str(file))
            yield from read_standoff(file.name, text, records, request.nlp, notes)


def find_gold(path: Path) -> Path | None:
    path = path.resolve()
    for folder in (path / "gold", path / "data/gold", path, *path.parents):
        if folder.name == "gold" and folder.is_dir() and folder.with_name("raw").is_dir():
            return folder
    return None
