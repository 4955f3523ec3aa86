"""`arglink score`: a file of predictions against a file of gold."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..evaluation.tables import pipeline_tables, shared_task_tables
from .options import Level


class ScoredFormat(StrEnum):
    jsonl = "jsonl"
    rams = "rams"
    conll16 = "conll16"
    disrpt = "disrpt"


def score(
    gold: Annotated[Path, typer.Argument(help="The annotated file.")],
    predictions: Annotated[Path, typer.Argument(help="A system's output for the same text.")],
    file_format: Annotated[
        ScoredFormat, typer.Option("--format", help="The layout of both files.")
    ] = ScoredFormat.jsonl,
    level: Level = 2,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
) -> None:
    """Score a file of predictions. No model is loaded."""
    from ..evaluation.comparison import score_jsonl, score_rams
    from ..evaluation.shared_tasks import score_conll16, score_disrpt

    scorers = {
        ScoredFormat.jsonl: score_jsonl,
        ScoredFormat.rams: score_rams,
        ScoredFormat.conll16: score_conll16,
        ScoredFormat.disrpt: score_disrpt,
    }
    scores = scorers[file_format](gold, predictions)
    for note, count in scores.get("notes", {}).items():
        typer.echo(f"note: {count:,} {note}.", err=True)
    if as_json:
        typer.echo(json.dumps(scores, indent=2))
    elif file_format in (ScoredFormat.conll16, ScoredFormat.disrpt):
        typer.echo(shared_task_tables(scores))
    else:
        typer.echo(pipeline_tables(scores, level))
