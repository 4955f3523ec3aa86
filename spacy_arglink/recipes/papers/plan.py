"""The file that defines corpora, models, tasks and tables."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import srsly

from ...errors import ArglinkError
from ...io.files import read_text

T = TypeVar("T")


@dataclass(frozen=True)
class CorpusLayout:
    name: str
    format: str | None = None
    files: Mapping[str, str] = field(default_factory=dict)
    ontology: str | None = None

    @property
    def splits(self) -> list[str]:
        return list(self.files or ("train", "dev", "test"))


@dataclass(frozen=True)
class Variant:
    name: str
    config: Path
    model: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Task:
    name: str
    corpus: CorpusLayout
    select: str
    vars: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Column:
    title: str
    task: Task
    score: tuple[str, ...]  # the split, then the keys


@dataclass(frozen=True)
class Table:
    name: str
    rows: list[Variant]
    columns: list[Column]


def read_tables(path: Path) -> dict[str, Table]:
    text = read_text(path)
    try:
        return _tables(srsly.yaml_loads(text), path.parent)
    except KeyError as error:
        raise ArglinkError(f"{path}: {error} is used or needed, but not defined.") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise ArglinkError(f"{path}: not a valid file of tables: {error}") from None


def choose(known: Mapping[str, T], names: list[str], what: str) -> list[T]:
    for name in names:
        if name not in known:
            raise ArglinkError(f"Unknown {what} {name!r}: expected one of {', '.join(known)}.")
    return [known[name] for name in names]


def _tables(data: Any, folder: Path) -> dict[str, Table]:
    corpora = {name: CorpusLayout(name, **fields) for name, fields in data["corpora"].items()}
    models = {
        name: Variant(name, **{**fields, "config": folder / fields["config"]})
        for name, fields in data["models"].items()
    }
    tasks = {
        name: Task(name, **{**fields, "corpus": corpora[fields["corpus"]]})
        for name, fields in data["tasks"].items()
    }
    return {
        name: Table(
            name,
            [models[row] for row in table["rows"]],
            [
                Column(title, tasks[task], tuple(score))
                for title, (task, *score) in table["columns"].items()
            ],
        )
        for name, table in data["tables"].items()
    }
