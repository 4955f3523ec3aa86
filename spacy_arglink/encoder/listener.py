"""The layer through which a head reads the shared transformer."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from .handover import get_precision, get_vectors
from .model import LAYER_NAME, precision_of

if TYPE_CHECKING:
    from .component import SharedStep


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
            return step.vectors, step.add_gradients
    return [get_vectors(doc, listener.upstream_name) for doc in docs], _discard


def _discard(gradients: list[Floats2d]) -> list[Doc]:
    return []
