"""From the chances of pairs to incidents: average linkage, without conflicts in a cluster."""

from __future__ import annotations

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .mentions import Mention, Pair
from .places import Place, Places


@dataclass
class _Cluster:
    members: list[int]
    status: str | None
    date: str  # the most precise, which starts with every other; empty if there is none
    places: set[frozenset[Place]]
    #: By neighbouring cluster, the sum and the number of the chances of the compared pairs.
    links: dict[int, tuple[float, int]] = field(default_factory=dict)

    def conflicts(self, other: _Cluster, places: Places) -> bool:
        return (
            (self.status != other.status and None not in (self.status, other.status))
            or not (self.date.startswith(other.date) or other.date.startswith(self.date))
            or any(places.conflict(a, b) for a in self.places for b in other.places)
        )

    def absorb(self, other: _Cluster) -> None:
        self.members += other.members
        self.status = self.status or other.status
        self.date = max(self.date, other.date)
        self.places |= other.places


def cluster(
    mentions: Sequence[Mention], chances: Mapping[Pair, float], threshold: float, places: Places
) -> list[list[int]]:
    """Join the two clusters with the best mean chance, until none reaches the threshold."""
    clusters = {
        i: _Cluster([i], mention.status, mention.details.date or "", {mention.details.places})
        for i, mention in enumerate(mentions)
    }
    for (i, j), chance in chances.items():
        clusters[i].links[j] = clusters[j].links[i] = chance, 1
    queue = sorted((-chance, i, j, 1) for (i, j), chance in chances.items() if chance >= threshold)
    while queue:
        _, i, j, count = heapq.heappop(queue)
        if i not in clusters or j not in clusters or clusters[i].links[j][1] != count:
            continue  # an earlier join has changed this link
        if clusters[i].conflicts(clusters[j], places):
            continue
        if len(clusters[i].links) < len(clusters[j].links):  # move the fewer links
            i, j = j, i
        kept, gone = clusters[i], clusters.pop(j)
        kept.absorb(gone)
        del kept.links[j], gone.links[i]
        for k, (total, count) in gone.links.items():
            own_total, own_count = kept.links.get(k, (0.0, 0))
            total, count = total + own_total, count + own_count
            del clusters[k].links[j]
            kept.links[k] = clusters[k].links[i] = total, count
            if total >= threshold * count:
                heapq.heappush(queue, (-total / count, i, k, count))
    return sorted(sorted(found.members) for found in clusters.values())
