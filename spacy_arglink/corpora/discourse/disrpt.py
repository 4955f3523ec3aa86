"""The `.rels` files of the DISRPT shared tasks, with 13 or 15 columns, in any language."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...annotations import DiscourseRelation
from ...annotations.groups import MARKED_CONNECTIVES
from ...errors import ArglinkError
from ...io.files import read_lines
from ...io.jsonl_reader import mark_sentences, set_source
from ..characters import CharRange
from ..notes import Notes
from ..reading import ReadRequest, Sample
from .connectives import link_connectives, marked_ranges
from .relations import (
    CLASSES,
    MASKED,
    StatedRelation,
    Unreadable,
    counting_unreadable,
    is_masked,
    read_labels,
    set_parse,
)
from .treebank import make_doc, read_documents

KEY_COLUMNS = ("doc", "unit1_toks", "unit2_toks")

_UNITS = (("unit1_toks", "unit1_txt"), ("unit2_toks", "unit2_txt"))
_SENTENCES = (("s1_toks", "unit1_sent"), ("s2_toks", "unit2_sent"))
_NEEDED = ("doc", *sum(_UNITS + _SENTENCES, ()), "dir", "rel_type", "orig_label")
_GAP = "<*>"
_EMPTY = ("", "_")

_ARG1_AS = re.compile("arg1-as-", re.IGNORECASE)
_RESULT_OR_PRECEDENCE = re.compile(r"\.(?:(?:neg)?result|precedence)", re.IGNORECASE)


class Direction(Enum):
    """What `dir` means in a file. Each value but the first is a note."""

    ARGUMENTS = "the arrow runs from Arg2 to Arg1"
    SENSE = "documents whose dir is reversed for Result, Precedence and Arg1-as senses"
    REDUNDANT = "documents whose dir only repeats the sense, so that unit 1 is always Arg1"


@dataclass(frozen=True)
class RelsRow:
    place: str
    cells: Mapping[str, str]

    def ranges(self, column: str) -> list[CharRange]:
        """`1-4,9` counts tokens from 1, with inclusive ends. An empty unit has no ranges."""
        ranges = []
        for piece in () if self.cells[column] in _EMPTY else self.cells[column].split(","):
            match = re.fullmatch(r"(\d+)(?:-(\d+))?", piece.strip())
            if not match or not 0 < int(match[1]) <= int(match[2] or match[1]):
                raise ArglinkError(
                    f"{self.place}: {column} is {self.cells[column]!r}, not tokens such as 1-4,9."
                )
            ranges.append((int(match[1]) - 1, int(match[2] or match[1])))
        return ranges

    @property
    def points_forward(self) -> bool:
        return self.cells["dir"] == "1>2"

    def has_sense(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.cells["orig_label"]) is not None

    def words(self, column: str) -> list[str]:
        return [word for word in self.cells[column].split(" ") if word not in ("", _GAP)]


def read_rows(path: Path, needed: Sequence[str]) -> Iterator[RelsRow]:
    """Split at tabs alone: quotation marks are text."""
    lines = read_lines(path)
    place, line = next(lines, (str(path), ""))
    header = [name.strip().lower() for name in line.rstrip().split("\t")]
    if missing := [name for name in needed if name not in header]:
        raise ArglinkError(
            f"{place}: expected the tab-separated header of a .rels file, but it lacks "
            f"{', '.join(missing)}."
        )
    for place, line in lines:
        cells = [cell.strip(" ") for cell in line.split("\t")]
        # GUM's Reddit files have rows with u1_raw and u2_raw under a header without them.
        if len(header) == 13 and len(cells) == 15 and cells[-1]:
            del cells[5:7]
        if len(cells) < len(header) or any(cells[len(header) :]):
            raise ArglinkError(
                f"{place}: expected {len(header)} columns separated by tabs, found {len(cells)}."
            )
        yield RelsRow(place, dict(zip(header, cells, strict=False)))


def recognise(sample: Sample) -> bool:
    return set(sample.line.lower().split()) >= set(KEY_COLUMNS) or sample.holds("*.rels")


def read(request: ReadRequest) -> Iterator[Doc]:
    """A `.rels` file or a folder of them. Only `*_dev.rels` belongs to the split `dev`."""
    path, split = request.path, request.split
    pattern = "[!.]*.rels" if split is None else f"[!.]*_{split}.rels"
    files = sorted(path.glob(pattern)) if path.is_dir() else [path]
    if not files or (split is not None and not files[0].match(pattern)):
        raise ArglinkError(f"{path}: found no file named {pattern.removeprefix('[!.]')}.")
    for file in files:
        yield from _read_file(file, request.nlp.vocab, request.notes)


def _read_file(path: Path, vocab: Vocab, notes: Notes) -> Iterator[Doc]:
    documents: dict[str, list[RelsRow]] = {}
    for row in read_rows(path, _NEEDED):
        documents.setdefault(row.cells["doc"], []).append(row)
    direction = _direction(path, [row for rows in documents.values() for row in rows])
    beside = next(filter(Path.is_file, map(path.with_suffix, (".conllu", ".tok"))), None)
    texts = {} if beside is None else read_documents(beside)
    if unused := len(texts.keys() - documents.keys()):
        notes["documents skipped: the .rels file has no relations for them"] += unused
    for name, rows in documents.items():
        filled = [row for row in rows if row.ranges("unit1_toks")]
        if is_masked("".join(word for row in filled for word in row.words("unit1_txt"))):
            notes[MASKED] += 1
            continue
        if direction is not Direction.ARGUMENTS and any(row.points_forward for row in rows):
            notes[direction.value] += 1
        records = []
        for row in rows:
            with counting_unreadable(notes, row.place):
                records.append(_read_record(row, direction, notes))
        doc = make_doc(texts.get(name, []), vocab)
        positions = {i: i for i in range(len(doc))}
        connectives = [doc[start:end] for start, end in marked_ranges(texts.get(name, []))]
        if not any(_locate(record, doc, positions) for record in records):
            connectives = []
            cause = "no .conllu or .tok has their tokens"
            notes[f"documents made of the sentences that their relations quote: {cause}"] += 1
            doc, positions = _from_rows(rows, vocab)
            _mark_quoted_sentences(doc, rows, positions)
        elif beside is not None and beside.suffix == ".tok":
            _mark_quoted_sentences(doc, rows, positions)
        relations = []
        for record in records:
            with counting_unreadable(notes):
                if (arguments := _locate(record, doc, positions)) is None:
                    raise Unreadable("a unit's text is not at its token numbers.")
                relations.append(record.relation(*arguments))
        if connectives:
            doc.spans[MARKED_CONNECTIVES] = connectives
            relations = link_connectives(relations, connectives)
            _note_links(relations, notes)
        set_parse(doc, relations)
        yield set_source(doc, name)


def _note_links(relations: Sequence[DiscourseRelation], notes: Notes) -> None:
    for relation in relations:
        if relation.kind == "Explicit":
            how = "given the nearest" if relation.connective_parts else "left without a"
            notes[f"Explicit relations {how} marked connective"] += 1


def _direction(path: Path, rows: Sequence[RelsRow]) -> Direction:
    """The corpora differ, and their files do not say how."""
    # Implicit relations have Arg1 first, so an arrow that runs forward comes from the sense.
    implicit = [row for row in rows if row.cells["rel_type"].lower() == "implicit"]
    forward = [row.points_forward for row in implicit if row.has_sense(_RESULT_OR_PRECEDENCE)]
    is_pdtb = path.name.startswith("eng.pdtb.pdtb") or all(
        row.cells["doc"].startswith("wsj_") for row in rows
    )
    if is_pdtb or 2 * sum(forward) > len(forward):
        return Direction.SENSE
    # GUM's `dir` is 1>2 for every sense "Arg1-as-..." and no other, wherever Arg1 stands.
    if all(row.points_forward == row.has_sense(_ARG1_AS) for row in rows):
        return Direction.REDUNDANT
    return Direction.ARGUMENTS


def _has_arg2_first(row: RelsRow, direction: Direction) -> bool:
    if direction is Direction.REDUNDANT or row.cells["dir"] == "_":
        return False
    reverses = row.has_sense(_ARG1_AS) or row.has_sense(_RESULT_OR_PRECEDENCE)
    return row.points_forward != (direction is Direction.SENSE and reverses)


def _read_record(row: RelsRow, direction: Direction, notes: Notes) -> StatedRelation:
    if row.cells["dir"] not in ("1<2", "1>2", "_"):
        raise ArglinkError(f"{row.place}: dir is {row.cells['dir']!r}, not 1<2 or 1>2.")
    labels = [label.strip() for label in row.cells["orig_label"].split(";")]
    kind, senses = read_labels(row.cells["rel_type"], (x for x in labels if x != "_"), notes)
    # A question is Arg1 and comes first, even where it points at its answer.
    asks = "hypophora" in map(str.lower, [kind, *labels])
    units = _UNITS[::-1] if _has_arg2_first(row, direction) and not asks else _UNITS
    return StatedRelation(
        kind=kind,
        senses=[_spell(sense) for sense in senses],
        arguments=[row.ranges(numbers) for numbers, _ in units],
        quotes=[" ".join(row.words(text)) for _, text in units],
    )


def _spell(sense: str) -> str:
    """DISRPT writes the PDTB's senses in lower case. Other labels stay as they are."""
    levels = [level[:1].upper() + level[1:] for level in sense.split(".")]
    return ".".join(levels) if levels[0] in CLASSES else sense


