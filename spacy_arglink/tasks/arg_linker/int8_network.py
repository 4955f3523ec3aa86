"""A copy of the linker's network for prediction, with the products over words in int8.

Rounding to 8 bits magnifies a difference in the last digit, and a product in fp32 can have one
from batch to batch. So whatever leads up to an int8 layer is in int8 too, or else in float64.
"""

from __future__ import annotations

import copy
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from ...backend.int8 import ACTIVATIONS, BoundedLinear, Int8Linear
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


class _Product(Int8Linear):
    # A batch can have any number of words, and each kernel takes about half a megabyte.
    row_multiple = 128


class _BoundedProduct(_Product, BoundedLinear):
    pass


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
        self.product = _Product(linear.weight, linear.bias)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.product(inputs.flatten(0, -2)).unflatten(0, inputs.shape[:-1])


class _Stack(nn.Module):
    """A `TransformerStack` that normalizes first. It does no work on padding."""

    def __init__(self, stack: Any) -> None:
        super().__init__()
        self.layers, self.norm = [_Layer(layer) for layer in stack.layers], stack.norm

    def packed(self, states: Tensor, lengths: Tensor) -> Tensor:
        runs = [(len(list(same)), length) for length, same in groupby(lengths.tolist())]
        for layer in self.layers:
            states = layer(states, runs)
        return self.norm(states)


class _Layer:
    def __init__(self, layer: Any) -> None:
        attention = layer.self_attn
        self.heads, self.norms = attention.num_heads, (layer.norm1, layer.norm2)
        self.activation = ACTIVATIONS[layer.activation.__name__]
        self.project = _Product(attention.in_proj_weight, attention.in_proj_bias)
        self.gather = _Product(attention.out_proj.weight, attention.out_proj.bias)
        self.widen = _Product(layer.linear1.weight, layer.linear1.bias)
        self.narrow = _BoundedProduct(layer.linear2.weight, layer.linear2.bias)

    def __call__(self, states: Tensor, runs: list[tuple[int, int]]) -> Tensor:
        parts = self.project(self.norms[0](states)).unflatten(-1, (3, self.heads, -1))
        states = self.gather(_attend(parts, runs)).add_(states)
        return self.narrow(self.activation(self.widen(self.norms[1](states)))).add_(states)


def _attend(parts: Tensor, runs: list[tuple[int, int]]) -> Tensor:
    """(words, 3, heads, size) to (words, width), for runs of so many sets of such a length.

    A sentence's events share a call. Padding would make the sums depend on the batch.
    """
    mixed = []
    for run, shape in zip(parts.split([n * length for n, length in runs]), runs, strict=True):
        queries, keys, values = run.unflatten(0, shape).permute(2, 0, 3, 1, 4).unbind()
        attended = scaled_dot_product_attention(queries, keys, values)
        mixed.append(attended.transpose(1, 2).flatten(0, 1))
    return torch.cat(mixed).flatten(1)
