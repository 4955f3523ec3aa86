"""`arglink teach`: new event types from a few examples."""

from pathlib import Path
from typing import Annotated

import typer

from ..io.files import reading_as
from .convert import Arrows, Split, listed
from .options import Size


def teach(
    examples: Annotated[
        list[Path],
        typer.Argument(help="Text with marks in line, a .spacy file, or what `convert` reads."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The pipeline's folder.")],
    alone: Annotated[
        bool, typer.Option("--alone", help="Find only the new types, not the shipped ones.")
    ] = False,
    size: Size = None,
    weights: Annotated[
        str | None, typer.Option(help="Other weights to build on: a name, or an export's folder.")
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Only some of the triggers are marked.")
    ] = False,
    format: Annotated[str | None, typer.Option(help="As in `convert`.")] = None,
    split: Annotated[Split | None, typer.Option(help="As in `convert`.")] = None,
    trigger_labels: Annotated[list[str] | None, typer.Option(help="As in `convert`.")] = None,
    arrows: Annotated[Arrows | None, typer.Option(help="As in `convert`.")] = None,
    text_field: Annotated[str | None, typer.Option(help="As in `convert`.")] = None,
    roles_from_labels: Annotated[
        bool, typer.Option("--roles-from-labels", help="As in `convert`.")
    ] = False,
    skip_unchanged: Annotated[
        bool, typer.Option("--skip-unchanged", help="As in `convert`.")
    ] = False,
    encoding: Annotated[str | None, typer.Option(help="As in `convert`.")] = None,
) -> None:
    """Learn new event types from a few examples, and write a pipeline that finds them."""
    from ..teaching.pipeline import teach_pipeline

    with reading_as(encoding):
        teach_pipeline(
            examples,
            output,
            alone=alone,
            size=size,
            weights=weights,
            tell=typer.echo,
            partial=partial,
            format=format,
            split=split and split.value,
            trigger_labels=listed(",".join(trigger_labels or ())),
            arrows=arrows and arrows.value,
            text_field=text_field,
            roles_from_labels=roles_from_labels,
            skip_unchanged=skip_unchanged,
        )
