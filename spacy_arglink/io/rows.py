"""Results as flat rows, for a data frame. Each type of result has a table."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from ..annotations.layers import INCIDENTS, LAYERS
from ..errors import ArglinkError
from .tables.columns import ResultRow
from .tables.incidents import IncidentTable
from .tables.results import ResultTable
from .tables.table import Table


def to_rows(docs: Doc | Iterable[Doc], table: str = "events") -> Iterator[ResultRow]:
    """One flat dict for each of the "events", "arguments", "relations" or "incidents".

    `doc` is the document's position in `docs`, and `event` and `incident` are positions in their
    document. Incidents have columns for each role that occurs, so all `docs` are read first.
    """
    found = find_table(table, "`table`")
    rows = (
        {"doc": number, **row}
        for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs)
        for row in found.rows(doc)
    )
    return found.filled(rows) if isinstance(found, IncidentTable) else rows


def find_table(name: str, option: str = "--table") -> Table:
    tables = {
        result_type.table: (layer, nested)
        for layer in LAYERS.values()
        for nested, result_type in [(None, layer.result), *layer.result.nested()]
    }
    if name not in tables:
        raise ArglinkError(f"{option} must be one of {', '.join(tables)}, not {name!r}.")
    layer, nested = tables[name]
    return IncidentTable() if layer is INCIDENTS else ResultTable(layer, nested)
