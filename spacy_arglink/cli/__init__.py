"""The `arglink` command. Each subcommand imports model code only when it runs."""

import typer

from .convert import convert
from .evaluate import evaluate
from .extract import extract
from .failures import run_app
from .init import init
from .labels import labels
from .score import score
from .teach import teach
from .train import OVERRIDES, calibrate, train, tune

app = typer.Typer(
    help="Events, their arguments and discourse relations from raw text.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.command()(extract)
app.command()(teach)
app.command()(convert)
app.command()(init)
app.command(context_settings=OVERRIDES)(train)
app.command()(calibrate)
app.command()(tune)
app.command()(evaluate)
app.command()(score)
app.command()(labels)


def main() -> None:
    run_app(app)
