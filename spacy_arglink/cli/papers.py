"""What the papers' commands in `project.yml` run: `python -m spacy_arglink.experiments`."""

from pathlib import Path
from typing import Annotated

import typer
from spacy.cli._util import parse_config_overrides, show_validation_error

from ..recipes.papers.tables import run_tables
from .gpu import GpuId

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def main(
    context: typer.Context,
    definitions: Path,
    tables: Annotated[str, typer.Argument(help="Names of tables, separated by commas.")],
    work: Annotated[Path, typer.Option(help="The folder for corpora, runs and tables.")],
    corpus: Annotated[list[str], typer.Option(help="NAME=FOLDER. Repeat it for several.")],
    seeds: Annotated[int, typer.Option(help="Average over this many runs.")] = 1,
    rows: Annotated[str, typer.Option(help="Only these models, separated by commas.")] = "",
    gpu_id: GpuId = -1,
) -> None:
    """Train and score what TABLES need. It takes config overrides as `spacy train` does."""
    named = (entry.partition("=") for entry in corpus)
    with show_validation_error(hint_fill=False):
        run_tables(
            definitions,
            tables.split(","),
            folders={name: Path(folder) for name, _, folder in named if folder},
            work=work,
            seeds=seeds,
            rows=[row.strip() for row in rows.split(",") if row.strip()],
            overrides=parse_config_overrides(context.args),
        )
