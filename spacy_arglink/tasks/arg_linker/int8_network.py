"""A copy of the linker's network for prediction, with the products over words in int8.

Rounding to 8 bits magnifies a difference in the last digit, and a product in fp32 can have one
from batch to batch. So whatever leads up to an int8 layer is in int8 too, or else in float64.
"""

from __future__ import annotations

import copy
from typing import Any

from torch import Tensor, nn

from ...backend.int8 import ACTIVATIONS, BoundedLinear, Int8Linear
from ...encoder.attention import Attend, one_by_one
from ...pipe.network import InBlocks


def int8_copy(network: Any) -> Any:
    """`network` is a `LinkerNetwork` with context layers and a `width` of its own."""
    network = copy.deepcopy(network).eval()
    context = network.context
    # In blocks before the conversion: a long document's vectors would take much memory in float64.
    network.project = InBlocks(_InFloat64(network.project))
    network.trigger_encoder = _InFloat64(network.trigger_encoder)
    context.types = _InFloat64(context.types)
    context.agreement = _Linear(context.agreement)
    context.words = _Stack(context.words)
    return network


class _InFloat64(nn.Module):
    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module.double()

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.module(*(x.double() if x.is_floating_point() else x for x in inputs)).float()


class _Linear(nn.Module):
    """It overwrites its inputs."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.product = Int8Linear(linear.weight, linear.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.product(inputs.flatten(0, -2)).unflatten(0, inputs.shape[:-1])


class _Stack(nn.Module):
    """A `TransformerStack` that normalizes first. It does no work on padding."""

    def __init__(self, stack: Any) -> None:
        super().__init__()
        self.layers, self.norm = [_Layer(layer) for layer in stack.layers], stack.norm

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        places = mask.flatten().nonzero()[:, 0]
        words = states.flatten(0, 1).index_select(0, places)
        attend = one_by_one(mask.sum(1).tolist())
        for layer in self.layers:
            words = layer(words, attend)
        return states.flatten(0, 1).index_copy_(0, places, self.norm(words)).view_as(states)


class _Layer:
    def __init__(self, layer: Any) -> None:
        attention = layer.self_attn
        self.heads, self.norms = attention.num_heads, (layer.norm1, layer.norm2)
        self.activation = ACTIVATIONS[layer.activation.__name__]
        self.project = Int8Linear(attention.in_proj_weight, attention.in_proj_bias)
        self.gather = Int8Linear(attention.out_proj.weight, attention.out_proj.bias)
        self.widen = Int8Linear(layer.linear1.weight, layer.linear1.bias)
        self.narrow = BoundedLinear(layer.linear2.weight, layer.linear2.bias)

    def __call__(self, states: Tensor, attend: Attend) -> Tensor:
        parts = self.project(self.norms[0](states)).unflatten(-1, (3, self.heads, -1))
        states = self.gather(attend(*parts.unbind(1))).add_(states)
        return self.narrow(self.activation(self.widen(self.norms[1](states)))).add_(states)
