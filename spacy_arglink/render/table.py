"""The table of incidents: its controls, and the data from which the script makes its rows."""

from __future__ import annotations

import json
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..annotations.layers import EVENTS, INCIDENTS, LINKS
from ..annotations.results import read_layer
from ..annotations.timeline import TimelinePlace
from ..io.jsonl import EventIndex
from ..io.tables.excerpts import Excerpts
from ..io.tables.graph import IncidentGraph
from ..io.tables.incidents import best_mention
from ..io.type_names import plain_role, plain_type
from ..text.sentences import sentence_starts
from .page import Markup, element
from .wording import STATUS_NAMES, is_weak, two_places

_QUOTED = 100  # characters on each side of a trigger


class _Row(NamedTuple):
    """`readRows` in table.js takes the fields in this order."""

    doc: int
    event: int
    type: int
    status: str | None
    date: str | None
    score: str | None
    weak: bool
    mentions: int
    participants: list[tuple[str, str, bool]]  # role, text, and whether it is weak
    quote: tuple[str, str, str]  # the trigger, between the words around it
    attributes: list[tuple[str, str]]
    place: TimelinePlace | None
    #: Of each link to this row: the row at its start, its kind, and whether it is weak.
    sources: list[tuple[int, str, bool]]


class PageTable:
    """Where a Doc has no incidents, each event is a row."""

    def __init__(self) -> None:
        self.rows: list[_Row] = []
        self.types: dict[str, int] = {}
        self.has_events = self.has_incidents = self.has_links = False

    def add(self, doc: Doc, number: int) -> bool:
        """Returns whether links join any of the Doc's rows."""
        if (events := read_layer(EVENTS, doc)) is None:
            return False
        incidents = read_layer(INCIDENTS, doc)
        self.has_events = True
        self.has_incidents |= incidents is not None
        text, index = doc.text, EventIndex(events)
        graph = IncidentGraph(index, incidents or [], read_layer(LINKS, doc) or [])
        self.has_links |= bool(graph.links)
        sources = defaultdict(list)
        for (source, target), link in sorted(graph.links.items()):
            sources[target].append((len(self.rows) + source, link.kind, is_weak(link.score)))
        bounds = [*(doc[i].idx for i in sentence_starts(doc)), len(text)]
        excerpts = Excerpts(doc)
        for node, incident in enumerate(graph.incidents):
            event = best_mention(incident, excerpts)
            score = event.score if incidents is None else incident.score
            name, status, date = graph.facts[node]
            row = _Row(
                doc=number,
                event=index(event),
                type=self.types.setdefault(name, len(self.types)),
                status=status,
                date=date,
                score=two_places(score),
                weak=is_weak(score),
                mentions=len(incident.events),
                participants=[
                    (plain_role(name, a.role), a.span.text, is_weak(a.score))
                    for a in incident.arguments
                ],
                quote=_quote(text, bounds, event.trigger),
                attributes=list((incident.attributes or {}).items()),
                place=graph.places.get(node),
                sources=sources[node],
            )
            self.rows.append(row)
        return bool(graph.links)

    def markup(self, names: Sequence[str]) -> str:
        """Columns and filters for which no row has a value are left out."""
        if not self.rows:
            return element("p", "No events were found.") if self.has_events else ""
        noun = "incident" if self.has_incidents else "event"
        shown = {
            "type": True,
            "status": any(row.status for row in self.rows),
            "date": any(row.date for row in self.rows),
            "participants": True,
            "document": len(names) > 1,
            "mentions": self.has_incidents,
            "score": any(row.score for row in self.rows),
        }
        headers = (
            element("th", element("button", name.capitalize()), class_=name, scope="col")
            for name, is_shown in shown.items()
            if is_shown
        )
        heading = element(
            "div",
            element("h2", f"{noun.capitalize()}s", id="count", tabindex=-1, aria_live="polite"),
            element("button", id="period", title="Show all dates", hidden=""),
            element("button", "Clear filters", id="clear", hidden=""),
            class_="heading",
        )
        timeline = (
            element("div", id="timeline", role="group", aria_label="Timeline"),
            element("p", id="caption", class_="hint"),
        )
        return element(
            "section",
            heading,
            element("form", self._filters(shown), role="search", autocomplete="off"),
            timeline if shown["date"] or (self.has_links and len(names) == 1) else "",
            element("table", element("thead", element("tr", headers)), element("tbody")),
            element("p", "Nothing matches.", id="nothing", hidden=""),
            element("noscript", "The table needs JavaScript."),
            element("button", id="more", hidden=""),
            element("div", self._data(noun, names), id="rows", hidden=""),
            id="table",
        )

    def _filters(self, shown: dict[str, bool]) -> Iterator[Markup]:
        yield Markup('<input id="search" type="search" aria-label="Search" placeholder="Search">')
        yield element("select", self._type_options(), id="type", aria_label="Type")
        if shown["status"]:
            options = {"": "Any status", **STATUS_NAMES}.items()
            items = (element("option", name, value=status) for status, name in options)
            yield element("select", items, id="status", aria_label="Status")
        if shown["score"]:
            slider = Markup('<input id="score" type="range" max="1" step="0.05" value="0">')
            yield element("label", "Score from", slider, element("span", id="least"))

    def _type_options(self) -> Iterator[Markup]:
        """Types that share their second level stand under an option for them all."""
        yield element("option", "Any type", value="")
        rows = Counter(row.type for row in self.rows)
        families: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for name in sorted(self.types, key=plain_type):
            families[_family(name)][name] = rows[self.types[name]]
        groups = []
        for family, counts in families.items():
            options = [(plain_type(name), f"type {name}", n) for name, n in counts.items()]
            if len(options) > 1:
                whole = f"{plain_type(family)}, all kinds", f"family {family}", sum(counts.values())
                options = [whole, *((f"\N{EM SPACE}{t}", value, n) for t, value, n in options)]
            groups.append(options)
        for options in sorted(groups):
            yield from (element("option", f"{t} ({n:,})", value=value) for t, value, n in options)

    def _data(self, noun: str, names: Sequence[str]) -> str:
        types = [
            {
                "code": name,
                "name": plain_type(name),
                "family": _family(name),
                "familyName": plain_type(_family(name)),
            }
            for name in self.types
        ]
        data = {"noun": noun, "documents": names, "statuses": STATUS_NAMES, "types": types}
        return json.dumps({**data, "rows": self.rows}, ensure_ascii=False, separators=(",", ":"))


def _family(name: str) -> str:
    """The type that stands for all with the same second level."""
    return ".".join([*name.split(".")[:2], "n/a"])


def _quote(text: str, bounds: Sequence[int], trigger: Span) -> tuple[str, str, str]:
    """The trigger in its sentence. A long sentence is cut between words, and "…" says so."""
    start, end = trigger.start_char, trigger.end_char
    first = bounds[bisect_right(bounds, start) - 1]
    last = bounds[bisect_right(bounds, end - 1)]
    before, after = text[max(first, start - _QUOTED) : start], text[end : min(last, end + _QUOTED)]
    if start - _QUOTED > first:
        before = f"… {before.partition(' ')[2]}"
    if end + _QUOTED < last:
        after = f"{after.rpartition(' ')[0]} …"
    return before, text[start:end], after
