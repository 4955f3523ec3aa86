"""What the parser reads and what it finds. Positions are rows of the vectors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...text.words import Extent

#: The kinds of relation that have words of their own in the text.
SIGNALLED = ("Explicit", "AltLex")
#: The target that a loss passes over.
IGNORED = -100


@dataclass(frozen=True)
class Anchor:
    """Where a relation shows: the parts of its connective, or an implicit one's start of Arg2."""

    kind: str
    parts: tuple[Extent, ...]
    score: float = 1.0

    @property
    def connective(self) -> tuple[Extent, ...]:
        return self.parts if self.kind in SIGNALLED else ()

    def shifted(self, by: int) -> Anchor:
        return Anchor(self.kind, tuple(_shifted(part, by) for part in self.parts), self.score)


@dataclass(frozen=True)
class Attachment:
    """An anchor with the spans that cover its arguments."""

    anchor: Anchor
    arg1: Extent
    arg2: Extent

    def shifted(self, by: int) -> Attachment:
        return Attachment(self.anchor.shifted(by), _shifted(self.arg1, by), _shifted(self.arg2, by))


class Arc(NamedTuple):
    word: int
    head: int
    label: str


@dataclass(frozen=True)
class Gold:
    attachments: Sequence[Attachment]
    #: The words that start a segment.
    edges: Sequence[int]
    #: The words that may be a connective whose span the gold lacks.
    masked: Sequence[int] = ()
    #: The syntactic dependencies, if the gold has them.
    arcs: Sequence[Arc] = ()
    #: More pairs of arguments inside a sentence, from which only the pointer learns.
    branches: Sequence[Attachment] = ()

    def shifted(self, by: int) -> Gold:
        return Gold(
            [attachment.shifted(by) for attachment in self.attachments],
            [row + by for row in self.edges],
            [row + by for row in self.masked],
            [Arc(word + by, head + by, label) for word, head, label in self.arcs],
            [branch.shifted(by) for branch in self.branches],
        )


@dataclass(frozen=True)
class Passage:
    #: Each sentence's first word, and last of all the passage's end.
    bounds: Sequence[int]
    words: Sequence[str]
    #: The connectives, if they are given.
    connectives: Sequence[Anchor] | None = None
    gold: Gold | None = None


def _shifted(extent: Extent, by: int) -> Extent:
    return extent[0] + by, extent[1] + by
