"""Running a pipeline on a column of a Spark DataFrame. docs/spark.md describes it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from spacy.util import minibatch

from .errors import ArglinkError
from .io.jsonl import Json, to_dict
from .runner.extractor import Extractor, Outcome
from .runner.inputs import InputItem, InputRecord

try:
    import pyarrow as pa
    from pyspark import TaskContext
    from pyspark.sql import DataFrame
    from pyspark.sql.functions import array, arrow_udf, col, inline
    from pyspark.sql.pandas.types import from_arrow_type, to_arrow_type
    from pyspark.sql.types import StringType, StructField, StructType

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
    batch_size: int = 16,
    prefix: str = "",
) -> DataFrame:
    """`frame` with the columns `events`, `discourse_relations` and `error`, each after `prefix`.

    `model` is the name or folder of a pipeline that every executor can load; by default the
    shipped one. A row that fails has a message in `error`, and null results.
    """
    if not isinstance(model, str | os.PathLike | None):
        raise ArglinkError(
            f"`model` is a pipeline's name or folder, not a {type(model).__name__}. "
            "Save the pipeline with nlp.to_disk where the executors can read it."
        )
    if not isinstance(batch_size, int) or batch_size < 1:
        raise ArglinkError(f"`batch_size` is a number of rows, at least 1, not {batch_size!r}.")
    schema = from_arrow_type(result_type())
    assert isinstance(schema, StructType)
    outputs = [prefix + name for name in schema.names]
    _check_columns(frame, column, outputs)
    source = None if model is None else os.fspath(model)
    arrow_type = to_arrow_type(schema)

    def run(chunks: Iterator[pa.Array]) -> Iterator[pa.Array]:
        for chunk in chunks:
            extractor = _load(source)
            extractor.nlp.batch_size = batch_size
            _limit_threads()
            for batch in minibatch(chunk, batch_size):
                outcomes = extractor([_item(value.as_py(), column) for value in batch])
                yield pa.array([_row(outcome) for outcome in outcomes], arrow_type)

    # Only the text leaves the JVM, so the other columns need no Python type. It goes as bytes,
    # since Spark's strings may hold invalid UTF-8.
    text = col("`" + column.replace("`", "``") + "`").cast("binary")
    results = arrow_udf(run, schema)(text)  # type: ignore[call-overload]
    # Were the fields selected from the struct, a filter on one would run the pipeline again.
    return frame.select("*", inline(array(results)).alias(*outputs))


def _check_columns(frame: DataFrame, column: str, outputs: list[str]) -> None:
    if not isinstance(column, str):
        raise ArglinkError(f"`column` is a column's name, not a {type(column).__name__}.")
    exact = str(frame.sparkSession.conf.get("spark.sql.caseSensitive")).lower() == "true"
    fold = str if exact else str.lower

    def named(name: str) -> list[StructField]:
        return [field for field in frame.schema if fold(field.name) == fold(name)]

    fields = named(column)
    if not fields:
        raise ArglinkError(f"There is no column {column!r}. The columns are {frame.columns}.")
    if len(fields) > 1:
        raise ArglinkError(f"{len(fields)} columns are named {column!r}. Rename all but one.")
    if not isinstance(found := fields[0].dataType, StringType):
        raise ArglinkError(f"The column {column!r} must be a string, not {found.simpleString()}.")
    if taken := [field.name for name in outputs for field in named(name)]:
        raise ArglinkError(
            f"The DataFrame already has columns named {taken}. Rename them, or pass a `prefix`."
        )


@cache
def _load(model: str | None) -> Extractor:
    """Spark reuses a Python worker for later tasks, and with it this cache."""
    from .pretrained.loader import load_model

    try:
        return Extractor(partial(load_model, model), to_dict, survive=Exception)
    except Exception as error:
        name = model or "spacy_arglink"
        raise ArglinkError(f"An executor cannot load the pipeline {name!r}: {error}") from error


def _limit_threads() -> None:
    import torch

    if context := TaskContext.get():
        torch.set_num_threads(context.cpus())


def _item(text: bytes | None, column: str) -> InputItem:
    if text is None:
        return ArglinkError(f"{column}: the value is null.")
    try:
        return InputRecord(column, text.decode())
    except UnicodeDecodeError as error:
        return ArglinkError(f"{column}: invalid UTF-8 at byte {error.start:,}.")


def _row(outcome: Outcome) -> Json:
    if isinstance(outcome, ArglinkError):  # Arrow refuses lone surrogates
        return {"error": str(outcome).encode("utf-8", "backslashreplace").decode()}
    return outcome.piece
