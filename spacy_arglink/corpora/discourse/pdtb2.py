"""The Penn Discourse Treebank 2.0 (Prasad et al., 2008), as pipe files of 48 columns."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ...errors import ArglinkError
from ...io.files import read_lines, read_text
from ..reading import ReadRequest, Sample
from .pdtb import Columns, in_split
from .relations import StatedRelation, counting_unreadable
from .standoff import read_standoff

# The connective is an explicit one's head, the inserted one, or an AltLex's words.
COLUMNS = Columns(
    48,
    senses=range(11, 15),
    connectives=(8, 9, 5),
    ranges=(22, 32),
    connective_range=3,
    quotes=(24, 34),
    connective_quote=5,
)


def recognise(sample: Sample) -> bool:
    return COLUMNS.fit(sample.line) or sample.holds("**/*.pipe")


def read(request: ReadRequest) -> Iterator[Doc]:
    """A pipe file or a folder of them: one Doc an article, or a relation if the text is absent."""
    path, notes = request.path, request.notes
    files = sorted(path.rglob("[!.]*.pipe")) if path.is_dir() else [path]
    if not files:
        raise ArglinkError(f"{path}: this folder has no .pipe files.")
    for file in files:
        articles: dict[str, list[StatedRelation]] = {}
        for place, line in read_lines(file):
            fields = COLUMNS.split(line, place)
            if in_split(name := _article(fields, place), request.split, place):
                with counting_unreadable(notes, place):
                    record = COLUMNS.read(fields, place, notes)
                    articles.setdefault(name, []).append(record)
        for name, records in articles.items():
            raw = _find_raw(file, name)
            text = None if raw is None else read_text(raw)
            yield from read_standoff(name, text, records, request.nlp, notes)


def _article(fields: list[str], place: str) -> str:
    numbers = fields[1].strip(), fields[2].strip()
    if not all(number.isdecimal() and len(number) <= 2 for number in numbers):
        raise ArglinkError(f"{place}: expected a section and a file from 0 to 99, found {numbers}.")
    return "wsj_" + "".join(number.zfill(2) for number in numbers)


def _find_raw(file: Path, name: str) -> Path | None:
    section = name[4:6]
    candidates = [file.with_name(name)] + [
        folder / raw / name
        for folder in file.resolve().parents[:3]
        for raw in (f"raw/{section}", f"raw/wsj/{section}", "raw")
    ]
    return next((path for path in candidates if path != file and path.is_file()), None)
