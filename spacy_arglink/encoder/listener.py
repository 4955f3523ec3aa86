"""The layer through which a head reads the shared transformer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model, Optimizer
from thinc.types import Floats2d

from ..backend.shim import apply_gradients
from .handover import get_precision, get_vectors
from .model import LAYER_NAME, precision_of


class SharedStep:
    """One training batch through the encoder, which waits for its listeners' gradients.

    The stock component leaves the backward pass to its last listener, and so learns nothing
    when that one is frozen. Here it runs when all have answered, or else when the step ends.
    """

    def __init__(self, model: Model, docs: list[Doc], listeners: int) -> None:
        self.model = model
        self.docs = docs
        self.vectors, self._backprop = model.begin_update(docs)
        self.gradients: list[Floats2d] | None = None
        #: Those of a loss on the vectors themselves, which join the first listener's.
        self.own_gradients: list[Floats2d] | None = None
        self.waiting = listeners
        self.optimizer: Optimizer | None = None
        self.finished = False

    def is_for(self, docs: list[Doc]) -> bool:
        return list(map(id, docs)) == list(map(id, self.docs))

    def add_gradients(self, gradients: list[Floats2d]) -> list[Doc]:
        if (earlier := self.gradients or self.own_gradients) is not None:
            gradients = [a + b for a, b in zip(earlier, gradients, strict=True)]
        self.gradients = gradients
        self.waiting -= 1
        if not self.waiting:
            self.finish()
        return []

    def finish(self) -> None:
        if self.finished:
            return
        gradients = self.gradients or self.own_gradients or []
        if any(part.any() for part in gradients):
            self._backprop(gradients)
        self.finished, self._backprop = True, _spent
        if self.optimizer is not None:
            apply_gradients(self.model, self.optimizer)


def _spent(_: Any) -> None:
    """Takes the place of a used callback, so that its activations are freed."""


class Listener(Model):
    """Unlike the stock listener, it raises an error where that one returns zeros."""

    def __init__(self, upstream: str) -> None:
        super().__init__("arglink_listener", _forward, dims={"nO": None})
        self.upstream_name = upstream
        self.step: SharedStep | None = None


def create_listener(upstream: str = "arglink_transformer") -> Model[list[Doc], list[Floats2d]]:
    """`spacy_arglink.Listener.v1`."""
    return Listener(upstream)


def made_in_int8(layer: Model, docs: list[Doc]) -> bool:
    """Whether an embedding layer is ours, and predicts in int8 or listens to one that did."""
    if isinstance(layer, Listener):
        return all(get_precision(doc, layer.upstream_name) == "int8" for doc in docs)
    return layer.name == LAYER_NAME and precision_of(layer) == "int8"


def _forward(
    listener: Listener, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], Any]]:
    if is_train:
        step, listener.step = listener.step, None
        if step is not None and step.is_for(docs):
            return step.vectors, _discard if step.finished else step.add_gradients
    return [get_vectors(doc, listener.upstream_name) for doc in docs], _discard


def _discard(gradients: list[Floats2d]) -> list[Doc]:
    return []
