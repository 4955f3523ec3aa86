"""The tables that follow from the layers' descriptions: one for each type of result, or for all."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from operator import attrgetter
from typing import Any

from spacy.tokens import Doc, Span

from ...annotations.fields import Field, Layer, ResultType, Value
from ...annotations.layers import EVENTS, INCIDENTS, LAYERS, LINKS, PREDICATES, RELATION
from ...annotations.results import anchor_of
from ..sense_names import connective_text, relation_name, side_names
from ..type_names import plain_role, plain_type
from .columns import (
    ATTRIBUTES,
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
    """A row for each result of a type, layer by layer, or for each in their `nested` field."""

    def __init__(self, outer: ResultType, nested: Field | None = None) -> None:
        self.nested = nested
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
        self.columns = {
            layer: _extended(columns, _context(layer, with_roles=nested is not None))
            for layer in LAYERS.values()
            if layer.result is outer
        }

    def column_types(self, roles: Iterable[str]) -> dict[str, type]:
        return _types(self.columns.values())

    def rows(self, doc: Doc) -> Iterator[ResultRow]:
        view = DocView(doc)
        for layer, columns in self.columns.items():
            for number, result in enumerate(view.results(layer)):
                for inner in getattr(result, self.nested.name) if self.nested else [None]:
                    yield row_of(columns, Subject(view, number, result, inner))


class PredicateTable(Table):
    """A row for each argument of a predicate, and for each predicate that has none."""

    def __init__(self) -> None:
        columns = _combined_columns(PREDICATES)
        names = [name for name in columns if name not in ("type", "role_name")]
        names.insert(names.index("role") + 1, "role_name")
        self.columns = {name: columns[name] for name in names}

    def column_types(self, roles: Iterable[str]) -> dict[str, type]:
        return _types([self.columns])

    def rows(self, doc: Doc) -> Iterator[ResultRow]:
        view = DocView(doc)
        for number, predicate in enumerate(view.results(PREDICATES)):
            for argument in predicate.arguments or [None]:
                yield row_of(self.columns, Subject(view, number, predicate, argument))


class CombinedTable(Table):
    """A row for each result, or for each of those inside it. `row` says which it is.

    Incidents and links have no rows, which released programs would not expect.
    """

    def __init__(self) -> None:
        layers = (layer for layer in LAYERS.values() if layer not in (INCIDENTS, LINKS))
        self.columns = {layer: _combined_columns(layer) for layer in layers}

    def column_types(self, roles: Iterable[str]) -> dict[str, type]:
        return {**dict.fromkeys(_RELEASED_COLUMNS, str), **_types(self.columns.values())}

    def rows(self, doc: Doc) -> Iterator[ResultRow]:
        view = DocView(doc)
        for layer, columns in self.columns.items():
            prefix = "" if layer is EVENTS else f"{layer.result.noun}_"
            for number, result in enumerate(view.results(layer)):
                inside = [
                    (prefix + inner.noun, item)
                    for field, inner in layer.result.nested()
                    for item in getattr(result, field.name)
                ]
                for noun, item in inside or [(layer.result.noun, None)]:
                    yield row_of(columns, Subject(view, number, result, item)) | {"row": noun}


def _types(column_sets: Iterable[Columns]) -> dict[str, type]:
    return {name: column.type for columns in column_sets for name, column in columns.items()}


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
    return _extended(ID | _number(outer) | own | inside, _context(layer, with_roles=True))


def _number(outer: ResultType) -> Columns:
    """It joins a result's row with those of the results inside it."""
    return {outer.noun: NUMBER} if any(outer.nested()) else {}


def _context(layer: Layer, with_roles: bool) -> Columns:
    """The columns that are no fields of the results, or that follow the released ones."""

    def spans(subject: Subject) -> Iterator[Span]:
        yield anchor_of(layer.result, subject.result)
        yield from _required_spans(layer.result, subject.result)
        for _, inner in layer.result.nested():
            yield from _required_spans(inner, subject.inner)

    columns = REFERENCE_DATE | sentence_column(spans)
    if layer is EVENTS:
        columns = {
            "incident": Column(int, lambda s: s.view.incident_of.get(s.number)),
            "type_name": Column(str, lambda s: plain_type(s.result.type)),
            **columns,
            **ATTRIBUTES,
        }
    if layer.result is RELATION:
        columns |= {"layer": Column(str, lambda _: layer.name), **_RELATION_COLUMNS}
    if with_roles and layer in (EVENTS, PREDICATES):
        name = Column(str, lambda s: s.inner and plain_role(s.result.type, s.inner.role))
        columns["role_name"] = name
    return columns


def _connective_edge(edge: Callable[..., int | None], name: str) -> Column:
    def value(subject: Subject) -> int | None:
        return edge(map(attrgetter(name), subject.result.connective_parts or ()), default=None)

    return Column(int, value)


_RELATION_COLUMNS = {
    "connective": Column(str, lambda s: connective_text(s.result)),
    "connective_start": _connective_edge(min, "start_char"),
    "connective_end": _connective_edge(max, "end_char"),
    "sense_name": Column(str, lambda s: relation_name(s.result)),
    "arg1_name": Column(str, lambda s: side_names(s.result)[0]),
    "arg2_name": Column(str, lambda s: side_names(s.result)[1]),
}


def _required_spans(result_type: ResultType, result: Any) -> Iterator[Span]:
    for field in result_type.fields:
        if field.required and field.holds is Value.SPAN:
            yield from field.items(getattr(result, field.name, None))


def _extended(columns: Columns, more: Columns) -> Columns:
    """A column that is there already keeps its meaning."""
    return columns | {name: column for name, column in more.items() if name not in columns}
