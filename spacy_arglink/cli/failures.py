"""Reporting bad input as a message, without a traceback."""

import sys
import warnings

import typer

from ..errors import ArglinkError


def run_app(app: typer.Typer) -> None:
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        app()
    except (ArglinkError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename and error.strerror:
            message = f"{error.filename}: {error.strerror}."
        typer.echo(f"error: {message}", err=True)
        sys.exit(1)
    except MemoryError:
        typer.echo("error: the memory ran out. Split the input into smaller parts.", err=True)
        sys.exit(1)


def run_step(app: typer.Typer) -> None:
    """Run a command of `project.yml`, whose output is often a log that someone follows."""
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    run_app(app)
