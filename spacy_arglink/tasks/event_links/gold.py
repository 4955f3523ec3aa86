"""A Doc's links as edges between its incidents, and what their absence means."""

from __future__ import annotations

from functools import cached_property

from spacy.tokens import Doc

from ...annotations import LINK_KINDS, Event, EventLink
from ...annotations.coverage import annotates
from ...annotations.layers import EVENTS, INCIDENTS, LINKS
from ...annotations.results import read_layer
from ...annotations.storage import Offsets, offsets
from .graph import Edge, Paths

SAME, CAUSE, BEFORE, PLOT = "same", "cause", "before", "plot"
#: The span group of gold whose `cause` links are plot links, which are looser. They are complete
#: only inside each of these sentences.
PLOTS = "plot_sentences"


def taught(doc: Doc) -> set[str]:
    """What the Doc has complete gold for, so that it shows absence too."""
    kinds = {kind for kind in LINK_KINDS if annotates(doc, f"{LINKS.name}.{kind}")}
    if PLOTS in doc.spans:
        kinds = {*kinds, PLOT} - {CAUSE}
    return kinds | {SAME} if annotates(doc, INCIDENTS.name) else kinds


class Story:
    """The incidents and links on a Doc. Without incidents, each event is its own."""

    def __init__(self, doc: Doc) -> None:
        groups = [incident.events for incident in read_layer(INCIDENTS, doc) or ()]
        groups = groups or [[event] for event in read_layer(EVENTS, doc) or ()]
        self.size = len(groups)
        #: Each event with the number of its incident, in text order.
        self.events = sorted(
            ((event, n) for n, group in enumerate(groups) for event in group),
            key=lambda entry: offsets(entry[0].trigger),
        )
        self.links: list[EventLink] = read_layer(LINKS, doc) or []
        self._on_trigger: dict[Offsets, list[tuple[Event, int]]] = {}
        for event, n in self.events:
            self._on_trigger.setdefault(offsets(event.trigger), []).append((event, n))

    def edge(self, link: EventLink) -> Edge | None:
        """The incidents at its triggers, also for a link of another Doc with this text."""
        source, target = self._incident(link.source), self._incident(link.target)
        return None if source is None or target is None else (source, target)

    def edges(self, *kinds: str) -> set[Edge]:
        found = (self.edge(link) for link in self.links if link.kind in kinds)
        return {edge for edge in found if edge and edge[0] != edge[1]}

    @cached_property
    def paths(self) -> Paths:
        """A cause comes before its effect, so links of both kinds give the order."""
        return Paths(self.size, self.edges(CAUSE, BEFORE))

    def _incident(self, event: Event) -> int | None:
        entries = self._on_trigger.get(offsets(event.trigger), [])
        if len(entries) > 1:
            entries = sorted(entries, key=lambda e: (e[0] != event, e[0].type != event.type))
        return entries[0][1] if entries else None
