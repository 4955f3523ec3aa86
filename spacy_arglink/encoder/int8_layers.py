"""A copy of a BERT encoder's layers for prediction, with its matrix products in int8."""

from __future__ import annotations

from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from ..backend.disk_cache import read_cached, write_cached
from ..backend.int8 import ACTIVATIONS, BoundedLinear, SmoothedLinear
from ..backend.precision import cpu_has_bf16
from ..backend.stored import checksum
from .attention import Attend, in_bf16, one_by_one

#: Fewer weights are rounded too quickly to be worth a file in the cache.
_LEAST_CACHED = 5_000_000


class Int8Layer:
    """`calibrate` or `restore` gives it the products of `layer`."""

    def __init__(self, layer: Any, config: Any) -> None:
        self.heads = config.num_attention_heads
        self.norms = layer.attention.output.LayerNorm, layer.output.LayerNorm
        self.activation = ACTIVATIONS[config.hidden_act]

    def calibrate(self, layer: Any, sample: Tensor) -> Tensor:
        """Scale the products for states like `sample`, those of one window. Returns its output.

        The sample goes through the integer products too. Those are exact, so the scales come out
        the same on any number of threads.
        """
        attention, after = layer.attention.self, layer.attention.output
        together = _joined(attention.query, attention.key, attention.value)
        self.project = SmoothedLinear(*together, sample)
        mixed = self._attend(sample, one_by_one([len(sample)]))
        self.gather = SmoothedLinear(*_joined(after.dense), mixed)
        sample = self._add(mixed, sample)
        self.widen = SmoothedLinear(*_joined(layer.intermediate.dense), sample)
        self.narrow = BoundedLinear(*_joined(layer.output.dense))
        return self._feed_forward(sample)

    def restore(self, tensors: dict[str, Tensor], prefix: str) -> None:
        self.project = SmoothedLinear.restore(tensors, f"{prefix}project.")
        self.gather = SmoothedLinear.restore(tensors, f"{prefix}gather.")
        self.widen = SmoothedLinear.restore(tensors, f"{prefix}widen.")
        self.narrow = BoundedLinear.restore(tensors, f"{prefix}narrow.")

    def export(self, prefix: str) -> dict[str, Tensor]:
        tensors: dict[str, Tensor] = {}
        for name in ("project", "gather", "widen", "narrow"):
            tensors |= getattr(self, name).export(f"{prefix}{name}.")
        return tensors

    def __call__(self, states: Tensor, attend: Attend) -> Tensor:
        return self._feed_forward(self._add(self._attend(states, attend), states))

    def _attend(self, states: Tensor, attend: Attend) -> Tensor:
        return attend(*self.project(states).unflatten(-1, (3, self.heads, -1)).unbind(1))

    def _add(self, mixed: Tensor, states: Tensor) -> Tensor:
        return self.norms[0](self.gather(mixed).add_(states))

    def _feed_forward(self, states: Tensor) -> Tensor:
        return self.norms[1](self.narrow(self.activation(self.widen(states))).add_(states))


class Int8Layers:
    """`sample` is the calibration input, and `exact` runs `layers` on it in fp32.

    If `lasting`, later processes are likely to have the same weights, so the cache is used.
    """

    def __init__(
        self,
        layers: nn.ModuleList,
        config: Any,
        sample: Tensor,
        exact: Callable[[Tensor], Tensor],
        *,
        lasting: bool,
    ) -> None:
        self.layers = [Int8Layer(layer, config) for layer in layers]
        self.attention = in_bf16 if cpu_has_bf16() else one_by_one
        large = sum(weights.numel() for weights in layers.parameters()) >= _LEAST_CACHED
        key = _cache_key(layers, config, sample) if lasting and large else None
        if key and (tensors := read_cached(key)):
            for i, layer in enumerate(self.layers):
                layer.restore(tensors, f"{i}.")
        else:
            tensors = self._calibrate(layers, sample, exact(sample))
            if key:
                write_cached(key, tensors)
        #: How far the sample's outputs move, as a share of their size.
        self.error = float(tensors["error"])

    def __call__(self, states: Tensor, lengths: list[int]) -> Tensor:
        """(pieces, width) states of windows that lie end to end."""
        attend = self.attention(lengths)
        for layer in self.layers:
            states = layer(states, attend)
        return states

    def _calibrate(self, layers: nn.ModuleList, sample: Tensor, exact: Tensor) -> dict[str, Tensor]:
        tensors: dict[str, Tensor] = {}
        for i, (copy, layer) in enumerate(zip(self.layers, layers, strict=True)):
            sample = copy.calibrate(layer, sample)
            tensors |= copy.export(f"{i}.")
        return tensors | {"error": (sample - exact).norm() / exact.norm()}


def _joined(*linears: Any) -> tuple[Tensor, Tensor]:
    """The weight and bias of these layers side by side, with any adapters' updates."""
    return torch.cat([one.weight for one in linears]), torch.cat([one.bias for one in linears])


def _cache_key(layers: nn.ModuleList, config: Any, sample: Tensor) -> str:
    """Every weight, and the settings, code and processor that round them."""
    package = Path(__file__).parent.parent
    sources = sorted([*package.glob("backend/int8.py"), *package.glob("encoder/*.py")])
    return repr(
        [
            [(t.shape, checksum([t])) for t in (sample, *layers.parameters())],
            (config.num_attention_heads, config.hidden_act, config.layer_norm_eps),
            (version("spacy-arglink"), [path.read_bytes() for path in sources]),
            (torch.__version__, dict(torch.cpu.get_capabilities())),
        ]
    )
