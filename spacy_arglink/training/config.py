"""The training config that `arglink init` writes."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy import util
from spacy.language import Language
from thinc.api import Config

from ..evaluation.gold import GIVEN
from ..pipe.task import Section, Setup
from ..pretrained import SIZES
from ..pretrained.loader import CLEANER, CONFIG_FILE, TRANSFORMER
from ..text.tokenizer import tokenizer_config

CNN = "cnn"
EVALUATIONS = 4
#: Small corpora get smaller batches and more epochs, since a model needs this many updates.
LEAST_STEPS = 300
#: Training scores a sample of dev of about this many words, which bounds the time for that.
DEV_WORDS = 15_000
#: Single sentences also train in passages of up to this many, so that paragraphs are familiar.
JOINED_SENTENCES = 5

_CNN_LAYER = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 96,
    "depth": 4,
    "embed_size": 5000,
    "window_size": 1,
    "maxout_pieces": 3,
    "subword_features": True,
    "pretrained_vectors": None,
}


@dataclass(frozen=True)
class Recipe:
    train: Sequence[Path]
    #: For each training file, whether its documents are single sentences.
    single_sentences: Sequence[bool]
    dev: Sequence[Path]
    #: For each dev file, the number of documents to score during training; 0 for all.
    dev_limits: Sequence[int]
    ontology: Path
    words: int
    #: For each head to train, in the order of the pipeline.
    setups: Mapping[str, Setup]
    lang: str
    encoder: str
    from_shipped: bool
    size: str
    partial: bool
    epochs: int | None

    @property
    def batch_words(self) -> int:
        return min(max(self.words // 16, 100), 400)

    @property
    def steps(self) -> int:
        epochs = self.epochs or (12 if self.encoder == CNN else 6)
        # A batch ends before the document that would not fit, so it is about 4/5 full.
        steps = epochs * self.words / (0.8 * self.batch_words)
        steps = steps if self.epochs else max(steps, LEAST_STEPS)
        return math.ceil(steps / EVALUATIONS) * EVALUATIONS

    @property
    def has_ontology(self) -> bool:
        return any("${paths.ontology}" in s.initialize.values() for s in self.setups.values())

    def config(self) -> Config:
        components = self._components()
        sections = {
            "paths": self._paths(),
            "nlp": {"lang": self.lang, "pipeline": list(components), "batch_size": 32}
            | tokenizer_config(self.lang),
            "components": components,
            "corpora": self._corpora(),
            "training": self._training(),
            "initialize": {"components": self._initialize(components)},
        }
        config = Config().from_str(Config(sections).to_str(interpolate=False), interpolate=False)
        filled = util.load_model_from_config(config, auto_fill=True).config
        # spaCy has shared out the weights anew, over every score that the factories name.
        filled["training"]["score_weights"] = sections["training"]["score_weights"]
        callback = {"@callbacks": "spacy_arglink.InterpolateOptimizer.v1"}
        filled["nlp"]["after_pipeline_creation"] = callback
        return filled

    def _paths(self) -> Section:
        paths: Section = {**_named("train", self.train), **_named("dev", self.dev or [None])}
        if self.has_ontology:
            paths["ontology"] = self.ontology
        if self.encoder != CNN:
            paths |= {"encoder": self.encoder, "cache": None}
        return {key: path and str(path) for key, path in paths.items()}

    def _components(self) -> Section:
        shipped = util.load_config(SIZES[self.size] / CONFIG_FILE)["components"]
        heads = {name: shipped.get(name) or _listening(name) for name in self.setups}
        for name, setup in self.setups.items():
            heads[name] |= setup.settings
            heads[name]["model"] |= setup.model
        if self.encoder == CNN:
            # A CNN for each head, since a shared one would overwrite a host's `doc.tensor`.
            for head in heads.values():
                narrow = {"width": 96} if "width" in head["model"] else {}
                head["model"] |= {"tok2vec": dict(_CNN_LAYER), **narrow}
            return heads
        transformer = shipped[TRANSFORMER]
        transformer["model"]["name"] = "${paths.encoder}"
        if not self.from_shipped:
            transformer["model"] |= {"layers": None, "frozen_layers": -4, "window": 256}
            transformer["model"]["sentence_masks"] = any(
                s.sentence_masks for s in self.setups.values()
            )
        return {TRANSFORMER: transformer, **heads, CLEANER: shipped[CLEANER]}

    def _corpora(self) -> Section:
        def corpus(name: str, **settings: Any) -> Section:
            reader = {"@readers": "spacy_arglink.Corpus.v1", "path": f"${{paths.{name}}}"}
            return {**reader, "triggers_partial": self.partial, **settings}

        train = {}
        for name, single in _named("train", self.single_sentences).items():
            train[name] = corpus(name, max_words=200)
            if single:  # given nothing, they are split by rule, as raw text will be
                joined = {"join": JOINED_SENTENCES, "given": "nothing"}
                train[f"{name}_joined"] = corpus(name, max_words=200, **joined)
        dev = {}
        limits = self.dev_limits or [0]
        for name, limit in zip(_named("dev", limits), limits, strict=True):
            for given in reversed(GIVEN):
                if any(given in setup.dev_given for setup in self.setups.values()):
                    dev[f"{name}_{given}"] = corpus(name, given=given, limit=limit)
        mix = {"@readers": "spacy_arglink.Mix.v1"}
        return {"train": {**mix, "*": train}, "dev": {**mix, "*": dev}}

    def _training(self) -> Section:
        rate = 0.002 if self.encoder == CNN else 0.0004 if self.from_shipped else 0.0007
        return {
            "dropout": 0.1,
            "max_epochs": 0,
            "max_steps": self.steps,
            "eval_frequency": self.steps // EVALUATIONS,
            "patience": 0,
            "logger": {"@loggers": "spacy.ConsoleLogger.v3", "progress_bar": "eval"},
            "batcher": {
                "@batchers": "spacy.batch_by_words.v1",
                "size": self.batch_words,
                "tolerance": 0.2,
                "discard_oversize": False,
            },
            "optimizer": {
                "@optimizers": "Adam.v1",
                "beta2": 0.98,
                "use_averages": False,
                "learn_rate": {
                    "@schedules": "warmup_linear.v1",
                    "initial_rate": rate,
                    "warmup_steps": min(self.steps // 10 + 1, 60),
                    "total_steps": "${training.max_steps}",
                },
            },
            "score_weights": self._score_weights(),
        }

    def _score_weights(self) -> Section:
        weights = {k: w for setup in self.setups.values() for k, w in setup.score_weights.items()}
        total = sum(filter(None, weights.values()))
        return {key: weight and round(weight / total, 2) for key, weight in weights.items()}

    def _initialize(self, components: Section) -> Section:
        settings = {name: setup.initialize for name, setup in self.setups.items()}
        if TRANSFORMER in components:
            settings = {TRANSFORMER: {"cache": "${paths.cache}"}, **settings}
        shipped = util.load_config(SIZES[self.size] / CONFIG_FILE)["components"]
        start: Section = {"from_shipped": self.from_shipped}
        if self.size != "base":
            start = {"init_from": self.size}
        return {
            name: {**section, **start} if name in shipped else section
            for name, section in settings.items()
        }


def _listening(factory: str) -> Section:
    """The section of a head that the shipped pipeline lacks, on the shared transformer."""
    model = deepcopy((Language.get_factory_meta(factory).default_config or {})["model"])
    listener = {"@architectures": "spacy_arglink.Listener.v1"}
    return {"factory": factory, "model": {**model, "tok2vec": listener}}


def _named(stem: str, values: Sequence[Any]) -> Section:
    return {f"{stem}_{n}" if n > 1 else stem: value for n, value in enumerate(values, 1)}
