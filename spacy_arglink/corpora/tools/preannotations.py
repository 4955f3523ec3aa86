"""What brat's and Label Studio's pre-annotations share. docs/correcting.md describes them."""

from __future__ import annotations

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Self

from spacy.tokens import Doc, Span

from ...annotations.dates import get_reference_date
from ...annotations.storage import offsets
from ...io.jsonl import source_of
from ...io.validation import JsonObject
from ..characters import trim
from .graphs import ARGUMENT, STATUS, TIME, Frame, Graph, Mention


class Source(JsonObject):
    """What a tool has no place for."""

    id: Any = None
    meta: dict[str, Any] = {}
    reference_date: datetime.date | None = None

    @classmethod
    def of(cls, graph: Graph, **more: Any) -> Self:
        own = {"id": graph.id, "meta": graph.meta, "reference_date": graph.reference_date}
        return cls.model_validate(own | more)

    def restore(self, graph: Graph) -> None:
        graph.id = graph.id if self.id is None else self.id
        graph.meta = self.meta | graph.meta
        graph.reference_date = self.reference_date.isoformat() if self.reference_date else None
        graph.preannotated = True


@dataclass
class Scheme:
    """The labels that a tool offers."""

    roles: dict[str, list[str]] = field(default_factory=dict)  # for each event type
    attributes: dict[str, list[str]] = field(default_factory=dict)  # with their values
    times: bool = False
    referents: bool = False

    def add_roles(self, event_type: str, roles: Iterable[str]) -> None:
        self.roles[event_type] = list(dict.fromkeys([*self.roles.get(event_type, ()), *roles]))

    def add_values(self, name: str, values: Iterable[str]) -> None:
        self.attributes[name] = list(dict.fromkeys([*self.attributes.get(name, ()), *values]))

    def cover(self, graphs: Iterable[Graph]) -> None:
        """Add the labels that these graphs use."""
        for graph in graphs:
            self.referents |= bool(graph.referents)
            for name, frame in graph.frames.items():
                roles = [role for role, _ in frame.arguments]
                self.times |= TIME in roles
                self.add_roles(frame.type, (role for role in roles if role != TIME))
                for attribute, value in graph.attributes[name].items():
                    self.add_values(attribute, [value])


def to_graph(doc: Doc) -> Graph:
    """The Doc's events, with brat's ids. Each event has a trigger of its own."""
    source = source_of(doc)
    text, events = doc.text, doc._.events or ()
    graph = Graph("", source.get("id"), text, source.get("meta", {}))
    graph.reference_date = get_reference_date(doc)
    shared: dict[Any, str] = {}

    def mention(label: str, *spans: Span) -> str:
        parts = [trim(text, offsets(span)) or offsets(span) for span in spans]
        graph.add(name := f"T{len(graph.mentions) + 1}", Mention("", [label], parts))
        return name

    def argument(*spans: Span, referent: Span | None = None) -> str:
        key = tuple(map(offsets, spans)), referent and offsets(referent)
        if key not in shared:
            shared[key] = mention(ARGUMENT, *spans)
            if referent:
                graph.referents[shared[key]] = argument(referent)
        return shared[key]

    names = {id(event): f"E{number}" for number, event in enumerate(events, 1)}
    for event in events:
        frame = Frame("", event.type, mention(event.type, event.trigger))
        for each in event.arguments:
            if each.event:
                target = names[id(each.event)]
            else:
                target = argument(*each.parts or [each.span], referent=each.referent)
            frame.arguments.append((each.role, target))
        if event.time:
            frame.arguments.append((TIME, argument(event.time)))
        graph.add(name := names[id(event)], frame)
        status = {STATUS: event.status} if event.status else {}
        graph.attributes[name] = {**status, **(event.attributes or {})}
    return graph
