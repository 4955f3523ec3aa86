"""Results as flat rows, for a data frame. Each type of result has a table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from spacy.tokens import Doc

from ..annotations.layers import LAYERS, PREDICATES
from ..errors import ArglinkError
from .tables.columns import ResultRow
from .tables.incidents import IncidentTable
from .tables.links import LinkTable
from .tables.results import PredicateTable, ResultTable
from .tables.table import Table


def to_rows(docs: Doc | Iterable[Doc], table: str = "events") -> Iterator[ResultRow]:
    """Flat dicts of "events", "arguments", "relations", "incidents", "links" or "predicates".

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
    tables: dict[str, Callable[[], Table]] = {
        result_type.table: partial(ResultTable, layer.result, nested)
        for layer in LAYERS.values()
        for nested, result_type in [(None, layer.result), *layer.result.nested()]
        if layer is not PREDICATES
    }
    tables |= {"incidents": IncidentTable, "links": LinkTable, "predicates": PredicateTable}
    if name not in tables:
        raise ArglinkError(f"{option} must be one of {', '.join(tables)}, not {name!r}.")
    return tables[name]()
