"""Options that several commands share."""

from typing import Annotated

import typer

Level = Annotated[
    int, typer.Option(min=1, max=3, help="The level of the senses in the tables by class.")
]
