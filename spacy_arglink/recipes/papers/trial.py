"""One model, trained and scored on one task with one seed."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy import util
from spacy.language import Language
from spacy.training import Example
from thinc.api import Config

from ...encoder.model import use_cache
from ...errors import ArglinkError
from ...io.files import read_text, replacing
from ...io.versions import TRIAL_SCORES
from ...pretrained.loader import CONFIG_FILE, load_export
from ...training import run
from .plan import Task, Variant

SCORES_FILE = "scores.json"

_SET_HERE = (
    "system.seed",
    "training.seed",
    "training.max_steps",
    "training.eval_frequency",
    "training.patience",
)


@dataclass(frozen=True)
class Trial:
    variant: Variant
    task: Task
    seed: int
    data: Mapping[str, Path]  # as `corpora.prepare` gives it
    work: Path
    overrides: Mapping[str, Any]

    @property
    def folder(self) -> Path:
        return self.work / "runs" / self.task.name / self.variant.name / f"seed-{self.seed}"

    def __post_init__(self) -> None:
        if fixed := [key for key in self.overrides if key in _SET_HERE]:
            raise ArglinkError(
                f"{fixed[0]} is set for each run and cannot be overridden. Use "
                "training.max_epochs for a shorter run, and vars.seeds for more seeds."
            )

    def stored_scores(self) -> dict[str, Any] | None:
        """Those of a finished run, which must have had this config and data."""
        if not (path := self.folder / SCORES_FILE).exists():
            return None
        stored = json.loads(read_text(path))
        TRIAL_SCORES.check(stored["version"], str(path))
        if stored["recipe"] != self._recipe():
            raise ArglinkError(
                f"{self.folder} holds a run with another config or other data. Delete it to train "
                "afresh, or choose another work folder."
            )
        return stored["scores"]

    def scores(self) -> dict[str, Any]:
        """The scores on each split but train. A finished run is not repeated."""
        if (scores := self.stored_scores()) is None:
            config = self._in_epochs(self.config())
            run.train(config, self.folder)
            config.to_disk(self.folder / CONFIG_FILE)
            scores = self._evaluate(config)
            stored = {"version": TRIAL_SCORES.version, "recipe": self._recipe(), "scores": scores}
            with replacing(self.folder / SCORES_FILE) as scratch:
                scratch.write_text(json.dumps(stored, indent=1), encoding="utf-8")
            (self.folder / run.CHECKPOINT_FILE).unlink()
        return scores

    def config(self, dev: str = "dev") -> Config:
        base = util.load_config(self.variant.config)
        head = next(name for name in base["nlp"]["pipeline"] if not name.startswith("arglink_"))
        paths = {**self.data, "dev": self.data[dev], "cache": self.work / "cache"}
        weighed = [key for key, weight in base["training"]["score_weights"].items() if weight]
        overrides = {
            **{f"paths.{key}": str(path) for key, path in paths.items() if key in base["paths"]},
            **{f"components.{head}.model.{k}": value for k, value in self.variant.model.items()},
            **{f"vars.{key}": value for key, value in self.task.vars.items()},
            **{f"training.score_weights.{key}": 0.0 for key in weighed},
            f"training.score_weights.{self.task.select}": 1.0,
            "system.seed": self.seed,
            **self.overrides,
        }
        return util.load_config(self.variant.config, overrides)

    def _in_epochs(self, config: Config) -> Config:
        """The configs count steps for the papers' corpora. Rescale them to this one."""
        training = config["training"]
        examples = _examples(config, "train", util.get_lang_class(config["nlp"]["lang"])())
        steps = math.ceil(len(examples) / training["batcher"]["size"])
        training["patience"] = training["patience"] // training["eval_frequency"] * steps
        training["eval_frequency"], training["max_steps"] = steps, steps * training["max_epochs"]
        return config

    def _evaluate(self, config: Config) -> dict[str, Any]:
        nlp = load_export(self.folder)
        for _, component in nlp.pipeline:
            for node in component.model.walk() if hasattr(component, "model") else ():
                if node.name == "arglink_encoder":
                    use_cache(node, config["paths"]["cache"])
        splits = [split for split in self.task.corpus.splits if split != "train"]
        return {split: nlp.evaluate(_examples(self.config(split), "dev", nlp)) for split in splits}

    def _recipe(self) -> str:
        config = self.config()
        encoder = config.pop("paths")["encoder"]
        digest = hashlib.sha256(json.dumps([config, encoder], sort_keys=True).encode())
        for path in self.data.values():
            digest.update(path.read_bytes())
        return digest.hexdigest()


def _examples(config: Config, corpus: str, nlp: Language) -> list[Example]:
    (reader,) = util.resolve_dot_names(config.interpolate(), [f"corpora.{corpus}"])
    return list(reader(nlp))
