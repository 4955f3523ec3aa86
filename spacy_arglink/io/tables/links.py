"""One row for each link, with what a reader needs to know of the incidents at its ends."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from operator import attrgetter

from spacy.tokens import Doc

from ...annotations.layers import EVENT, LINKS
from ..type_names import plain_type
from .columns import (
    ID,
    REFERENCE_DATE,
    Column,
    Columns,
    DocView,
    ResultRow,
    Subject,
    field_columns,
    row_of,
    sentence_column,
)
from .graph import IncidentFacts
from .table import Table


class LinkTable(Table):
    def column_types(self, roles: Iterable[str]) -> dict[str, type]:
        return {name: column.type for name, column in _COLUMNS.items()}

    def rows(self, doc: Doc) -> Iterator[ResultRow]:
        view = DocView(doc)
        for number, link in enumerate(view.results(LINKS)):
            yield row_of(_COLUMNS, Subject(view, number, link))


def _end_columns(end: str) -> Columns:
    """The type, status and date are the incident's, and the trigger is the linked mention's."""
    mention = attrgetter(f"result.{end}")

    def event(subject: Subject) -> int:
        return subject.view.index(mention(subject))

    def facts(subject: Subject) -> IncidentFacts:
        graph = subject.view.graph
        return graph.facts[graph.node_of[event(subject)]]

    columns = {
        "incident": Column(int, lambda subject: subject.view.incident_of.get(event(subject))),
        "type_name": Column(str, lambda subject: plain_type(facts(subject).type)),
        "status": Column(str, lambda subject: facts(subject).status),
        "date": Column(str, lambda subject: facts(subject).date),
        "type": Column(str, lambda subject: facts(subject).type),
        "event": Column(int, event),
        **field_columns(EVENT, [EVENT.anchor], mention),
    }
    return {f"{end}_{name}": column for name, column in columns.items()}


_SOURCE, _TARGET = _end_columns("source"), _end_columns("target")
_FOR_READING = ("incident", "type_name", "trigger", "status", "date")
_COLUMNS = {
    **ID,
    "kind": Column(str, attrgetter("result.kind")),
    "score": Column(float, attrgetter("result.score")),
    **{f"source_{name}": _SOURCE[f"source_{name}"] for name in _FOR_READING},
    **{f"target_{name}": _TARGET[f"target_{name}"] for name in _FOR_READING},
    **sentence_column(attrgetter("result.source.trigger", "result.target.trigger")),
    **_SOURCE,
    **_TARGET,
    **REFERENCE_DATE,
}
