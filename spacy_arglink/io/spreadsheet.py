"""Results as one CSV table, with a row for each argument and each relation."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any

from spacy.tokens import Doc

from .jsonl import source_of
from .rows import ResultRow, to_rows

COLUMNS = (
    *("id", "row", "event", "type", "event_score", "trigger", "trigger_start", "trigger_end"),
    *("role", "argument", "argument_start", "argument_end", "score"),
    *("kind", "kind_score", "sense"),
    *("arg1", "arg1_start", "arg1_end", "arg2", "arg2_start", "arg2_end", "meta"),
)

# Apostrophes that are already there count too, so that one can always be taken off again.
_FORMULA = re.compile(r"['\s]*[=+\-@]|'*[\t\r]")


def table_header(separator: str) -> str:
    return separator.join(COLUMNS) + csv.excel.lineterminator


def table_rows(doc: Doc, separator: str) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, delimiter=separator, extrasaction="ignore")
    meta = source_of(doc).get("meta")
    for row in _rows(doc):
        row["meta"] = meta or None
        writer.writerow({column: _cell(value) for column, value in row.items()})
    return text.getvalue()


def _rows(doc: Doc) -> Iterator[ResultRow]:
    arguments: dict[int, list[ResultRow]] = {}
    for row in to_rows(doc, "arguments"):
        arguments.setdefault(row["event"], []).append({**row, "row": "argument"})
    for event in to_rows(doc, "events"):
        event["event_score"] = event.pop("score")
        for row in arguments.get(event["event"], [{"row": "event"}]):
            yield {**event, **row}
    for row in to_rows(doc, "relations"):
        yield {**row, "row": "relation"}


def _cell(value: Any) -> Any:
    if isinstance(value, (dict, list)):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
