"""A copy of a BERT encoder's layers for prediction, with its matrix products in int8."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .attention import Attend, one_by_one
from .int8 import BoundedLinear, SmoothedLinear

#: Those whose outputs stay above the floor.
ACTIVATIONS, _FLOOR = ("gelu", "gelu_new", "relu"), -0.171


class Int8Layer:
    """`layer`, scaled for states like `sample`, which are those of one window."""

    def __init__(self, layer: Any, sample: Tensor) -> None:
        attention, after = layer.attention.self, layer.attention.output
        self.heads = attention.num_attention_heads
        self.norms = after.LayerNorm, layer.output.LayerNorm
        self.activation = layer.intermediate.intermediate_act_fn

        weight, bias = _joined(attention.query, attention.key, attention.value)
        self.project = SmoothedLinear(weight, bias, sample)
        mixed = self._attend(torch.addmm(bias, sample, weight.T), one_by_one([len(sample)]))
        self.gather = SmoothedLinear(*_joined(after.dense), mixed)
        between = self.norms[0](after.dense(mixed) + sample)
        self.widen = SmoothedLinear(*_joined(layer.intermediate.dense), between)
        self.narrow = BoundedLinear(*_joined(layer.output.dense), _FLOOR)
        #: What `layer` itself makes of the sample.
        self.exact = self.norms[1](layer.output.dense(layer.intermediate(between)) + between)

    def __call__(self, states: Tensor, attend: Attend) -> Tensor:
        mixed = self._attend(self.project(states), attend)
        states = self.norms[0](self.gather(mixed).add_(states))
        return self.norms[1](self.narrow(self.activation(self.widen(states))).add_(states))

    def _attend(self, projected: Tensor, attend: Attend) -> Tensor:
        return attend(*projected.unflatten(-1, (3, self.heads, -1)).unbind(1))


class Int8Layers:
    def __init__(self, layers: Sequence[Any], sample: Tensor) -> None:
        self.layers, exact = [], sample
        for layer in layers:
            self.layers.append(Int8Layer(layer, exact))
            exact = self.layers[-1].exact
        #: How far the sample's outputs move, as a share of their size.
        self.error = float((self(sample, [len(sample)]) - exact).norm() / exact.norm())

    def __call__(self, states: Tensor, lengths: list[int]) -> Tensor:
        """(pieces, width) states of windows that lie end to end."""
        attend = one_by_one(lengths)
        for layer in self.layers:
            states = layer(states, attend)
        return states


def _joined(*linears: Any) -> tuple[Tensor, Tensor]:
    """The weight and bias of these layers side by side, with any adapters' updates."""
    return torch.cat([one.weight for one in linears]), torch.cat([one.bias for one in linears])
