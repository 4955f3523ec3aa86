"""Recognising a format from a file's first records or a folder's layout."""

from __future__ import annotations

from itertools import islice
from pathlib import Path

from ..annotations import KINDS
from ..errors import ArglinkError
from ..io.delimited import find_table
from ..io.files import read_text, split_lines
from ..io.json_text import split_records
from .discourse import conll16, disrpt, gum, pdtb2, pdtb3, sentence_pairs
from .tools import brat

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

    def holds(self, pattern: str) -> bool:
        return self.path.is_dir() and any(self.path.glob(pattern))

    def pipe_columns(self) -> int:
        fields = self.line.split("|")
        return len(fields) if fields[0].strip() in (*KINDS, "AltLexC") else 0


def is_rams(sample: Sample) -> bool:
    return "evt_triggers" in sample.keys or any(
        map(sample.holds, ("data/*.jsonlines", "*.jsonlines"))
    )


def is_oneie(sample: Sample) -> bool:
    return "event_mentions" in sample.keys and bool(sample.keys & {"sent_id", "pieces"})


def is_textee(sample: Sample) -> bool:
    return sample.keys >= {"event_mentions", "wnd_id"}


def is_wikievents(sample: Sample) -> bool:
    return sample.keys >= {"event_mentions", "sentences"}


def is_gum(sample: Sample) -> bool:
    return sample.holds("splits.md") and sample.holds(gum.STANDOFF.as_posix())


def is_pdtb2(sample: Sample) -> bool:
    return sample.pipe_columns() >= pdtb2.COLUMNS or sample.holds("**/*.pipe")


def is_pdtb3(sample: Sample) -> bool:
    if sample.path.is_dir():
        return pdtb3.find_gold(sample.path) is not None
    return pdtb3.COLUMNS <= sample.pipe_columns() < pdtb2.COLUMNS


def is_conll16(sample: Sample) -> bool:
    return sample.keys >= {"Arg1", "Arg2", "DocID"} or sample.holds(conll16.RELATIONS)


def is_disrpt(sample: Sample) -> bool:
    return set(sample.line.lower().split()) >= set(disrpt.KEY_COLUMNS) or sample.holds("*.rels")


def is_jsonl(sample: Sample) -> bool:
    return "text" in sample.keys and bool(sample.keys & {"events", "discourse_relations"})


def is_brat(sample: Sample) -> bool:
    path = sample.path
    if path.is_dir():
        return any(
            sample.holds(f"**/*{e}") or sample.holds(f"**/*{e.upper()}") for e in brat.ENDINGS
        )
    beside = path.suffix == ".txt" and any(path.with_suffix(e).exists() for e in brat.ENDINGS)
    return beside or path.suffix.lower() in brat.ENDINGS


def is_label_studio(sample: Sample) -> bool:
    return "annotation_id" in sample.keys or (
        "data" in sample.keys and bool(sample.keys & {"annotations", "completions"})
    )


def is_prodigy(sample: Sample) -> bool:
    return "entities" not in sample.keys and (
        bool(sample.keys & {"spans", "_input_hash"}) or sample.keys >= {"tokens", "relations"}
    )


def is_doccano(sample: Sample) -> bool:
    return sample.keys >= {"entities", "relations"} or (
        "text" in sample.keys and bool(sample.keys & {"entities", "label", "labels"})
    )


def is_pairs(sample: Sample) -> bool:
    named = sample.path.suffix.lower() in (".csv", ".tsv") and bool(sample.line)
    return named or find_table(sample.start, "", sentence_pairs.COLUMNS) is not None
