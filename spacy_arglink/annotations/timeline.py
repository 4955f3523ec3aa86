"""The order of a document's incidents, from their dates and the links between them."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

_LAST = "~"  # sorts after every ISO date, and after the days of a month that it is added to


class TimelinePlace(NamedTuple):
    """The bounds are the dates of linked incidents. An incident with a date has none."""

    order: int
    not_before: str | None
    not_after: str | None


def timeline(
    dates: Sequence[str | None], links: Iterable[tuple[int, int]]
) -> dict[int, TimelinePlace]:
    """A place for each incident that has a date or a link. `links` go from earlier to later.

    Gold may contradict itself: dates then beat links, and a cycle starts at its first mention.
    """
    later: dict[int, set[int]] = {i: set() for i, date in enumerate(dates) if date}
    for source, target in links:
        later.setdefault(source, set()).add(target)
        later.setdefault(target, set())
    nodes = _sorted_by_links(later, lambda node: ())
    rank = {node: position for position, node in enumerate(nodes)}
    later = {node: {n for n in later[node] if rank[n] > rank[node]} for node in nodes}

    starts = dict.fromkeys(nodes, "")
    for node in nodes:
        if (date := dates[node]) and not starts[node].startswith(date):
            starts[node] = date
        for other in later[node]:
            starts[other] = max(starts[other], starts[node])

    ends: dict[int, str] = {}
    keys: dict[int, str] = {}
    for node in reversed(nodes):
        end = min((ends[other] for other in later[node]), default=_LAST)
        date = dates[node]
        ends[node] = date + _LAST if date and not end.startswith(date) else end
        # What follows no date stands right before the first incident that follows it.
        keys[node] = starts[node] or min((keys[other] for other in later[node]), default=_LAST)

    later = {node: {n for n in later[node] if keys[n] >= keys[node]} for node in nodes}
    order_in_time = _sorted_by_links(later, lambda n: (keys[n], bool(starts[n]), not dates[n]))
    places = {}
    for order, node in enumerate(order_in_time):
        bounded = not dates[node] and starts[node] < ends[node]
        start, end = (starts[node], ends[node].removesuffix(_LAST)) if bounded else ("", "")
        places[node] = TimelinePlace(order, start or None, end or None)
    return places


def _sorted_by_links(later: dict[int, set[int]], key: Callable[[int], Any]) -> list[int]:
    """A topological order that keeps to `key`, then to the text. `graphlib` refuses cycles."""
    waiting = dict.fromkeys(later, 0)
    for targets in later.values():
        for target in targets:
            waiting[target] += 1
    queue = sorted((count > 0, key(node), node) for node, count in waiting.items())
    done: dict[int, None] = {}
    while queue:
        if (node := heapq.heappop(queue)[-1]) not in done:
            done[node] = None
            for target in later[node]:
                waiting[target] -= 1
                if not waiting[target]:
                    heapq.heappush(queue, (False, key(target), target))
    return list(done)
