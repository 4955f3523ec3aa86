"""What a row is about, and the columns that follow from a result's description."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any

from spacy.tokens import Doc, Span

from ...annotations import Incident
from ...annotations.dates import get_reference_date
from ...annotations.fields import Field, Layer, ResultType, Value
from ...annotations.layers import CLAUSE_RELATIONS, EVENT, EVENTS, INCIDENTS, LINKS, RELATIONS
from ...annotations.results import read_layer
from ...annotations.senses import unrepeated
from ..jsonl import EventIndex, source_of
from .excerpts import Excerpts
from .graph import IncidentGraph

ResultRow = dict[str, Any]


class DocView:
    """What the rows of one Doc share."""

    def __init__(self, doc: Doc) -> None:
        self.doc, self.id = doc, source_of(doc).get("id")
        self.reference_date = get_reference_date(doc)
        self.index = EventIndex(read_layer(EVENTS, doc) or [])

    def results(self, layer: Layer) -> Iterable[Any]:
        if layer is CLAUSE_RELATIONS:
            return unrepeated(read_layer(layer, self.doc), read_layer(RELATIONS, self.doc))
        return self.index.events if layer is EVENTS else read_layer(layer, self.doc) or []

    @cached_property
    def excerpts(self) -> Excerpts:
        return Excerpts(self.doc)

    @cached_property
    def incidents(self) -> list[Incident]:
        return read_layer(INCIDENTS, self.doc) or []

    @cached_property
    def graph(self) -> IncidentGraph:
        return IncidentGraph(self.index, self.incidents, read_layer(LINKS, self.doc) or [])

    @property
    def incident_of(self) -> dict[int, int]:
        """From the position of an event to that of its incident, if the Doc has incidents."""
        return self.graph.node_of if self.incidents else {}


@dataclass(frozen=True)
class Subject:
    """The result with this `number` in its layer, and perhaps an `inner` one, as an argument is."""

    view: DocView
    number: int
    result: Any
    inner: Any = None


@dataclass(frozen=True)
class Column:
    type: type  # str, int or float; a file holds a list or a dict as a JSON string
    value: Callable[[Subject], Any]


Columns = dict[str, Column]

ID: Columns = {"id": Column(str, attrgetter("view.id"))}
NUMBER = Column(int, attrgetter("number"))
REFERENCE_DATE: Columns = {"reference_date": Column(str, attrgetter("view.reference_date"))}
ATTRIBUTES: Columns = {"attributes": Column(str, lambda s: dict(s.result.attributes or {}) or None)}


def row_of(columns: Columns, subject: Subject) -> ResultRow:
    return {name: column.value(subject) for name, column in columns.items()}


def field_columns(
    result_type: ResultType, fields: Iterable[Field], pick: Callable[[Subject], Any]
) -> Columns:
    """`pick` gives the result that has these fields. If it gives None, the cells are empty."""
    return {
        name: column
        for field in fields
        if field.in_tables
        for name, column in _columns(result_type, field, pick).items()
    }


def sentence_column(spans: Callable[[Subject], Iterable[Span]]) -> Columns:
    return {"sentence": Column(str, lambda subject: subject.view.excerpts.around(spans(subject)))}


def _columns(result_type: ResultType, field: Field, pick: Callable[[Subject], Any]) -> Columns:
    def value(subject: Subject) -> Any:
        return getattr(pick(subject), field.name, None)

    def column(kind: type, convert: Callable[[Any], Any]) -> Column:
        return Column(str if field.container else kind, lambda s: field.map(convert, value(s)))

    name = result_type.noun if field.inline else field.name
    match field.holds:
        case ResultType():
            return {f"n_{name}": Column(int, lambda s: len(field.items(value(s))))}
        case Value.SPAN:
            return {
                name: column(str, attrgetter("text")),
                f"{name}_start": column(int, attrgetter("start_char")),
                f"{name}_end": column(int, attrgetter("end_char")),
            }
        case Value.EVENT:
            kind = str if field.container else int
            return {
                name: column(str, attrgetter("trigger.text")),
                f"{name}_{EVENT.noun}": Column(kind, lambda s: field.map(s.view.index, value(s))),
            }
    numeric = field.holds in (Value.SCORE, Value.NUMBER)
    return {name: column(float if numeric else str, lambda item: item)}
