"""What the linker's network takes and gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from torch import Tensor

from ...text.words import Extent


class Source(IntEnum):
    """Where a set of candidates comes from, which changes what being in it says."""

    PROPOSED = 0  # the proposer's best spans, with near-duplicates
    MENTIONS = 1  # given spans, which need not be arguments
    ARGUMENTS = 2  # given spans that are all arguments


@dataclass(frozen=True)
class CandidateSet:
    source: Source
    spans: Sequence[Extent] = ()
    #: Whether to add proposals, leaving out those that overlap for any source but PROPOSED.
    propose: bool = False


@dataclass(frozen=True)
class Query:
    """One event in its context. Extents count words from the start of that context."""

    start: int  # the row of the context's first word
    sentences: Sequence[int]  # for each word, its sentence less the trigger's
    trigger: Extent
    type: int
    sets: Sequence[CandidateSet]
    #: For each word, the brackets that it opens less those that it closes.
    brackets: Sequence[int] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class ScoredSet:
    spans: list[Extent]
    logits: Tensor  # (spans, the type's roles)
    #: (spans,) logits of the empty role, where a span has one role at most.
    empty: Tensor | None


@dataclass(frozen=True)
class Proposals:
    spans: Tensor  # (roles, words, max_width) log probabilities
    empty: Tensor  # (roles,) log probabilities


@dataclass(frozen=True)
class LinkScores:
    proposals: Proposals | None
    sets: list[ScoredSet]
