"""What passes between the component and its network. Extents count a Doc's words."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from ...text.words import Extent

#: The type of every event in `doc._.predicates`.
PREDICATE_TYPE = "predicate"
#: The usual key of the span group of given predicates.
PREDICATES_KEY = "predicates"


class Link(NamedTuple):
    start: int
    end: int
    role: int
    score: float = 1.0


class Frame(NamedTuple):
    """A predicate with its arguments. A given one has no score."""

    predicate: Extent
    links: Sequence[Link] = ()
    score: float | None = None


@dataclass(frozen=True)
class Passage:
    """A whole Doc. Without `frames`, the words that score `threshold` are its predicates."""

    sentences: Sequence[Extent]
    frames: Sequence[Frame] | None
    threshold: float = 0.5
    is_gold: bool = False


def window(predicate: Extent, sentences: Sequence[Extent], reach: int) -> Extent:
    """The words that can be arguments: those of the predicate's sentence, within `reach`."""
    start, end = predicate
    first, last = (
        bisect_right(sentences, word, key=itemgetter(0)) - 1 for word in (start, end - 1)
    )
    return max(sentences[first][0], start - reach), min(sentences[last][1], end + reach)
