"""A document's incidents and the links between them, by their positions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ...annotations import EventLink, Incident
from ...annotations.timeline import TimelinePlace, timeline
from ..jsonl import EventIndex


class IncidentFacts(NamedTuple):
    type: str
    status: str | None
    date: str | None


class IncidentGraph:
    """Where the Doc has no incidents, each event stands for one."""

    def __init__(
        self, index: EventIndex, incidents: Sequence[Incident], links: Sequence[EventLink]
    ) -> None:
        self.incidents = incidents or [Incident(events=[event]) for event in index.events]
        #: From the position of an event to that of its incident.
        self.node_of = {
            index(event): i
            for i, incident in enumerate(self.incidents)
            for event in incident.events
        }
        #: One link for each two incidents. Gold may have several: a cause says most.
        self.links: dict[tuple[int, int], EventLink] = {}
        for link in sorted(links, key=lambda link: (link.kind != "cause", -(link.score or 0))):
            source, target = self.node_of[index(link.source)], self.node_of[index(link.target)]
            if source != target:
                self.links.setdefault((source, target), link)

    @cached_property
    def facts(self) -> list[IncidentFacts]:
        return [IncidentFacts(i.type, i.status, i.date) for i in self.incidents]

    @cached_property
    def places(self) -> dict[int, TimelinePlace]:
        """What did not happen can have a cause, but that gives it no time."""
        links = [
            ends for ends in self.links if all(self.facts[i].status != "negated" for i in ends)
        ]
        return timeline([facts.date for facts in self.facts], links)

    @cached_property
    def causes(self) -> dict[int, list[int]]:
        return self._joined_by_cause(reverse=True)

    @cached_property
    def effects(self) -> dict[int, list[int]]:
        return self._joined_by_cause(reverse=False)

    def _joined_by_cause(self, reverse: bool) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for pair in sorted(pair for pair, link in self.links.items() if link.kind == "cause"):
            node, other = reversed(pair) if reverse else pair
            found.setdefault(node, []).append(other)
        return found
