"""A CSV or TSV table of two sentences and the label of their relation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Span

from ...annotations import KINDS_WITH_SENSE
from ...errors import ArglinkError
from ...io.delimited import Names, find_table, read_table
from ...io.files import read_text
from ...io.jsonl_reader import mark_sentences, set_source
from ...text.sentences import sentence_starts
from ..characters import tokenize
from ..notes import Notes
from ..reading import ReadRequest, Sample
from .relations import (
    CLASSES,
    SIGNALLED,
    StatedRelation,
    Unreadable,
    counting_unreadable,
    read_labels,
)

_STEMS = ("arg", "argument", "sentence", "sent", "text", "unit", "s")
COLUMNS: Sequence[Names] = (
    [*(stem + end for end in "1a" for stem in _STEMS), "first", "premise"],
    [*(stem + end for end in "2b" for stem in _STEMS), "second", "hypothesis"],
    ["label", "sense", "relation", "class"],
)


def recognise(sample: Sample) -> bool:
    named = sample.path.suffix.lower() in (".csv", ".tsv") and bool(sample.line)
    return named or find_table(sample.start, "", COLUMNS) is not None


def read(request: ReadRequest) -> Iterator[Doc]:
    """`columns` names the first sentence's, the second's and the label's, or is empty."""
    path, columns, nlp, notes = request.path, request.columns, request.nlp, request.notes
    if columns and len(set(columns)) != len(COLUMNS):
        raise ArglinkError("--columns takes three names: the two sentences', then the label's.")
    wanted = [[name] for name in columns] or COLUMNS
    table = read_table(read_text(path), str(path), wanted, "Name the columns with --columns.")
    needed = [column for names in wanted if (column := table.column(names)) is not None]
    optional = [
        column if (column := table.column(names)) not in needed else None
        for names in (["kind"], ["connective"], ["doc", "document", "doc_id", "id"])
    ]
    for row in table.rows:
        cells = [cell.strip() for cell in table.cells(row, needed[:2])]
        first, second, label = (cells[column] for column in needed)
        kind, connective, name = ("" if column is None else cells[column] for column in optional)
        meta = {
            header: cell
            for i, (header, cell) in enumerate(zip(table.names, cells, strict=True))
            if cell and i not in (*needed, *optional)
        }
        with counting_unreadable(notes, row.place):
            if not first or not second:
                raise Unreadable("a sentence is missing.")
            kind, senses = _labels(kind, label, row.place, notes)
            doc = tokenize(f"{first} {second}", {len(first), len(first) + 1}, nlp, notes, row.place)
            middle = next(token.i for token in doc if token.idx > len(first))
            mark_sentences(doc, {middle, *sentence_starts(doc)})
            stated = StatedRelation(kind=kind, senses=senses, connective=connective or None)
            parts = _find(connective, doc, middle) if kind in SIGNALLED else []
            doc._.discourse_relations = [stated.relation([doc[:middle]], [doc[middle:]], parts)]
            yield set_source(doc, name or None, meta)


def _find(connective: str, doc: Doc, middle: int) -> list[Span]:
    """Its first occurrence in the second sentence, or else in the first."""
    words = connective.lower().split()
    spans = (doc[i : i + len(words)] for i in (*range(middle, len(doc)), *range(middle)))
    return next(([span] for span in spans if words and [t.lower_ for t in span] == words), [])


def _labels(kind: str, label: str, place: str, notes: Notes) -> tuple[str, list[str]]:
    if not label and not kind:
        raise Unreadable("the label is missing.")
    if label.lower() in ("explicit", "implicit", "altlex") and not kind:
        kind, label = label, ""
    # A kind in place of a label is no disagreement unless the row states another.
    kind, senses = read_labels(kind or "Implicit", [label], notes if kind else Notes())
    if senses and (kind not in KINDS_WITH_SENSE or not label.strip(".")):
        notes.add("labels left out: they are no sense, or the kind has none", place)
        return kind, []
    return kind, [_as_in_the_pdtb(sense) for sense in senses]


def _as_in_the_pdtb(sense: str) -> str:
    """The PDTB's senses get its capitals, which the shipped labels have too."""
    if sense.split(".")[0].capitalize() not in CLASSES:
        return sense
    sense = re.sub(r"[^.+]+", lambda match: match[0].capitalize(), sense)
    for word in ("SpeechAct", "NegResult", "negCond"):
        sense = re.sub(word, word, sense, flags=re.IGNORECASE)
    return sense
