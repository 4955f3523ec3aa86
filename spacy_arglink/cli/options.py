"""Options that several commands share."""

from typing import Annotated

import typer

Size = Annotated[
    str | None,
    typer.Option(
        metavar="base|small",
        help="The size of the shipped pipeline; by default base. Small is faster, and less exact.",
    ),
]
Level = Annotated[
    int, typer.Option(min=1, max=3, help="The level of the senses in the tables by class.")
]
