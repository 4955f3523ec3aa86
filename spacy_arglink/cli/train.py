"""`arglink train`, and `calibrate` and `tune`, the two steps that it ends with."""

import configparser
import shlex
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import ArglinkError
from ..io.files import read_text
from .gpu import GpuId

#: The settings of a command that takes overrides of its config, as `spacy train` does.
OVERRIDES = {"allow_extra_args": True, "ignore_unknown_options": True}

Model = Annotated[str, typer.Argument(help="A pipeline's name or folder, or base or small.")]
Dev = Annotated[
    list[Path],
    typer.Argument(metavar="DEV...", help="Gold that it did not train on, as .spacy or .jsonl."),
]
Copy = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write a copy to this folder, and leave MODEL as it is."),
]
Partial = Annotated[
    bool, typer.Option("--partial", help="The data marks only some of its triggers.")
]


def train(
    context: typer.Context,
    config: Annotated[Path, typer.Argument(help="A config, such as `arglink init` writes.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The pipeline's folder.")],
    force: Annotated[
        bool, typer.Option("--force", help="Replace a pipeline, or an unfinished other run.")
    ] = False,
    gpu_id: GpuId = -1,
) -> None:
    """Train a config, then calibrate and tune on dev. After a kill, the same command resumes.

    Further options override the config, as in --training.max_steps 500.
    """
    from spacy.cli._util import show_validation_error

    from ..runner.description import describe_pipeline
    from ..training.pipeline import train_pipeline

    if config.resolve() == (output / "config.cfg").resolve():
        raise ArglinkError(f"{config}: the pipeline would overwrite it. Choose another folder.")
    _prepare_log()
    try:
        with show_validation_error(config, hint_fill=False):
            nlp = train_pipeline(_read_config(config, context.args), output, force)
    except KeyboardInterrupt:
        typer.echo("\nStopped. The same command goes on from the last checkpoint.", err=True)
        raise typer.Exit(130) from None
    if nlp is None:
        typer.echo(f"{output} is already trained from this config and data. --force trains again.")
        return
    typer.echo(f"Wrote {output}.")
    if nlp.meta["license"]:
        typer.echo(f"Licence: {nlp.meta['license']}")
    folder = shlex.quote(str(output))
    if describe_pipeline(nlp).needs_triggers:
        typer.echo(f"It finds no triggers. Next: arglink evaluate {folder} DATA --given triggers")
    else:
        typer.echo(f"Next: arglink extract TEXTS -m {folder} -o found.html")


def calibrate(model: Model, dev: Dev, output: Copy = None, partial: Partial = False) -> None:
    """Fit a pipeline's scores to probabilities on dev data."""
    from ..training import calibration
    from ..training.adjusting import adjust_saved

    _prepare_log()
    folder = adjust_saved(calibration.calibrate, model, dev, output, partial)
    typer.echo(f"Wrote {folder}. Thresholds apply to the calibrated scores.")
    command = ["arglink", "tune", *map(str, (folder, *dev)), *["--partial"] * partial]
    typer.echo(f"Next: {shlex.join(command)}")


def tune(model: Model, dev: Dev, output: Copy = None, partial: Partial = False) -> None:
    """Choose the thresholds of a pipeline's components on dev data."""
    from ..training.adjusting import adjust_saved
    from ..training.thresholds import tune_thresholds

    _prepare_log()
    typer.echo(f"Wrote {adjust_saved(tune_thresholds, model, dev, output, partial)}.")


def _read_config(path: Path, overrides: list[str]) -> Any:
    from spacy import util
    from spacy.cli._util import parse_config_overrides
    from spacy.language import DEFAULT_CONFIG

    try:
        config = util.load_config_from_str(read_text(path), parse_config_overrides(list(overrides)))
    except configparser.Error as error:
        raise ArglinkError(f"{path}: {error}") from None
    for section in ("nlp", "components", "corpora", "training"):
        if section not in config:
            raise ArglinkError(f"{path}: it has no [{section}]. `arglink init` writes a config.")
    # spaCy's defaults fill in what a config written by hand leaves out.
    return DEFAULT_CONFIG.merge(config)


def _prepare_log() -> None:
    """For someone who follows the output in a file."""
    from wasabi import msg

    msg.show_color = msg.show_color and sys.stdout.isatty()
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(line_buffering=True)
