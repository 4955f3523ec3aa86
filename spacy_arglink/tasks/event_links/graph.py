"""Links as a graph of incidents: what follows from them, and what contradicts them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

import numpy

Edge = tuple[int, int]  # from the earlier incident to the later

#: A tangle of cycles loses this share of its edges at a time, so the rounds are few.
_CUT_SHARE = 0.1


class Paths:
    """Which of `size` incidents a chain of edges leads to. The edges may have cycles."""

    def __init__(self, size: int, edges: Collection[Edge]) -> None:
        self._part = part = _strong_components(size, list(edges)).tolist()
        self._targets: dict[int, list[int]] = {}
        for source, target in edges:
            self._targets.setdefault(part[source], []).append(target)
        later = {p: {part[t] for t in targets} - {p} for p, targets in self._targets.items()}
        # Sets of incidents as the bits of an integer, which join 64 at a time.
        self._reached = [0] * size
        for p in TopologicalSorter(later).static_order():
            for target in self._targets.get(p, ()):
                self._reached[p] |= 1 << target | self._reached[part[target]]

    def order(self, first: int, second: int) -> int:
        """1 if only the first leads to the second, -1 for the reverse, and else 0."""
        return self._leads(first, second) - self._leads(second, first)

    def has_detour(self, source: int, target: int) -> bool:
        """Whether two or more edges lead from one to the other, in a graph without cycles."""
        return any(self._leads(step, target) for step in self._targets[self._part[source]])

    def _leads(self, source: int, target: int) -> int:
        return self._reached[self._part[source]] >> target & 1


def without_conflicts(strengths: Mapping[Edge, float], dates: Sequence[str | None]) -> list[Edge]:
    """Leave out the weakest edges, until no chain has a cycle or runs against two dates."""
    # The calendar joins the graph, so a chain against it is one more cycle. "~" sorts last.
    moments = sorted({date + end for date in dates if date for end in ("", "~")})
    node = {moment: n for n, moment in enumerate(moments, len(dates))}
    calendar = list(pairwise(node.values()))
    for incident, date in enumerate(dates):
        calendar += [(node[date], incident), (incident, node[f"{date}~"])] if date else []

    edges = sorted(strengths, key=strengths.__getitem__)
    while True:
        part = _strong_components(len(dates) + len(moments), edges + calendar).tolist()
        tangles: dict[int, list[Edge]] = {}
        for source, target in edges:
            if part[source] == part[target]:
                tangles.setdefault(part[source], []).append((source, target))
        if not tangles:
            return edges
        cut = {e for own in tangles.values() for e in own[: 1 + int(_CUT_SHARE * len(own))]}
        edges = [edge for edge in edges if edge not in cut]


def _strong_components(size: int, edges: Sequence[Edge]) -> numpy.ndarray:
    """A number for each node, which it shares with those on a cycle with it."""
    if not _has_cycle(edges):
        return numpy.arange(size)
    # Slow to import, and seldom needed.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    sources, targets = numpy.array(edges, dtype="int32").T
    graph = csr_array((numpy.ones(len(edges)), (sources, targets)), shape=(size, size))
    return connected_components(graph, connection="strong")[1]


def _has_cycle(edges: Sequence[Edge]) -> bool:
    graph: TopologicalSorter[int] = TopologicalSorter()
    for source, target in edges:
        graph.add(target, source)
    try:
        graph.prepare()
    except CycleError:
        return True
    return False
