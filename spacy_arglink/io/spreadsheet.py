"""Results as one CSV table, with a row for each result, or for each of those inside it."""

from __future__ import annotations

import csv
import io
import json
import re
from typing import Any

from spacy.tokens import Doc

from ..annotations.fields import ResultType
from ..annotations.layers import EVENTS, LAYERS
from ..annotations.results import annotated_layers
from .jsonl import EventIndex, source_of
from .rows import ResultRow, cells

#: These keep their order. The columns of later fields follow.
_RELEASED_COLUMNS = (
    *("id", "row", "event", "type", "event_score", "trigger", "trigger_start", "trigger_end"),
    *("role", "argument", "argument_start", "argument_end", "score"),
    *("kind", "kind_score", "sense"),
    *("arg1", "arg1_start", "arg1_end", "arg2", "arg2_start", "arg2_end", "meta"),
)

# Apostrophes that are already there count too, so that one can always be taken off again.
_FORMULA = re.compile(r"['\s]*[=+\-@]|'*[\t\r]")


def table_header(separator: str) -> str:
    return separator.join(_columns()) + csv.excel.lineterminator


def table_rows(doc: Doc, separator: str) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _columns(), delimiter=separator)
    source, layers = source_of(doc), annotated_layers(doc)
    about = {"id": source.get("id"), "meta": source.get("meta") or None}
    index = EventIndex(layers.get(EVENTS, ()))
    for layer, results in layers.items():
        for number, result in enumerate(results):
            for row in _rows(layer.result, number, result, index):
                writer.writerow({column: _cell(value) for column, value in (row | about).items()})
    return text.getvalue()


def _columns() -> list[str]:
    columns, index = dict.fromkeys(_RELEASED_COLUMNS), EventIndex(())
    for layer in LAYERS.values():
        columns |= _outer_cells(layer.result, 0, None, index)
        for _, inner in layer.result.nested():
            columns |= cells(inner, None, index)
    return list(columns)


def _rows(outer: ResultType, number: int, result: Any, index: EventIndex) -> list[ResultRow]:
    row = _outer_cells(outer, number, result, index)
    return [
        {**row, **cells(inner, item, index), "row": inner.noun}
        for field, inner in outer.nested()
        for item in getattr(result, field.name)
    ] or [{**row, "row": outer.noun}]


def _outer_cells(outer: ResultType, number: int, result: Any, index: EventIndex) -> ResultRow:
    """They share a row with the cells of a result inside, so `score` becomes `event_score`."""
    row = cells(outer, result, index)
    for field, inner in outer.nested():
        del row[f"n_{field.name}"]
        taken = cells(inner, None, index)
        row = {f"{outer.noun}_{key}" if key in taken else key: cell for key, cell in row.items()}
        row[outer.noun] = number
    return row


def _cell(value: Any) -> Any:
    if isinstance(value, (dict, list)):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
