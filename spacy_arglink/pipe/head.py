"""The base of every head: prepare items, run the network, then score or decode."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, ClassVar

import srsly
import torch
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..annotations.coverage import get_gold_fields, set_gold_fields
from ..annotations.extensions import claim_extension
from ..annotations.token_cache import text_of
from ..backend.host import LOADING, one_thread_if_forked
from ..backend.shim import apply_gradients, set_dropout
from ..encoder.model import get_encoder, is_private, make_trainable
from ..errors import ArglinkError
from ..io.damage import damaged, reading
from ..text.sentences import ensure_sentences
from ..text.words import Words, describe
from .calibration import Predict
from .model import HeadInput, build_network, get_network, input_width
from .saved import BORROWED, check_trainable, read_model, unsaved
from .task import Task
from .weights import CALIBRATION, StartingPoint, find_start, find_weights

Scorer = Callable[..., dict[str, Any]]

#: The key in a gold Doc's `user_data` of the only heads that learn from it and are scored on it.
FOR_HEADS = "spacy_arglink.heads"


class Head(TrainablePipe):
    """`cfg` holds only what was learnt, since loading overwrites it. Settings are attributes."""

    task: ClassVar[Task]
    #: Multiplies the loss, and so this head's pull on a shared encoder.
    loss_weight = 1.0

    def __init__(self, vocab: Vocab, model: Model, name: str, *, scorer: Scorer | None) -> None:
        claim_extension(self.task.layer, name)
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {}

    def prepare(self, words: Words, offset: int) -> list[Any]:
        """The network's items for a Doc whose first word is row `offset` of the vectors."""
        raise NotImplementedError

    def prepare_gold(self, words: Words, offset: int, reference: Doc) -> list[tuple[Any, Any]]:
        """Items to train on, each with its target, for a reference that `has_gold`."""
        raise NotImplementedError

    def decode(self, words: Words, items: list[Any], results: list[Any]) -> Any:
        raise NotImplementedError

    def annotate(self, doc: Doc, prediction: Any) -> None:
        raise NotImplementedError

    def loss(self, results: list[Any], targets: list[Any]) -> torch.Tensor:
        raise NotImplementedError

    @staticmethod
    def label_rows(learnt: dict[str, Any]) -> dict[str, Sequence[str]]:
        """The network's parameters that have a row for each label, with those labels."""
        return {}

    def is_meant(self, reference: Doc) -> bool:
        """False for the gold of a corpus whose `heads` leave this one out."""
        return self.name in reference.user_data.get(FOR_HEADS, (self.name,))

    def learns_from(self, reference: Doc) -> bool:
        return self.is_meant(reference) and self.has_gold(reference)

    def references(self, get_examples: Callable[[], Iterable[Example]]) -> Iterator[Doc]:
        return filter(self.is_meant, (example.reference for example in get_examples()))

    def has_gold(self, reference: Doc) -> bool:
        return self.task.is_annotated(reference)

    @property
    def input_keys(self) -> dict[str, str]:
        """For the usual key of each span group that can be given, the key that this head reads."""
        return {}

    def scoring_settings(self, gold: list[Doc], given: str) -> dict[str, Any]:
        """The attributes to change while the head is scored on this gold."""
        return {}

    def fit_calibration(self, gold: list[Doc], predict: Predict) -> dict[str, Any] | None:
        """What to keep under `CALIBRATION`. It is empty if the fit fails, and None for no fit."""
        return None

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        meant = (eg for eg in examples if self.is_meant(eg.reference))
        annotated = [eg for eg in meant if self.task.is_annotated(eg.reference)]
        return super().score(annotated, **options)

    @property
    def learnt(self) -> dict[str, Any]:
        """The labels and tables that belong to the weights; empty if there are none yet."""
        with LOADING:
            if get_network(self.model) is None:
                if load := self.model.attrs.get(BORROWED):
                    load(self)
                elif is_private(self.model.get_ref("tok2vec")):
                    find_weights().load_head(self, self.task.name)
        return self.cfg

    @one_thread_if_forked()
    def predict(self, docs: Iterable[Doc]) -> list[Any]:
        self._require_weights()
        words = [Words(doc) for doc in docs]
        prepared = self._prepare_all(words, lambda i, offset: self.prepare(words[i], offset))
        items = [item for group in prepared for item in group]
        results = iter(self.model.predict(_head_input(words, prepared, items)))
        return [
            self.decode(doc_words, group, list(islice(results, len(group))))
            for doc_words, group in zip(words, prepared, strict=True)
        ]

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Any]) -> None:
        claim_extension(self.task.layer, self.name)
        written = {self.task.gold, *self.task.other_gold}
        for doc, prediction in zip(docs, predictions, strict=True):
            ensure_sentences(doc)
            if written & (declared := get_gold_fields(doc)).keys():  # it held for the old values
                set_gold_fields(doc, {k: v for k, v in declared.items() if k not in written})
            self.annotate(doc, prediction)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        check_trainable(self.model, self.name)
        self._require_weights()
        batch = list(examples)
        validate_examples(batch, f"{type(self).__name__}.update")
        for example in batch:
            if text_of(example.predicted) != text_of(example.reference):
                raise ArglinkError(f"The gold for {describe(example.predicted)} has another text.")
        words = [Words(example.predicted) for example in batch]

        def prepare(i: int, offset: int) -> list[Any]:
            gold = batch[i].reference
            return self.prepare_gold(words[i], offset, gold) if self.learns_from(gold) else []

        prepared = self._prepare_all(words, prepare)
        items = [item for group in prepared for item, _ in group]
        targets = [target for group in prepared for _, target in group]
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if is_private(tok2vec := self.model.get_ref("tok2vec")):
            if not items:  # unlike a shared encoder, a private one needs no empty gradient
                return losses
            make_trainable(tok2vec)
        set_dropout(self.model, drop)
        if items:  # the calibration was fitted to the old weights
            self.cfg.pop(CALIBRATION, None)
        results, backprop = self.model.begin_update(_head_input(words, prepared, items))
        loss = self.loss_weight * self.loss(results, targets) if items else None
        backprop(loss)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += 0.0 if loss is None else loss.item()
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        apply_gradients(self.model, sgd)

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        self._complete()
        return super().to_bytes(exclude=unsaved(self.model, exclude))

    def from_bytes(self, data: bytes, *, exclude: Sequence[str] = ()) -> Head:
        super().from_bytes(data, exclude=unsaved(self.model, exclude))
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        self._complete()
        super().to_disk(path, exclude=unsaved(self.model, exclude))

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> Head:
        folder, exclude = Path(path), unsaved(self.model, exclude)
        super().from_disk(folder, exclude=[*exclude, "cfg", "model"])
        if "model" not in exclude:
            read_model(self.model, folder)
        if "cfg" not in exclude:
            with reading(folder / "cfg"):
                self.cfg.update(srsly.read_json(folder / "cfg"))
                self.check_learnt(folder / "cfg")
        return self

    def check_learnt(self, source: Path) -> None:
        """Refuse tables that do not belong to the weights."""
        if (network := get_network(self.model)) is None:
            return
        json.dumps(self.cfg, allow_nan=False)
        parameters = dict(network.named_parameters())
        for key, labels in self.label_rows(self.cfg).items():
            if key in parameters and labels and len(labels) != len(parameters[key]):
                raise damaged(source, f"its labels do not fit the weights of {self.name!r}")

    def starting_point(
        self, init_from: str | None, from_shipped: bool = False
    ) -> StartingPoint | None:
        """`init_from` names weights or an export's folder. `from_shipped` stands for "base"."""
        return find_start(init_from, from_shipped, self.name, self.task.name)

    def build(self, learnt: dict[str, Any], start: StartingPoint | None, **spec: Any) -> None:
        """Make the network, with random weights or those of `start`. `spec` gets `n_in` added."""
        check_trainable(self.model, self.name)
        width = input_width(self.model, [Doc(self.vocab, words=["A", "sample"])])
        build_network(self.model, n_in=width, **spec)
        self.cfg = learnt
        if start:
            start.weights.start_head(self, start.name)

    def _complete(self) -> None:
        """Load what is still lazy, so that a saved pipeline needs nothing else."""
        if self.learnt and is_private(tok2vec := self.model.get_ref("tok2vec")):
            get_encoder(tok2vec)

    def _require_weights(self) -> None:
        if not self.learnt:
            raise ArglinkError(
                f"{self.name!r} has no weights. Train it (nlp.initialize comes first), or use the "
                "shipped ones: spacy_arglink.add_pipes(nlp), or add_pipe without a `model` setting."
            )

    @staticmethod
    def _prepare_all(words: list[Words], prepare: Callable[[int, int], list[Any]]) -> list[list]:
        prepared, offset = [], 0
        for i, doc_words in enumerate(words):
            prepared.append(prepare(i, offset))
            offset += len(doc_words) if prepared[-1] else 0
        return prepared


def check_threshold(value: float, setting: str) -> float:
    if not 0 <= value <= 1:
        raise ArglinkError(f"`{setting}` is a probability, from 0 to 1, not {value}.")
    return value


def _head_input(words: list[Words], prepared: list[list], items: list[Any]) -> HeadInput:
    """Only Docs with items pass their vectors on."""
    rows = [w.tokens if group else w.tokens[:0] for w, group in zip(words, prepared, strict=True)]
    return HeadInput([w.doc for w in words], rows, items)
