"""Running a pipeline on a column of a Spark DataFrame. docs/spark.md describes it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from spacy.util import minibatch

from .errors import ArglinkError
from .io.jsonl import Json, to_dict
from .io.written_dates import DateOrder, read_date
from .pretrained import shipped_size
from .runner.extractor import Extractor, Outcome
from .runner.inputs import InputItem, InputRecord

try:
    import pyarrow as pa
    from pyspark import TaskContext
    from pyspark.sql import Column, DataFrame
    from pyspark.sql.functions import array, arrow_udf, col, inline, lit, struct
    from pyspark.sql.pandas.types import from_arrow_type, to_arrow_type
    from pyspark.sql.types import (
        DataType,
        DateType,
        StringType,
        StructField,
        StructType,
        TimestampNTZType,
        TimestampType,
    )

    from .io.arrow import layer_types
except ImportError as error:
    raise ImportError(
        "spacy_arglink.spark needs pyspark 4.1 or later, and pyarrow. "
        f"Install the extra spacy-arglink[spark]. ({error})"
    ) from error

__all__ = ["extract"]


def result_type() -> pa.StructType:
    """The columns that `extract` adds. Arrow makes a key that `to_dict` leaves out null."""
    released = {"events": None, "discourse_relations": None, "error": pa.string()}
    return pa.struct(released | layer_types())


def extract(
    frame: DataFrame,
    column: str = "text",
    *,
    model: str | Path | None = None,
    size: str | None = None,
    batch_size: int = 16,
    prefix: str = "",
    date_column: str | None = None,
    date_order: str | None = None,
    predicates: bool = False,
) -> DataFrame:
    """`frame` with a column for each layer of results, such as `events`, and `error`.

    `model` is the name or folder of a pipeline that every executor can load; by default the
    shipped one of a `size`, "base" or "small". A row that fails has a message in `error`, and null
    results. `prefix` goes before the new columns' names. `date_column` says when each text was
    written, and `date_order` how to read a string such as 03/04/2021. `predicates` enables
    `predicate_roles`.
    """
    if not isinstance(model, str | os.PathLike | None):
        raise ArglinkError(
            f"`model` is a pipeline's name or folder, not a {type(model).__name__}. "
            "Save the pipeline with nlp.to_disk where the executors can read it."
        )
    shipped_size(model, size)  # fails now, not on the executors
    if not isinstance(batch_size, int) or batch_size < 1:
        raise ArglinkError(f"`batch_size` is a number of rows, at least 1, not {batch_size!r}.")
    if date_order not in (None, *DateOrder):
        raise ArglinkError(f"`date_order` is one of {', '.join(DateOrder)}, not {date_order!r}.")
    schema = from_arrow_type(result_type())
    assert isinstance(schema, StructType)
    outputs = [prefix + name for name in schema.names]
    # Only the text and the date leave the JVM, so the other columns need no Python type. They go
    # as bytes, since Spark's strings may hold invalid UTF-8.
    text, date = _text(frame, column).cast("binary"), _date(frame, date_column).cast("binary")
    if taken := [field.name for name in outputs for field in _named(frame, name)]:
        raise ArglinkError(
            f"The DataFrame already has columns named {taken}. Rename them, or pass a `prefix`."
        )
    item = partial(_item, column, date_column, date_order)
    source = None if model is None else os.fspath(model)
    arrow_type = to_arrow_type(schema)

    def run(chunks: Iterator[pa.Array]) -> Iterator[pa.Array]:
        for chunk in chunks:
            extractor = _load(source, size, predicates)
            extractor.nlp.batch_size = batch_size
            _limit_threads()
            for batch in minibatch(chunk, batch_size):
                outcomes = extractor([item(**value.as_py()) for value in batch])
                yield pa.array([_row(outcome) for outcome in outcomes], arrow_type)

    inputs = struct(text.alias("text"), date.alias("date"))
    results = arrow_udf(run, schema)(inputs)  # type: ignore[call-overload]
    # Were the fields selected from the struct, a filter on one would run the pipeline again.
    return frame.select("*", inline(array(results)).alias(*outputs))


def _text(frame: DataFrame, name: str) -> Column:
    column, kind = _find(frame, name, "column")
    if not isinstance(kind, StringType):
        raise ArglinkError(f"The column {name!r} must be a string, not {kind.simpleString()}.")
    return column


def _date(frame: DataFrame, name: str | None) -> Column:
    """As a string. A timestamp gives its day in the session's time zone."""
    if name is None:
        return lit(None)
    column, kind = _find(frame, name, "date_column")
    if isinstance(kind, DateType | TimestampType | TimestampNTZType):
        return column.cast("date").cast("string")
    if not isinstance(kind, StringType):
        raise ArglinkError(
            f"The column {name!r} must be a date, a timestamp or a string, not "
            f"{kind.simpleString()}."
        )
    return column


def _find(frame: DataFrame, name: str, parameter: str) -> tuple[Column, DataType]:
    if not isinstance(name, str):
        raise ArglinkError(f"`{parameter}` is a column's name, not a {type(name).__name__}.")
    fields = _named(frame, name)
    if not fields:
        raise ArglinkError(f"There is no column {name!r}. The columns are {frame.columns}.")
    if len(fields) > 1:
        raise ArglinkError(f"{len(fields)} columns are named {name!r}. Rename all but one.")
    return col("`" + name.replace("`", "``") + "`"), fields[0].dataType


def _named(frame: DataFrame, name: str) -> list[StructField]:
    exact = str(frame.sparkSession.conf.get("spark.sql.caseSensitive")).lower() == "true"
    fold = str if exact else str.lower
    return [field for field in frame.schema if fold(field.name) == fold(name)]


@cache
def _load(model: str | None, size: str | None, predicates: bool) -> Extractor:
    """Spark reuses a Python worker for later tasks, and with it this cache."""
    from .pretrained.loader import load_model

    try:
        extractor = Extractor(partial(load_model, model, size), to_dict, survive=Exception)
        if predicates:
            extractor.nlp.enable_pipe("predicate_roles")
        return extractor
    except Exception as error:
        name = model or size or "spacy_arglink"
        raise ArglinkError(f"An executor cannot load the pipeline {name!r}: {error}") from error


def _limit_threads() -> None:
    import torch

    if context := TaskContext.get():
        torch.set_num_threads(context.cpus())


def _item(
    column: str, date_column: str | None, order: str | None, text: bytes | None, date: bytes | None
) -> InputItem:
    if text is None:
        return ArglinkError(f"{column}: the value is null.")
    try:
        written = (date or b"").decode(errors="replace")
        day = read_date(written, str(date_column), order, "`date_order`")
        return InputRecord(column, text.decode(), reference_date=day)
    except ArglinkError as error:
        return error
    except UnicodeDecodeError as error:
        return ArglinkError(f"{column}: invalid UTF-8 at byte {error.start:,}.")


def _row(outcome: Outcome) -> Json:
    if isinstance(outcome, ArglinkError):  # Arrow refuses lone surrogates
        return {"error": str(outcome).encode("utf-8", "backslashreplace").decode()}
    return outcome.piece
