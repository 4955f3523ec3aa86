"""`arglink convert`: annotated data to a DocBin."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..errors import ArglinkError
from ..io.files import reading_as


class Split(StrEnum):
    train = "train"
    dev = "dev"
    test = "test"


class Arrows(StrEnum):
    from_trigger = "from-trigger"
    to_trigger = "to-trigger"


def convert(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A corpus's file or folder.")],
    target: Annotated[Path, typer.Argument(metavar="OUT.spacy", help="The DocBin to write.")],
    format: Annotated[
        str | None,
        typer.Option(
            help="One of brat, label-studio, doccano, prodigy, inline, pairs, jsonl, rams, oneie, "
            "textee, wikievents, dygie, gum, pdtb2, pdtb3, conll16 and disrpt. By default it is "
            "recognised from the content."
        ),
    ] = None,
    lang: Annotated[
        str, typer.Option(help="The language whose tokenizer splits text that has no tokens.")
    ] = "en",
    partial: Annotated[
        bool, typer.Option("--partial", help="Record that only some triggers are marked.")
    ] = False,
    dev: Annotated[
        Path | None, typer.Option(help="Set some of the documents aside in this DocBin.")
    ] = None,
    dev_share: Annotated[
        float | None, typer.Option(help="The share of documents for --dev; by default 0.2.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides which documents go to --dev.")] = 0,
    split: Annotated[
        Split | None, typer.Option(help="Take only this part of a corpus that has a split.")
    ] = None,
    trigger_labels: Annotated[
        list[str] | None,
        typer.Option(help="The span labels that are event types, with commas between them."),
    ] = None,
    arrows: Annotated[
        Arrows | None, typer.Option(help="Which way the arrows between spans point.")
    ] = None,
    roles_from_labels: Annotated[
        bool,
        typer.Option(
            "--roles-from-labels",
            help="A span's label is its role, and one without a link joins its sentence's event.",
        ),
    ] = False,
    status: Annotated[
        list[str] | None,
        typer.Option(help="Statuses from attributes, as in Negation=negated,Mood:future=possible."),
    ] = None,
    skip_unchanged: Annotated[
        bool,
        typer.Option("--skip-unchanged", help="Leave out brat pre-annotations that nobody edited."),
    ] = False,
    text_field: Annotated[
        str | None, typer.Option(help="The field with the text, in an annotation tool's export.")
    ] = None,
    columns: Annotated[
        str | None,
        typer.Option(help="In a table of pairs: the two sentences' columns and the label's."),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The files' encoding; by default UTF-8 or Windows-1252.")
    ] = None,
) -> None:
    """Convert annotated data to a DocBin, and say what was kept, adjusted and dropped."""
    from ..corpora.conversion import convert_file

    if dev_share is not None and dev is None:
        raise ArglinkError("--dev-share needs --dev, the file to write.")
    with reading_as(encoding):
        summary = convert_file(
            source,
            target,
            format=format,
            split=split and split.value,
            lang=lang,
            trigger_labels=listed(",".join(trigger_labels or ())),
            arrows=arrows and arrows.value,
            roles_from_labels=roles_from_labels,
            status=listed(",".join(status or ())),
            skip_unchanged=skip_unchanged,
            text_field=text_field,
            columns=listed(columns or ""),
            partial=partial,
            dev=dev,
            dev_share=0.2 if dev_share is None else dev_share,
            seed=seed,
        )
    typer.echo(summary)


def listed(names: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, names.split(","))))
