"""Running what a table needs, and writing it as Markdown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from wasabi import MarkdownRenderer, msg

from ...errors import ArglinkError
from ...io.files import replacing
from .corpora import prepare
from .plan import Table, choose, read_tables
from .trial import Trial


def run_tables(
    definitions: Path,
    names: list[str],
    *,
    folders: Mapping[str, Path],
    work: Path,
    seeds: int,
    rows: list[str],
    overrides: Mapping[str, Any],
) -> None:
    """Print each table, and keep it in `work`. `rows` chooses models; empty, it means all."""
    if seeds < 1:
        raise ArglinkError(f"The number of seeds must be at least 1, not {seeds}.")
    tables = choose(read_tables(definitions), names, "table")
    choose({row.name: row for table in tables for row in table.rows}, rows, "row")
    if rows:
        tables = [replace(t, rows=[row for row in t.rows if row.name in rows]) for t in tables]
    # Corpora and finished runs first: a fault must not show only after hours of training.
    needed = {c.task.corpus.name: c.task.corpus for table in tables for c in table.columns}
    data = {name: prepare(c, folders.get(name), work / "corpus") for name, c in needed.items()}
    trials = {
        (row.name, column.task.name, seed): Trial(
            row, column.task, seed, data[column.task.corpus.name], work, overrides
        )
        for table in tables
        for row in table.rows
        for column in table.columns
        for seed in range(seeds)
    }
    finished = {key: trial.stored_scores() for key, trial in trials.items()}
    scores: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for (row, task, seed), trial in trials.items():
        msg.divider(f"{row} on {task}, seed {seed}")
        scores.setdefault((row, task), []).append(finished[row, task, seed] or trial.scores())
    for table in (table for table in tables if table.rows):
        text = render(table, scores)
        with replacing(work / f"{'.'.join([table.name, *rows])}.md") as scratch:
            scratch.write_text(text, encoding="utf-8")
        print(f"\n{table.name}\n\n{text}")


def render(table: Table, scores: Mapping[tuple[str, str], Sequence[dict[str, Any]]]) -> str:
    """`scores` holds each seed's, by row and task."""
    rows = [
        [row.name, *(_cell(scores[row.name, c.task.name], c.score) for c in table.columns)]
        for row in table.rows
    ]
    header = ["Model", *(column.title for column in table.columns)]
    return MarkdownRenderer().table(rows, header) + "\n"


def _cell(seeds: Sequence[dict[str, Any]], path: Sequence[str]) -> str:
    """The mean in percent and, over several seeds, its sample standard deviation."""
    values: list[Any] = list(seeds)
    for key in path:
        if not all(key in value for value in values):  # such as a distance that no link has
            return "-"
        values = [value[key] for value in values]
    spread = f" ({100 * stdev(values):.1f})" if len(values) > 1 else ""
    return f"{100 * fmean(values):.1f}{spread}"
