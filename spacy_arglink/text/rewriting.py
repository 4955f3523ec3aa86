"""Editing a text while keeping track of where each character came from."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

Indices = NDArray[numpy.int64]


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


class Rewritten(NamedTuple):
    """Character `i` of `text` stands for `original[starts[i]:ends[i]]`."""

    text: str
    starts: Indices
    ends: Indices

    @classmethod
    def of(cls, original: str) -> Rewritten:
        positions = numpy.arange(len(original) + 1, dtype="int64")
        return cls(original, positions[:-1], positions[1:])

    def edited(self, edits: Iterable[Edit]) -> Rewritten:
        """Apply edits that are in text order and do not overlap. None may insert at the end."""
        texts, firsts, lasts, position = [], [], [], 0
        for start, end, replacement in edits:
            texts += [self.text[position:start], replacement]
            kept = range(position, start)
            firsts += [*kept, *[start] * len(replacement)]
            lasts += [*kept, *[end - 1] * len(replacement)]
            position = end
        if not texts:
            return self
        return Rewritten(
            "".join(texts) + self.text[position:],
            numpy.concatenate([self.starts[firsts], self.starts[position:]]),
            numpy.concatenate([self.ends[lasts], self.ends[position:]]),
        )
