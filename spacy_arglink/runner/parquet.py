"""A table as a Parquet file. Importing this needs pyarrow."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from ..io.files import create_private, is_pipe, move_over
from .output import Output
from .output_formats import TableFormat
from .progress import beside

#: Rows are held back until they fill a row group, since small groups are slow to read.
GROUP_ROWS = 10_000
_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}


class ParquetOutput(Output):
    """The file cannot be read until its index is written at the end, so it grows aside."""

    form: TableFormat

    def open(self) -> None:
        super().open()
        self.rows: list[list[Any]] = []
        self.part = None if is_pipe(self.path) else beside(self.path, "part")
        if self.part:
            self.part.unlink(missing_ok=True)
            self.callback(self.part.unlink, missing_ok=True)
            create_private(self.part, self.path)
            self.file = self.enter_context(self.part.open("wb"))

    def take(self, pieces: Sequence[Any], first: int) -> None:
        self.rows += self.form.cells(pieces, first)
        if len(self.rows) >= GROUP_ROWS:
            self._write_group()

    def finish(self) -> None:
        self._write_group()
        self.writer.close()
        self.file.flush()
        if self.part:
            self.file.close()
            move_over(self.part, self.path.resolve())

    @cached_property
    def writer(self) -> ParquetWriter:
        schema = pa.schema({name: _TYPES[kind] for name, kind in self.form.column_types.items()})
        return self.enter_context(ParquetWriter(self.file, schema))

    def _write_group(self) -> None:
        schema = self.writer.schema
        columns = [
            [_text(row[i]) if kind == pa.string() else row[i] for row in self.rows]
            for i, kind in enumerate(schema.types)
        ]
        self.writer.write_table(pa.table(columns, schema=schema))
        self.rows = []


def _text(value: Any) -> str | None:
    """Ids and `meta` may be any JSON, but a column has one type."""
    plain = value is None or isinstance(value, str)
    return value if plain else json.dumps(value, ensure_ascii=False)
