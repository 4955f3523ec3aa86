"""The steps that `project.yml` runs: `python -m spacy_arglink.training STEP`."""

import gc
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy import util
from spacy.cli._util import parse_config_overrides, show_validation_error

from ..errors import ArglinkError
from ..pipe.task import all_tasks
from ..recipes import assets
from ..recipes.packaging import package
from ..recipes.prepare import convert, convert_facts, convert_news
from ..recipes.tiny import make_tiny_encoder
from ..training import run
from ..training.distillation import label
from ..training.export import assemble, average, export
from .gpu import GpuId
from .train import OVERRIDES

Gold = Annotated[list[str] | None, typer.Option(help="Files in place of the corpora, for a trial.")]

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, no_args_is_help=True)
app.command("convert")(convert)
app.command("convert-news")(convert_news)
app.command("convert-facts")(convert_facts)
app.command("label")(label)
app.command("assemble")(assemble)
app.command("average")(average)
app.command("package")(package)
app.command("tiny-encoder")(make_tiny_encoder)


@app.callback()
def collect_seldom() -> None:
    """The steps that project.yml runs."""
    # They hold whole corpora, which Python's collector would go through again and again.
    gc.set_threshold(100_000)


@app.command("fetch")
def fetch_step(
    folder: Path,
    rams_url: Annotated[str, typer.Argument(help="Another address for RAMS.")] = "",
    gum_url: Annotated[str, typer.Argument(help="Another address for GUM.")] = "",
    local: Annotated[str, typer.Option(help="Holds NAME/ or archives/NAME.tar.gz.")] = "",
    only: Annotated[str, typer.Option(help="Corpora, separated by commas.")] = "",
) -> None:
    """Download RAMS and GUM, or the corpora in ONLY, into FOLDER, or copy them from LOCAL."""
    given = {"rams": rams_url, "gum": gum_url}
    urls = {name: given.get(name) or assets.ASSETS[name].url for name in assets.select(only)}
    assets.fetch(folder, Path(local) if local else None, urls)


@app.command("train", context_settings=OVERRIDES)
def train_step(
    context: typer.Context,
    config: Path,
    output: Path,
    gpu_id: GpuId = -1,
    processes: Annotated[int, typer.Option(help="Share the steps among this many.")] = 1,
    gold: Gold = None,
) -> None:
    """Train CONFIG, or resume the run in OUTPUT. It takes overrides as `spacy train` does."""
    with show_validation_error(config, hint_fill=False):
        run.train(_with_gold(_load(config, context), gold), output, processes)


@app.command("export", context_settings=OVERRIDES)
def export_step(
    context: typer.Context,
    config: Path,
    trained: Path,
    output: Path,
    pipeline: Path | None = None,
    dev: Annotated[list[Path] | None, typer.Option(help="Gold to calibrate the scores on.")] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Export the best weights of the run in TRAINED to OUTPUT, and a whole pipeline if asked."""
    with show_validation_error(config, hint_fill=False):
        export(_load(config, context), trained, output, pipeline, dev or ())


@app.command("fit-heads", context_settings=OVERRIDES)
def fit_heads_step(
    context: typer.Context,
    configs: Path,
    output: Path,
    dev: Annotated[list[Path], typer.Option(help="Gold to calibrate the scores on.")],
    gold: Gold = None,
    gpu_id: GpuId = -1,
) -> None:
    """Train or resume each NAME.cfg in CONFIGS, in pipeline order, and export it to OUTPUT/NAME.

    OUTPUT/all joins paths.init_from and the heads so far, and the next head starts from it.
    So NAME.stage2.cfg can go on from NAME.cfg. CONFIGS may be one such file.
    """
    positions = {task.name: task.position for task in all_tasks()}
    found = [configs] if configs.is_file() else configs.glob("*.cfg")
    paths = sorted(found, key=lambda p: (positions.get(p.name.split(".")[0], 0), p))
    if not paths:
        raise ArglinkError(f"{configs} is no folder with .cfg files.")
    earlier: dict[str, str] = {}
    for path in paths:
        with show_validation_error(path, hint_fill=False):
            config = _with_gold(_load_head(path, context), gold)
            trained = output / f"{path.stem}-run"
            config["paths"] |= earlier
            run.train(config, trained)
            export(config, trained, output / path.stem, None, dev)
        assemble(output / "all", [Path(config["paths"]["init_from"]), output / path.stem])
        earlier = {"init_from": str(output / "all")}


def _with_gold(config: Any, gold: list[str] | None) -> Any:
    if gold:
        for mix in config["corpora"].values():
            mix["*"] = {
                f"file{i}": {"@readers": "spacy_arglink.Corpus.v1", "path": file}
                for i, file in enumerate(gold)
            }
    return config


def _load_head(path: Path, context: typer.Context) -> Any:
    """Without the overrides for components that only the other heads' configs have."""
    own = tuple(f"components.{name}." for name in util.load_config(path)["components"])
    overrides = {
        key: value
        for key, value in parse_config_overrides(list(context.args)).items()
        if key.startswith(own) or not key.startswith("components.")
    }
    return util.load_config(path, overrides=overrides)


def _load(path: Path, context: typer.Context) -> Any:
    # A copy, since parsing empties the list.
    return util.load_config(path, overrides=parse_config_overrides(list(context.args)))
