"""A copy of a BERT encoder's layers for prediction, with its matrix products in int8."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..backend.int8 import ACTIVATIONS, BoundedLinear, SmoothedLinear
from .attention import Attend, one_by_one


class Int8Layer:
    """`layer`, scaled for states like `sample`, which are those of one window.

    The sample goes through the integer products too. Those are exact, so the scales come out
    the same on any number of threads.
    """

    def __init__(self, layer: Any, config: Any, sample: Tensor) -> None:
        attention, after = layer.attention.self, layer.attention.output
        self.heads = config.num_attention_heads
        self.norms = after.LayerNorm, layer.output.LayerNorm
        self.activation = ACTIVATIONS[config.hidden_act]

        together = _joined(attention.query, attention.key, attention.value)
        self.project = SmoothedLinear(*together, sample)
        mixed = self._attend(sample, one_by_one([len(sample)]))
        self.gather = SmoothedLinear(*_joined(after.dense), mixed)
        self.widen = SmoothedLinear(*_joined(layer.intermediate.dense), self._add(mixed, sample))
        self.narrow = BoundedLinear(*_joined(layer.output.dense))

    def __call__(self, states: Tensor, attend: Attend) -> Tensor:
        states = self._add(self._attend(states, attend), states)
        return self.norms[1](self.narrow(self.activation(self.widen(states))).add_(states))

    def _attend(self, states: Tensor, attend: Attend) -> Tensor:
        return attend(*self.project(states).unflatten(-1, (3, self.heads, -1)).unbind(1))

    def _add(self, mixed: Tensor, states: Tensor) -> Tensor:
        return self.norms[0](self.gather(mixed).add_(states))


class Int8Layers:
    """`exact` is what `layers` themselves make of `sample`."""

    def __init__(self, layers: Sequence[Any], config: Any, sample: Tensor, exact: Tensor) -> None:
        self.layers = []
        for layer in layers:
            self.layers.append(Int8Layer(layer, config, sample))
            sample = self.layers[-1](sample, one_by_one([len(sample)]))
        #: How far the sample's outputs move, as a share of their size.
        self.error = float((sample - exact).norm() / exact.norm())

    def __call__(self, states: Tensor, lengths: list[int]) -> Tensor:
        """(pieces, width) states of windows that lie end to end."""
        attend = one_by_one(lengths)
        for layer in self.layers:
            states = layer(states, attend)
        return states


def _joined(*linears: Any) -> tuple[Tensor, Tensor]:
    """The weight and bias of these layers side by side, with any adapters' updates."""
    return torch.cat([one.weight for one in linears]), torch.cat([one.bias for one in linears])
