"""The tables that follow from the layers' descriptions: one for each type of result, or for all."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

from spacy.tokens import Doc, Span

from ...annotations.fields import Field, Layer, ResultType, Value
from ...annotations.layers import EVENTS, LAYERS
from ...annotations.results import anchor_of
from ..type_names import plain_type
from .columns import (
    ID,
    NUMBER,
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
from .table import Table

#: These keep their order in the combined table. The columns of later fields follow.
_RELEASED_COLUMNS = (
    *("id", "row", "event", "type", "event_score", "trigger", "trigger_start", "trigger_end"),
    *("role", "argument", "argument_start", "argument_end", "score"),
    *("kind", "kind_score", "sense"),
    *("arg1", "arg1_start", "arg1_end", "arg2", "arg2_start", "arg2_end", "meta"),
)
_OUTER, _INNER = attrgetter("result"), attrgetter("inner")


class ResultTable(Table):
    """A row for each result of a layer, or for each of those in its `nested` field."""

    def __init__(self, layer: Layer, nested: Field | None = None) -> None:
        self.layer, self.nested, outer = layer, nested, layer.result
        columns = ID | _number(outer)
        if nested is None:
            columns |= field_columns(outer, outer.fields, _OUTER)
        else:
            inner = nested.holds
            assert isinstance(inner, ResultType)
            columns |= field_columns(outer, filter(None, (outer.label, outer.anchor)), _OUTER)
            columns |= field_columns(inner, inner.fields, _INNER)
            # An argument of what did not happen must not read as a fact.
            later = field_columns(outer, (f for f in outer.fields if f.since > 1), _OUTER)
            columns = _extended(columns, later)
        self.columns = _extended(columns, _context(layer))

    def column_types(self, roles: Iterable[str]) -> dict[str, type]:
        return {name: column.type for name, column in self.columns.items()}

    def rows(self, doc: Doc) -> Iterator[ResultRow]:
        view = DocView(doc)
        for number, result in enumerate(view.results(self.layer)):
            for inner in getattr(result, self.nested.name) if self.nested else [None]:
                yield row_of(self.columns, Subject(view, number, result, inner))


class CombinedTable(Table):
    """A row for each result, or for each of those inside it. `row` says which it is.

    Incidents have no rows, which released programs would not expect, but a column on their events'.
    """

    def __init__(self) -> None:
        layers = (layer for layer in LAYERS.values() if not layer.groups_events)
        self.columns = {layer: _combined_columns(layer) for layer in layers}

    def column_types(self, roles: Iterable[str]) -> dict[str, type]:
        types = {name: c.type for columns in self.columns.values() for name, c in columns.items()}
        return {**dict.fromkeys(_RELEASED_COLUMNS, str), **types}

    def rows(self, doc: Doc) -> Iterator[ResultRow]:
        view = DocView(doc)
        for layer, columns in self.columns.items():
            for number, result in enumerate(view.results(layer)):
                inside = [
                    (inner.noun, item)
                    for field, inner in layer.result.nested()
                    for item in getattr(result, field.name)
                ]
                for noun, item in inside or [(layer.result.noun, None)]:
                    yield row_of(columns, Subject(view, number, result, item)) | {"row": noun}


def _combined_columns(layer: Layer) -> Columns:
    """A result shares its row with one inside it, so `score` becomes `event_score`."""
    outer = layer.result
    inside: Columns = {}
    for _, inner in outer.nested():
        inside |= field_columns(inner, inner.fields, _INNER)
    fields = (field for field in outer.fields if not isinstance(field.holds, ResultType))
    own = {
        f"{outer.noun}_{name}" if name in inside else name: column
        for name, column in field_columns(outer, fields, _OUTER).items()
    }
    return _extended(ID | _number(outer) | own | inside, _context(layer))


def _number(outer: ResultType) -> Columns:
    """It joins a result's row with those of the results inside it."""
    return {outer.noun: NUMBER} if any(outer.nested()) else {}


def _context(layer: Layer) -> Columns:
    def spans(subject: Subject) -> Iterator[Span]:
        yield anchor_of(layer.result, subject.result)
        yield from _required_spans(layer.result, subject.result)
        for _, inner in layer.result.nested():
            yield from _required_spans(inner, subject.inner)

    of_events = {
        "incident": Column(int, lambda s: s.view.incident_of.get(s.number)),
        "type_name": Column(str, lambda s: plain_type(s.result.type)),
    }
    return (of_events if layer is EVENTS else {}) | REFERENCE_DATE | sentence_column(spans)


def _required_spans(result_type: ResultType, result: Any) -> Iterator[Span]:
    for field in result_type.fields:
        if field.required and field.holds is Value.SPAN:
            yield from field.items(getattr(result, field.name, None))


def _extended(columns: Columns, more: Columns) -> Columns:
    """A column that is there already keeps its meaning."""
    return columns | {name: column for name, column in more.items() if name not in columns}