def _locate(
    record: StatedRelation, doc: Doc, positions: Mapping[int, int]
) -> list[list[Span]] | None:
    parts = [part for ranges in record.arguments for part in ranges]
    if not all(start in positions and end - 1 in positions for start, end in parts):
        return None
    spans = [[doc[positions[s] : positions[e - 1] + 1] for s, e in a] for a in record.arguments]
    return spans if record.is_quoted_as("".join(s.text for s in a) for a in spans) else None


def _from_rows(rows: Sequence[RelsRow], vocab: Vocab) -> tuple[Doc, dict[int, int]]:
    """A Doc of the tokens that the rows quote, and where in it each token number went."""
    known: dict[int, str] = {}
    for row in rows:
        for numbers, text in _SENTENCES + _UNITS:
            ranges, words = row.ranges(numbers), row.words(text)
            if sum(end - start for start, end in ranges) == len(words):
                known.update(zip((i for r in ranges for i in range(*r)), words, strict=True))
    order = sorted(known)
    doc = Doc(vocab, words=[known[number] for number in order])
    return doc, {number: i for i, number in enumerate(order)}


def _mark_quoted_sentences(doc: Doc, rows: Sequence[RelsRow], positions: Mapping[int, int]) -> None:
    edges = {edge for row in rows for key, _ in _SENTENCES for r in row.ranges(key) for edge in r}
    mark_sentences(doc, {positions[edge] for edge in edges if edge in positions})
