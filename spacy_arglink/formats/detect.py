"""Recognising a corpus format from a file's first line or a folder's layout."""

from __future__ import annotations

import json
from collections import Counter
from contextlib import suppress
from pathlib import Path

from ..annotations import KINDS
from ..files import split_lines
from . import conll16, disrpt, gum, pdtb2, pdtb3
from .wsj import read_wsj_text


class Sample:
    """The little of an input that tells formats apart."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = "" if path.is_dir() else read_wsj_text(path, Counter())
        self.line = next(split_lines(text, path), ("", ""))[1]
        self.keys: set[str] = set()
        with suppress(json.JSONDecodeError):
            if isinstance(record := json.loads(self.line), dict):
                self.keys = set(record)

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
