"""Reporting bad input as a message, without a traceback."""

import sys

import typer

from ..errors import ArglinkError


def report(error: Exception) -> None:
    if isinstance(error, OSError) and error.filename and error.strerror:
        typer.echo(f"error: {error.filename}: {error.strerror}.", err=True)
    else:
        typer.echo(f"error: {error}", err=True)


def run_app(app: typer.Typer) -> None:
    try:
        app()
    except (ArglinkError, OSError) as error:
        report(error)
        sys.exit(1)


def run_step(app: typer.Typer) -> None:
    """Run a command of `project.yml`, whose output is often a log that someone follows."""
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    run_app(app)
