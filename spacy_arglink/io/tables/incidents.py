"""One row for each incident. What fits every type comes first, and then the roles' columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Any

from spacy.tokens import Doc

from ...annotations import Argument, Event, Incident
from ...annotations.layers import EVENT
from ..type_names import plain_role, plain_type
from .columns import (
    ATTRIBUTES,
    ID,
    NUMBER,
    REFERENCE_DATE,
    Column,
    DocView,
    ResultRow,
    Subject,
    field_columns,
    row_of,
    sentence_column,
)
from .excerpts import Excerpts, one_line
from .table import Table

_ROLE, _QUANTITY = "role_", "quantity_"


class IncidentTable(Table):
    """A row has the columns of only those roles that its incident fills."""

    def column_types(self, roles: Iterable[str]) -> dict[str, type]:
        types = {name: column.type for name, column in _COLUMNS.items()}
        for role in sorted(roles):
            types |= {_role_column(role): str, _QUANTITY + role: float}
        return types

    def rows(self, doc: Doc) -> Iterator[ResultRow]:
        view = DocView(doc)
        for number, incident in enumerate(view.incidents):
            mention = best_mention(incident, view.excerpts)
            row = row_of(_COLUMNS, Subject(view, number, incident, mention))
            for role, arguments in _by_role(incident).items():
                # "Two died" and "the toll rose to five" are five, and so are "five, two of them".
                quantities = (a.quantity for a in arguments if a.quantity is not None)
                row[_role_column(role)] = _names(arguments)
                row[_QUANTITY + role] = max(quantities, default=None)
            yield row

    def filled(self, rows: Iterable[ResultRow]) -> Iterator[ResultRow]:
        """The rows with the same keys, for the roles that any of them has."""
        rows = list(rows)
        roles = {key[len(_QUANTITY) :] for row in rows for key in row if key.startswith(_QUANTITY)}
        empty = dict.fromkeys(["doc", *self.column_types(roles)])
        yield from (empty | row for row in rows)


def best_mention(incident: Incident, excerpts: Excerpts) -> Event:
    """The mention that agrees with the incident's status, and whose own sentence says the most."""
    status = incident.status

    def support(event: Event) -> tuple[bool, int, float]:
        start, end = excerpts.token_range(event.trigger)
        spans = [*(argument.span for argument in event.arguments), event.time]
        stated = sum(span is not None and start <= span.start < end for span in spans)
        return event.status == status, stated, event.score or 0

    return max(incident.events, key=support)


def _time(subject: Subject) -> str | None:
    """The words that gave the incident its date, or else the first that say when."""
    date = subject.result.date
    timed = [event for event in subject.result.events if event.time is not None]
    return one_line(max(timed, key=lambda event: event.date == date).time) if timed else None


def _by_role(incident: Incident) -> dict[str, list[Argument]]:
    roles: dict[str, list[Argument]] = {}
    for argument in incident.arguments:
        roles.setdefault(argument.role, []).append(argument)
    return roles


def _names(arguments: Iterable[Argument]) -> str:
    return "; ".join(one_line(argument.span) for argument in arguments)


def _participants(subject: Subject) -> str | None:
    kind, roles = subject.result.type, _by_role(subject.result).items()
    return " | ".join(f"{plain_role(kind, role)}: {_names(found)}" for role, found in roles) or None


def _place(name: str) -> Callable[[Subject], Any]:
    return lambda subject: getattr(subject.view.graph.places.get(subject.number), name, None)


def _linked(direction: str) -> Callable[[Subject], str | None]:
    """The causes or the effects, as in `Flood (2); Protest (3)`."""

    def names(subject: Subject) -> str | None:
        graph = subject.view.graph
        others = getattr(graph, direction).get(subject.number, ())
        return "; ".join(f"{plain_type(graph.facts[i].type)} ({i})" for i in others) or None

    return names


def _role_column(role: str) -> str:
    """Different roles never share a column, and none takes another column's name."""
    name = role.lower()
    taken = name in _COLUMNS or name in ("doc", "meta") or name.startswith((_ROLE, _QUANTITY))
    return _ROLE + role if taken else role


_COLUMNS = {
    **ID,
    "incident": NUMBER,
    "type_name": Column(str, lambda subject: plain_type(subject.result.type)),
    "status": Column(str, attrgetter("result.status")),
    "date": Column(str, attrgetter("result.date")),
    "time": Column(str, _time),
    "score": Column(float, attrgetter("result.score")),
    "n_mentions": Column(int, lambda subject: len(subject.result.events)),
    "participants": Column(str, _participants),
    **sentence_column(lambda subject: [subject.inner.trigger]),
    "type": Column(str, attrgetter("result.type")),
    **field_columns(EVENT, [EVENT.anchor], attrgetter("inner")),
    **REFERENCE_DATE,
    "caused_by": Column(str, _linked("causes")),
    "led_to": Column(str, _linked("effects")),
    "time_order": Column(int, _place("order")),
    "not_before": Column(str, _place("not_before")),
    "not_after": Column(str, _place("not_after")),
    **ATTRIBUTES,
}
