"""`arglink init`: a training config for the user's own data."""

from pathlib import Path
from typing import Annotated

import typer

from .options import Size


def init(
    data: Annotated[
        list[Path],
        typer.Argument(
            metavar="DATA...",
            help="Gold, as .spacy or .jsonl. Without --dev, the last of several is the dev data.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The config to write.")] = Path(
        "config.cfg"
    ),
    dev: Annotated[
        list[Path] | None, typer.Option(help="The dev data. Repeat it for several files.")
    ] = None,
    lang: Annotated[str, typer.Option(help="The text's language; xx serves any.")] = "en",
    encoder: Annotated[
        str | None,
        typer.Option(
            help="A Hugging Face name or folder, or cnn for a run of minutes. By default "
            "roberta-base for English, and else xlm-roberta-base."
        ),
    ] = None,
    from_shipped: Annotated[
        bool, typer.Option("--from-shipped", help="Start from the shipped weights and labels.")
    ] = False,
    size: Size = None,
    alone: Annotated[
        bool, typer.Option("--alone", help="With --from-shipped: drop the shipped event types.")
    ] = False,
    only: Annotated[
        list[str] | None, typer.Option(help="Train only this component. Repeat it for several.")
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="The data marks only some of its triggers.")
    ] = False,
    epochs: Annotated[
        int | None, typer.Option(min=1, help="About how often to go through the data.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace existing files.")] = False,
) -> None:
    """Write a config and an ontology for the components that the data has gold for."""
    from ..training.init import write_config

    if not dev and len(data) > 1:
        data, dev = data[:-1], data[-1:]
    report = write_config(
        data,
        dev or [],
        output,
        lang=lang,
        encoder=encoder,
        from_shipped=from_shipped,
        size=size,
        alone=alone,
        only=only or (),
        partial=partial,
        epochs=epochs,
        force=force,
    )
    typer.echo(report)
