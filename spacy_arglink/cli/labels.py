"""`arglink labels`: what a pipeline can say."""

from collections.abc import Sequence
from typing import Annotated

import typer

from ..errors import ArglinkError
from ..pipe.task import all_tasks


def labels(
    model: Annotated[
        str | None,
        typer.Argument(help="A pipeline's name or folder, or base (the default) or small."),
    ] = None,
) -> None:
    """List the event types with their roles, and the kinds and senses of relations."""
    from ..pretrained.loader import learnt_labels

    learnt = learnt_labels(model)
    sections: dict[str, Sequence[str]] = {}
    for task in all_tasks():
        if learnt.get(task.name):
            sections |= task.labels(learnt[task.name])
    if not any(learnt.values()):
        raise ArglinkError(f"{model} has no trained component of spacy-arglink.")
    blocks = ["\n  ".join([title, *lines]) for title, lines in sections.items() if lines]
    typer.echo("\n\n".join(blocks))
