"""`arglink labels`: what a pipeline can say."""

from typing import Annotated, Any

import typer

from ..errors import ArglinkError


def labels(
    model: Annotated[
        str | None, typer.Argument(help="A pipeline's name or folder; by default the shipped.")
    ] = None,
) -> None:
    """List the event types with their roles, and the kinds and senses of relations."""
    from ..pretrained.loader import learnt_labels

    learnt: dict[str, Any] = {}
    for component in learnt_labels(model):
        learnt.update(component)
    if not learnt:
        raise ArglinkError(f"{model} has no trained component of spacy-arglink.")
    sections = {
        "Event types and their roles": [
            f"{name}: {', '.join(roles)}" for name, roles in learnt.get("ontology", {}).items()
        ],
        "Kinds of relation": learnt.get("kinds"),
        "Senses": learnt.get("senses"),
    }
    blocks = ["\n  ".join([title, *lines]) for title, lines in sections.items() if lines]
    typer.echo("\n\n".join(blocks))
