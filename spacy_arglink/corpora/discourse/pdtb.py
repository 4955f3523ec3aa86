"""What the Penn Discourse Treebank's layouts share: lines of columns between pipes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ...annotations import KINDS
from ...errors import ArglinkError
from ..characters import CharRange
from .relations import CLASSES, SIGNALLED, StatedRelation, Unreadable, read_labels

#: The split of the Wall Street Journal by Ji and Eisenstein (2015).
SECTIONS = {"train": range(2, 21), "dev": range(2), "test": range(21, 23)}


@dataclass(frozen=True)
class Columns:
    """Where a layout has each part of a relation. The kind is always first."""

    count: int
    senses: Sequence[int]
    connectives: Sequence[int]  # the first that is filled
    ranges: Sequence[int]
    connective_range: int
    quotes: Sequence[int] = ()
    connective_quote: int | None = None
    verdict: int | None = None  # the adjudicator's

    def fit(self, line: str) -> bool:
        fields = line.split("|")
        return len(fields) >= self.count and fields[0].strip() in (*KINDS, "AltLexC")

    def split(self, line: str, place: str) -> list[str]:
        fields = line.split("|")
        # A pipe inside a quote would shift the columns after it.
        if len(fields) < self.count or (self.quotes and "".join(fields[self.count :]).strip()):
            raise ArglinkError(
                f"{place}: expected {self.count} columns separated by '|', found {len(fields)}."
            )
        return fields

    def read(self, fields: Sequence[str], place: str, notes: Counter[str]) -> StatedRelation:
        if self.verdict is not None and fields[self.verdict].strip().lower() == "rejected":
            raise Unreadable("they are marked as Rejected.")
        kind, senses = read_labels(fields[0].strip(), (fields[i] for i in self.senses), notes)
        for sense in senses:
            if sense.split(".")[0] not in CLASSES:
                raise Unreadable(f"the sense {sense!r} starts with none of {', '.join(CLASSES)}.")
        connectives = (fields[i].strip() for i in self.connectives)
        signal = fields[self.connective_range] if kind in SIGNALLED else ""
        return StatedRelation(
            kind=kind,
            senses=senses,
            connective=next((words for words in connectives if words not in ("", "_")), None),
            arguments=[_read_ranges(fields[i], place) for i in self.ranges],
            quotes=[fields[i] for i in self.quotes] or None,
            connective_ranges=sorted(_read_ranges(signal, place)),
            connective_quote="" if self.connective_quote is None else fields[self.connective_quote],
        )


def _read_ranges(field: str, place: str) -> list[CharRange]:
    """The PDTB's notation, `3..10;15..20`."""
    ranges = []
    for piece in field.split(";") if field.strip() else ():
        if not (match := re.fullmatch(r"(\d{1,12})\.\.(\d{1,12})", piece.strip())):
            raise ArglinkError(f"{place}: {piece!r} is not a range of characters such as 3..10.")
        ranges.append((int(match[1]), int(match[2])))
    return ranges


def in_split(name: str, split: str | None, place: str) -> bool:
    if split is None:
        return True
    if not (match := re.fullmatch(r"wsj_(\d\d)\d\d", name)):
        raise ArglinkError(
            f"{place}: the split goes by Wall Street Journal section, and {name!r} is not a name "
            "such as wsj_2100. Leave out the split."
        )
    return int(match[1]) in SECTIONS[split]
