"""What `arglink extract` writes, by the ending of the file's name."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..errors import ArglinkError
from ..io.compression import COMPRESSORS, ending
from ..io.docbin import docs_to_bytes
from ..io.files import is_pipe
from ..io.jsonl import source_of, to_dict, to_line
from ..io.rows import find_table
from ..io.spreadsheet import delimited_text
from ..io.tables.columns import ResultRow
from ..io.tables.results import CombinedTable
from ..io.tables.table import Table
from ..render import render
from .description import PipelineDescription

#: Endings that promise a format which we do not write.
_OTHER_ENDINGS = (".xlsx", ".xls", ".xml", ".pdf", ".zip", ".7z", ".tar", ".tgz", ".zst", ".lz4")
_TYPE_NAMES = ("type_name", "source_type_name", "target_type_name")
#: For each table, our component that fills it, and the extensions of which it needs one.
_SOURCES = {
    "events": ("event_trigger", ["events"]),
    "arguments": ("arg_linker", ["events"]),
    "relations": ("discourse_rel", ["discourse_relations", "clause_relations"]),
    "incidents": ("event_links", ["incidents"]),
    "links": ("event_links", ["event_links"]),
    "predicates": ("predicate_roles", ["predicates"]),
}


@dataclass(frozen=True, kw_only=True)
class OutputFormat:
    """A file is the header and then the encoded pieces, unless it takes a `join` of all Docs."""

    join: Callable[[Iterable[Doc]], bytes] | None = None
    compression: str | None = None  # the ending of one of `io.compression.COMPRESSORS`

    @property
    def header(self) -> bytes:
        return b""

    def for_pipeline(self, pipeline: PipelineDescription) -> OutputFormat:
        return self

    def piece(self, doc: Doc) -> Any:
        """A document's part of the output, as plain data. It may be made in a worker process."""
        return docs_to_bytes([doc]) if self.join else to_line(to_dict(doc)).encode()

    def encode(self, pieces: Sequence[Any], first: int) -> bytes:
        """`first` is the number of documents before these."""
        return b"".join(pieces)


@dataclass(frozen=True, kw_only=True)
class TableFormat(OutputFormat):
    separator: str | None  # None for Parquet
    name: str | None = None  # None for the table of all results
    encoding: str = "utf-8-sig"  # Excel takes UTF-8 only after a byte order mark
    pipeline: PipelineDescription = field(default_factory=PipelineDescription)

    @property
    def table(self) -> Table:
        return CombinedTable() if self.name is None else find_table(self.name)

    @property
    def column_types(self) -> dict[str, type]:
        types = self.table.column_types(self.pipeline.roles)
        return types if self.name is None else {"doc": int, **types, "meta": str}

    @property
    def header(self) -> bytes:
        assert self.separator
        return delimited_text([self.column_types], self.separator).encode(self.encoding)

    def for_pipeline(self, pipeline: PipelineDescription) -> TableFormat:
        if self.name in _SOURCES:
            component, extensions = _SOURCES[self.name]
            if pipeline.assigns.isdisjoint(f"doc._.{name}" for name in extensions):
                raise ArglinkError(
                    f"--table {self.name} needs the component {component}, which would not run: "
                    "the pipeline lacks it, or an option leaves it out. Choose another table, or "
                    "a pipeline that has it, as the shipped one does."
                )
        return replace(self, pipeline=pipeline)

    def piece(self, doc: Doc) -> list[ResultRow]:
        meta = source_of(doc).get("meta") or None
        return [row | {"meta": meta} for row in self.table.rows(doc)]

    def encode(self, pieces: Sequence[Any], first: int) -> bytes:
        assert self.separator
        return delimited_text(self.cells(pieces, first), self.separator).encode()

    def cells(self, pieces: Sequence[list[ResultRow]], first: int) -> Iterator[list[Any]]:
        """Each row's values, in the order of the columns."""
        columns, names = self.column_types, self.pipeline.type_names
        for number, rows in enumerate(pieces, first):
            for row in rows:
                if unknown := [key for key in row if key not in columns]:
                    warnings.warn(
                        f"The role {unknown[0]!r} is not in the pipeline's ontology, so it has no "
                        "column of its own. Its arguments are under `participants`.",
                        stacklevel=1,
                    )
                row = {**row, "doc": number}
                for key in (key for key in _TYPE_NAMES if key in row):
                    row[key] = names.get(row[key.removesuffix("_name")], row[key])
                yield [row.get(column) for column in columns]


def _page(docs: Iterable[Doc]) -> bytes:
    return render(docs).encode()


JSONL = OutputFormat()
PARQUET = TableFormat(separator=None)
BY_ENDING = {
    ".csv": TableFormat(separator=","),
    ".tsv": TableFormat(separator="\t"),
    ".parquet": PARQUET,
    ".html": OutputFormat(join=_page),
    ".htm": OutputFormat(join=_page),
    ".spacy": OutputFormat(join=docs_to_bytes),
}


def choose_format(output: Path, table: str | None) -> OutputFormat:
    if ending(output) == ".ann":
        raise ArglinkError(f"{output}: for brat, name a folder and add --output-format brat.")
    if ending(output) in _OTHER_ENDINGS:
        raise ArglinkError(
            f"{output}: end the name in .jsonl, {', '.join(BY_ENDING)}. "
            f"One of {', '.join(COMPRESSORS)} may follow."
        )
    form = BY_ENDING.get(ending(output), JSONL)
    if (last := output.suffix.lower()) in COMPRESSORS:
        if form is PARQUET:
            raise ArglinkError(f"{output}: Parquet is compressed already, so leave out {last}.")
        form = replace(form, compression=last)
    if table is None:
        return form
    find_table(table)
    if isinstance(form, TableFormat):
        return replace(form, name=table)
    if is_pipe(output) and not output.suffix:
        return TableFormat(separator=",", name=table, encoding="utf-8")
    raise ArglinkError(f"{output}: with --table, end the name in .csv, .tsv or .parquet.")
