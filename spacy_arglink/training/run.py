"""spaCy's training loop, made resumable.

`spacy train` accepts the same configs, but starts over after a kill and writes the whole encoder
at every evaluation. So this module drives its loop, `train_while_improving`, from a checkpoint.
"""

from __future__ import annotations

import hashlib
import json
import time
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from spacy import util
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.loop import (
    create_evaluation_callback,
    create_train_batches,
    train_while_improving,
)
from thinc.api import Config, fix_random_seed
from tqdm import tqdm
from wasabi import msg

from ..annotations.groups import read_group
from ..backend.precision import use_bf16
from ..errors import ArglinkError
from ..pipe.head import Head
from ..pipe.weights import WEIGHTS_FILE, find_weights, save_weights
from .checkpoint import TrainingState, load_checkpoint, save_checkpoint
from .stage import init_stage

CHECKPOINT_FILE = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 60
LOG_STEPS = 20
#: Release 0.1.0 lacked these, so unless they are set they are no part of a checkpoint's identity.
_LATER_SETTINGS = (".sentence_context", ".connectives")

EpochBatch = tuple[int, list[Example]]  # with its epoch


def train(config: Config, output: Path) -> None:
    """Train, or go on training, and keep the weights that score best on dev in `output`."""
    nlp = init_stage(config, output / "cache")
    config = nlp.config.interpolate()
    settings = util.registry.resolve(config["training"], schema=ConfigSchemaTraining)
    train_corpus, dev_corpus = util.resolve_dot_names(
        config, [settings["train_corpus"], settings["dev_corpus"]]
    )
    batches = _all_batches(nlp, train_corpus, settings)
    evaluate = create_evaluation_callback(nlp, dev_corpus, settings["score_weights"])
    optimizer, checkpoint = settings["optimizer"], output / CHECKPOINT_FILE
    progress = TrainingState(_recipe(nlp, config, batches))
    if checkpoint.exists():
        progress = load_checkpoint(checkpoint, nlp, optimizer, progress.recipe)
        msg.info(f"Resuming after step {progress.step} of {len(batches)}")
    _announce(config, batches)

    steps = train_while_improving(
        nlp,
        optimizer,
        _remaining(batches, progress, settings),
        _no_evaluation,  # spaCy would count steps from the restart, so we evaluate below
        dropout=settings["dropout"],
        accumulate_gradient=settings["accumulate_gradient"],
        eval_frequency=1,
        patience=0,
        max_steps=0,
        exclude=settings["frozen_components"],
        annotating_components=settings["annotating_components"],
        before_update=settings["before_update"],
    )
    losses: Counter[str] = Counter()
    saved = time.monotonic()
    with tqdm(total=len(batches), initial=progress.step, unit="step", disable=None) as bar:
        for _, info, _ in steps:
            progress.step += 1
            bar.update()
            losses.update({**info["losses"], "steps": 1})
            due = progress.step % settings["eval_frequency"] == 0 or progress.step == len(batches)
            if due:
                with nlp.use_params(optimizer.averages):
                    score, scores = evaluate()
                    if progress.best_score is None or score > progress.best_score:
                        progress.best_step, progress.best_score = progress.step, score
                        save_weights(nlp, output / WEIGHTS_FILE)
                shown = {key: scores.get(key) for key in settings["score_weights"]}
                _log(f"dev after step {progress.step}", {"score": score, **shown})
            if due or time.monotonic() - saved >= CHECKPOINT_SECONDS:
                save_checkpoint(checkpoint, nlp, optimizer, progress)
                saved = time.monotonic()
            if due or progress.step % LOG_STEPS == 0:
                count = losses.pop("steps")
                heading = f"step {progress.step}/{len(batches)}, {info['seconds']} s, losses"
                _log(heading, {name: total / count for name, total in losses.items() if total})
                losses.clear()
    msg.good(f"Best on dev: {progress.best_score:.3f} after step {progress.best_step}")


def _all_batches(nlp: Language, corpus: Any, settings: dict[str, Any]) -> list[EpochBatch]:
    """The whole run's batches, which are the same after a restart."""
    if settings["max_steps"] <= 0 and settings["max_epochs"] <= 0:
        raise ArglinkError("A resumable run needs training.max_steps or training.max_epochs.")
    fix_random_seed(settings["seed"] or 0)
    stream = create_train_batches(nlp, corpus, settings["batcher"], settings["max_epochs"])
    return list(islice(stream, settings["max_steps"] or None))


def _remaining(
    batches: list[EpochBatch], progress: TrainingState, settings: Any
) -> Iterator[EpochBatch]:
    for step in range(progress.step, len(batches)):
        if 0 < settings["patience"] <= step - progress.best_step and progress.best_step:
            return
        # Seeded by the step, so that a resumed run draws the dropout of an unbroken one.
        torch.manual_seed((settings["seed"] or 0) + step)
        yield batches[step]


def _no_evaluation() -> tuple[float, dict[str, float]]:
    return 0.0, {}


def _recipe(nlp: Language, config: Config, batches: list[EpochBatch]) -> str:
    """Identifies what decides the weights. Thresholds and `precision` may change."""
    settings = util.dict_to_dot(config["components"])
    components = {k: v for k, v in settings.items() if not k.endswith(("threshold", ".precision"))}
    for key in [k for k, v in components.items() if k.endswith(_LATER_SETTINGS) and v is None]:
        del components[key]
    digest = hashlib.sha256(json.dumps([components, config["training"]], sort_keys=True).encode())
    labels = [head.learnt for _, head in nlp.pipeline if isinstance(head, Head)]
    digest.update(json.dumps(labels).encode())
    for section in config["initialize"]["components"].values():
        if section.get("init_from"):
            digest.update(find_weights(section["init_from"]).path.read_bytes())
    for gold in {id(eg): eg.reference for _, batch in batches for eg in batch}.values():
        groups = {key: [(s.start, s.end) for s in read_group(gold, key)] for key in gold.spans}
        digest.update(ascii((gold.text, gold.user_data, groups)).encode())
    return digest.hexdigest()


def _announce(config: Config, batches: list[EpochBatch]) -> None:
    words = sum(len(example) for _, batch in batches for example in batch)
    models = [section.get("model", {}) for section in config["components"].values()]
    bf16 = any(use_bf16(model.get("training_precision", "fp32")) for model in models)
    msg.info(f"{len(batches):,} steps over {words:,} words, in {'bf16' if bf16 else 'fp32'}")


def _log(heading: str, figures: dict[str, Any]) -> None:
    shown = [f"{name} {value:.3f}" for name, value in figures.items() if isinstance(value, float)]
    tqdm.write(f"{heading}: {', '.join(shown)}")
