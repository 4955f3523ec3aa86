"""spaCy's training loop, made resumable.

`spacy train` accepts the same configs, but starts over after a kill and writes the whole encoder
at every evaluation. So this module drives its loop, `train_while_improving`, from a checkpoint.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any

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
from wasabi import msg

from ..backend.precision import use_bf16
from ..backend.replicas import Losses, check_processes, plan_rounds, train_replicas
from ..errors import ArglinkError
from ..pipe.weights import WEIGHTS_FILE, save_weights
from .checkpoint import TrainingState, load_checkpoint, save_checkpoint, trainable_tensors
from .corpus import reading_once
from .identity import identify
from .progress import Progress, log
from .stage import check_exportable, init_stage

CHECKPOINT_FILE = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 30

EpochBatch = tuple[int, list[Example]]  # with its epoch


@reading_once()
def train(config: Config, output: Path, processes: int = 1) -> None:
    """Train, or go on training, and keep the weights that score best on dev in `output`."""
    check_processes(processes)
    nlp = init_stage(config, output / "cache")
    check_exportable(nlp)
    run = Run(nlp, output / CHECKPOINT_FILE)
    run.resume("Delete it to train afresh, or choose another output folder.")
    run.fit(keep=lambda: save_weights(nlp, output / WEIGHTS_FILE), processes=processes)


class Run:
    """The training of an initialized pipeline by its own config."""

    def __init__(self, nlp: Language, checkpoint: Path) -> None:
        self.nlp, self.checkpoint = nlp, checkpoint
        self.config = config = nlp.config.interpolate()
        self.settings = util.registry.resolve(config["training"], schema=ConfigSchemaTraining)
        train_corpus, self.dev_corpus = util.resolve_dot_names(
            config, [self.settings["train_corpus"], self.settings["dev_corpus"]]
        )
        self.batches = _all_batches(nlp, train_corpus, self.settings)
        gold = {id(eg): eg.reference for _, batch in self.batches for eg in batch}
        dev = [example.reference for example in self.dev_corpus(nlp)]
        self.state = TrainingState(*identify(nlp, config, list(gold.values()), dev))

    def resume(self, remedy: str) -> None:
        """Load the checkpoint if there is one. `remedy` ends the refusal of another run's."""
        if self.checkpoint.exists():
            optimizer = self.settings["optimizer"]
            self.state = load_checkpoint(self.checkpoint, self.nlp, optimizer, self.state, remedy)
            msg.info(f"Resuming after step {self.state.step} of {len(self.batches)}")

    def fit(self, keep: Callable[[], None], processes: int = 1) -> None:
        """Take the remaining steps. `keep` is called on weights that are the best on dev so far."""
        state, optimizer = self.state, self.settings["optimizer"]
        self._announce()
        saved = monotonic()
        progress = Progress(state.step, len(self.batches), self.settings["eval_frequency"])
        with closing(progress) as p, closing(self._rounds(processes)) as rounds:
            while not self._out_of_patience() and (steps := next(rounds, None)):
                for losses in steps:
                    state.step += 1
                    _check_losses(losses, state.step)
                p.step(*steps)
                if p.evaluation_due:
                    with p.evaluating(), self.nlp.use_params(optimizer.averages):
                        score, _ = self.evaluate(self.nlp, f"dev after step {state.step}")
                        if state.best_score is None or score > state.best_score:
                            state.best_step, state.best_score = state.step, score
                            keep()
                if p.evaluation_due or monotonic() - saved >= CHECKPOINT_SECONDS:
                    save_checkpoint(self.checkpoint, self.nlp, optimizer, state)
                    saved = monotonic()
        msg.good(f"Best on dev: {state.best_score:.3f} after step {state.best_step}")

    def evaluate(self, nlp: Language, heading: str) -> tuple[float, dict[str, Any]]:
        """The weighted score on dev, and the scores that the config names."""
        weights = self.settings["score_weights"]
        score, scores = create_evaluation_callback(nlp, self.dev_corpus, weights)()
        shown = {key: scores[key] for key in weights if key in scores}
        log(heading, {"score": float(score), **shown})
        return score, shown

    def _out_of_patience(self) -> bool:
        best = self.state.best_step
        return bool(best) and 0 < self.settings["patience"] <= self.state.step - best

    def _rounds(self, processes: int) -> Generator[list[Losses], None, None]:
        """The losses of the steps from each state that can be saved to the next."""
        remaining = range(self.state.step, len(self.batches))
        if processes == 1:
            yield from ([losses] for losses in self._steps(remaining))
        else:
            rounds = plan_rounds(remaining, processes, self.settings["eval_frequency"])
            yield from train_replicas(self._steps, trainable_tensors(self.nlp), rounds, processes)

    def _steps(self, numbers: Sequence[int]) -> Iterator[Losses]:
        """Update the weights, and give each step's losses."""
        settings = self.settings
        steps = train_while_improving(
            self.nlp,
            settings["optimizer"],
            self._batches_of(numbers, self.state.step),
            lambda: (0.0, {}),  # spaCy would count steps from the restart, so `fit` evaluates
            dropout=settings["dropout"],
            accumulate_gradient=settings["accumulate_gradient"],
            eval_frequency=1,
            patience=0,
            max_steps=0,
            exclude=settings["frozen_components"],
            annotating_components=settings["annotating_components"],
            before_update=settings["before_update"],
        )
        return (info["losses"] for _, info, _ in steps)

    def _batches_of(self, numbers: Sequence[int], scheduled: int) -> Iterator[EpochBatch]:
        """`scheduled` is the step that the learning rate stands at."""
        for step in numbers:
            for _ in range(scheduled, step):  # those of other processes
                self.settings["optimizer"].step_schedules()
            scheduled = step + 1
            # Seeded by the step, so that a resumed run draws the dropout of an unbroken one.
            fix_random_seed((self.settings["seed"] or 0) + step)
            yield self.batches[step]

    def _announce(self) -> None:
        words = sum(len(example) for _, batch in self.batches for example in batch)
        models = [section.get("model", {}) for section in self.config["components"].values()]
        bf16 = any(use_bf16(model.get("training_precision", "fp32")) for model in models)
        msg.info(
            f"{len(self.batches):,} steps over {words:,} words, in {'bf16' if bf16 else 'fp32'}"
        )


def _all_batches(nlp: Language, corpus: Any, settings: dict[str, Any]) -> list[EpochBatch]:
    """The whole run's batches, which are the same after a restart."""
    if settings["max_steps"] <= 0 and settings["max_epochs"] <= 0:
        raise ArglinkError("A resumable run needs training.max_steps or training.max_epochs.")
    if settings["eval_frequency"] <= 0:
        raise ArglinkError("training.eval_frequency must be 1 or more.")
    fix_random_seed(settings["seed"] or 0)
    stream = create_train_batches(nlp, corpus, settings["batcher"], settings["max_epochs"])
    return list(islice(stream, settings["max_steps"] or None))


def _check_losses(losses: Losses, step: int) -> None:
    for name, loss in losses.items():
        if math.isnan(loss):
            raise ArglinkError(
                f"The loss of {name!r} is not a number at step {step}. Train afresh with a lower "
                "training.optimizer.learn_rate."
            )
