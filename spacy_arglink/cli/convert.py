"""`arglink convert`: annotated data to a DocBin."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Split(StrEnum):
    train = "train"
    dev = "dev"
    test = "test"


def convert(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A corpus's file or folder.")],
    target: Annotated[Path, typer.Argument(metavar="OUT.spacy", help="The DocBin to write.")],
    format: Annotated[
        str | None,
        typer.Option(
            help="One of rams, oneie, textee, wikievents, gum, pdtb2, pdtb3, conll16, disrpt and "
            "jsonl. By default it is recognised from the content."
        ),
    ] = None,
    split: Annotated[
        Split | None, typer.Option(help="Take only this part of a corpus. By default, all of it.")
    ] = None,
    lang: Annotated[
        str, typer.Option(help="The language whose tokenizer splits text that has no tokens.")
    ] = "en",
) -> None:
    """Convert annotated data to a DocBin, and say what was kept, adjusted and dropped."""
    from ..formats.convert import convert_file

    part = None if split is None else split.value
    typer.echo(convert_file(source, target, format=format, split=part, lang=lang))
