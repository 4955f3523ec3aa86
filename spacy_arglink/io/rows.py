"""Results as flat rows, for a data frame. Each type of result has a table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.tokens import Doc

from ..annotations.fields import Field, Layer, ResultType, Value
from ..annotations.layers import EVENT, EVENTS, LAYERS
from ..annotations.results import read_layer
from ..errors import ArglinkError
from .jsonl import EventIndex, source_of

ResultRow = dict[str, Any]


def to_rows(docs: Doc | Iterable[Doc], table: str = "events") -> Iterator[ResultRow]:
    """One flat dict for each of the "events", "arguments" or "relations".

    `doc` is the document's position in `docs`, and `event` the event's in its document.
    """
    tables = {
        result_type.table: (layer, nested)
        for layer in LAYERS.values()
        for nested, result_type in [(None, layer.result), *layer.result.nested()]
    }
    if table not in tables:
        raise ArglinkError(f"`table` must be one of {', '.join(tables)}, not {table!r}.")
    return (
        {"doc": number, "id": source_of(doc).get("id"), **row}
        for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs)
        for row in _rows(doc, *tables[table])
    )


def cells(result_type: ResultType, result: Any, index: EventIndex) -> ResultRow:
    """A result's own columns. For a result of None, they are all empty."""
    return {
        column: value
        for field in result_type.fields
        if field.in_tables
        for column, value in _cells(result_type, field, result, index).items()
    }


def _rows(doc: Doc, layer: Layer, nested: Field | None) -> Iterator[ResultRow]:
    outer, results = layer.result, read_layer(layer, doc) or []
    index = EventIndex(results if layer is EVENTS else read_layer(EVENTS, doc) or [])
    for i, result in enumerate(results):
        # The number joins a result's row with those of the results inside it.
        row = {outer.noun: i} if any(outer.nested()) else {}
        if nested is None:
            yield row | cells(outer, result, index)
            continue
        for field in filter(None, (outer.label, outer.anchor)):
            row |= _cells(outer, field, result, index)
        assert isinstance(nested.holds, ResultType)
        for inner in getattr(result, nested.name):
            yield row | cells(nested.holds, inner, index)


def _cells(result_type: ResultType, field: Field, result: Any, index: EventIndex) -> ResultRow:
    name = result_type.noun if field.inline else field.name
    value = getattr(result, field.name, None)
    match field.holds:
        case ResultType():
            return {f"n_{name}": None if value is None else len(value)}
        case Value.SPAN:
            return {
                name: field.map(lambda span: span.text, value),
                f"{name}_start": field.map(lambda span: span.start_char, value),
                f"{name}_end": field.map(lambda span: span.end_char, value),
            }
        case Value.EVENT:
            return {
                name: field.map(lambda event: event.trigger.text, value),
                f"{name}_{EVENT.noun}": field.map(index, value),
            }
    return {name: field.map(lambda item: item, value)}
