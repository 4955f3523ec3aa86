"""From a finished run to the compact form that the package ships, and to a spaCy pipeline."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy import util
from spacy.language import Language
from thinc.api import Config
from wasabi import msg

from ..encoder.loading import VARIABLES
from ..errors import ArglinkError
from ..evaluation.gold import read_gold
from ..io.files import replacing
from ..pipe.task import all_tasks
from ..pipe.weights import (
    WEIGHTS_FILE,
    Weights,
    average_weights,
    find_weights,
    join_weights,
    named_weights,
)
from ..pretrained.loader import CLEANER, CONFIG_FILE, load_export
from .calibration import calibrate


def export(
    config: Config, run: Path, output: Path, pipeline: Path | None, dev: Sequence[Path] = ()
) -> None:
    """The components' settings come from `config`, so thresholds can change after training.

    The scores of the heads that were not frozen are calibrated on the gold in `dev`.
    """
    if not (run / WEIGHTS_FILE).is_file():
        raise ArglinkError(f"{run / WEIGHTS_FILE} does not exist. Train first.")
    filled = util.load_model_from_config(config, auto_fill=True).config.interpolate()
    # Without the sections on training, which hold local paths.
    public = Config({section: filled[section] for section in ("nlp", "components")})
    _check_shippable(public, output)
    nlp = load_export(run, public)  # before anything is overwritten, this proves that it loads
    if dev:
        gold = [doc for path in dev for doc in read_gold(path, nlp)]
        calibrate(nlp, gold, exclude=filled["training"]["frozen_components"])
    with replacing(output / CONFIG_FILE) as settings:
        Weights(run / WEIGHTS_FILE).copy_to(output / WEIGHTS_FILE, nlp)
        public.to_disk(settings)
    _announce(output)
    if pipeline is not None:
        _save_pipeline(nlp, pipeline)


def assemble(
    output: Path,
    exports: list[Path],
    pipeline: Path | None = None,
    disable: list[str] | None = None,
) -> None:
    """Join the heads of EXPORTS, which were trained on one frozen encoder, in OUTPUT.

    A head replaces one of the same name in an earlier export.
    A component that --disable names, or that an export disables, runs only once it is enabled.
    """
    sources = [find_weights(str(folder)) for folder in exports]
    configs = [util.load_config(source.path.with_name(CONFIG_FILE)) for source in sources]
    positions = {task.name: task.position for task in all_tasks()} | {CLEANER: math.inf}
    sections: dict[str, Any] = {}
    for config in configs:
        for name, section in config["components"].items():
            if name not in sections or section["factory"] in positions:
                sections[name] = section
    names = sorted(sections, key=lambda name: positions.get(sections[name]["factory"], 0))
    disabled = {name for config in configs for name in config["nlp"].get("disabled", ())}
    disabled.update(disable or ())
    if unknown := sorted(disabled.difference(names)):
        raise ArglinkError(f"Cannot disable {unknown[0]!r}: the exports have {', '.join(names)}.")
    joined = Config(
        {
            "nlp": {**configs[0]["nlp"], "pipeline": names, "disabled": sorted(disabled)},
            "components": {name: sections[name] for name in names},
        }
    )
    _check_shippable(joined, output)
    with replacing(output / CONFIG_FILE) as settings:
        join_weights(sources, output / WEIGHTS_FILE)
        joined.to_disk(settings)
    _announce(output)
    if pipeline is not None:
        _save_pipeline(load_export(output), pipeline)


def average(output: Path, runs: list[str]) -> None:
    """Write the mean of the weights in RUNS to OUTPUT, which `export` takes as a run.

    Each is a run, an export or a name such as base, and the later ones went on from the first.
    """
    average_weights([find_weights(run) for run in runs], output / WEIGHTS_FILE)
    _announce(output)


def _check_shippable(config: Config, output: Path) -> None:
    packaged = [folder.resolve() for folder in named_weights().values()]
    for section in config["components"].values():
        name = section.get("model", {}).get("name")
        if name and output.resolve() in packaged and Path(name).is_dir():
            raise ArglinkError(
                f"The package cannot ship a config that names the local folder {name}. Export "
                f"elsewhere, or give the public name and set its variable to the folder: "
                f"{' or '.join(VARIABLES.values())}."
            )


def _announce(output: Path) -> None:
    size = (output / WEIGHTS_FILE).stat().st_size / 1e6
    msg.good(f"Exported {size:.1f} MB of weights to {output}")


def _save_pipeline(nlp: Language, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(folder)
    msg.good(f"Saved a self-contained pipeline to {folder}")
