"""The BERT family, whose layers we run ourselves, without padding and with a cache."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from ..backend.int8 import ACTIVATIONS
from ..backend.precision import has_int8
from ..backend.weight_cache import WeightCache
from ..text.words import Indices
from .attention import Attend, one_by_one, within_windows
from .bert_modules import first_position
from .int8_layers import Int8Layers
from .network import LEAST_WIDTH, Encoder, Run

_SAMPLE_PIECES = 96
#: With more error than this on the sample, int8 is not chosen unasked.
_INT8_TOLERANCE = 0.15


class BertEncoder(Encoder):
    """Windows are laid end to end and attend only to themselves."""

    reentrant = True

    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._int8: WeightCache[Int8Layers] = WeightCache()

    def lower_modules(self) -> list[nn.Module]:
        return [self.transformer.embeddings, *self.transformer.encoder.layer[: self.frozen_layers]]

    def upper_layers(self) -> list[nn.Module]:
        return list(self.transformer.encoder.layer[self.frozen_layers :])

    def frozen_states(self, windows: Sequence[Indices]) -> list[Tensor]:
        """The output of the frozen layers: (pieces, width) for each window."""
        if self.cache is None:
            return self.run_frozen(windows)
        return self.cache.states(windows, self.run_frozen, self.transformer.device)

    def run(self, windows: Sequence[Indices]) -> Tensor:
        states = torch.cat(self.frozen_states(windows))
        attend = within_windows([len(ids) for ids in windows], states.device)
        for layer in self.upper_layers():
            states = self._run_layer(layer, states, attend)
        return states

    def run_frozen(self, windows: Sequence[Indices], added: Tensor | None = None) -> list[Tensor]:
        """Without the cache. `added`, (pieces, width), joins the wordpieces' embeddings."""
        lengths = [len(ids) for ids in windows]
        states = self._embed(windows, added)
        attend = within_windows(lengths, states.device)
        for layer in self.transformer.encoder.layer[: self.frozen_layers]:
            states = self._run_layer(layer.eval(), states, attend)
        return list(states.split(lengths))

    def in_int8(self) -> Run:
        layers = self._int8_layers()
        return lambda windows: layers(self._embed(windows), [len(ids) for ids in windows])

    def int8_obstacle(self) -> str | None:
        if not has_int8(self.transformer.device):
            return "that needs an x86 processor with AVX2, and no GPU"
        if (activation := self.transformer.config.hidden_act) not in ACTIVATIONS:
            return f"there are no int8 layers for the activation {activation!r}"
        return None

    def gains_from_int8(self) -> bool:
        # Reading the frozen layers' output from a cache is faster still.
        if self.int8_obstacle() or self.width < LEAST_WIDTH or self.cache:
            return False
        if (error := self._int8_layers().error) <= _INT8_TOLERANCE:
            return True
        warnings.warn(
            f"int8 would change this encoder's vectors by {error:.0%}, so it is not used.",
            stacklevel=1,
        )
        return False

    def _int8_layers(self) -> Int8Layers:
        layers = self.transformer.encoder.layer

        def exact(states: Tensor) -> Tensor:
            for layer in layers.eval():
                states = self._run_layer(layer, states, one_by_one([len(states)]))
            return states

        def make() -> Int8Layers:
            config, sample = self.transformer.config, self._embed([self._sample()])
            return Int8Layers(layers, config, sample, exact, lasting=not self.unfrozen)

        return self._int8.get(layers, make)

    def _sample(self) -> Indices:
        """A window of scattered wordpieces. The large channels are the same for any input."""
        windower, known = self.windower, self.transformer.config.vocab_size
        count = min(_SAMPLE_PIECES, windower.room)
        # Special and unused tokens come first in a vocabulary, and the rarest last.
        ids = known // 20 + numpy.arange(count) * 7919 % max(known // 5, 1)
        return numpy.array([*windower.prefix, *ids, *windower.suffix], dtype="int64")

    def _embed(self, windows: Sequence[Indices], added: Tensor | None = None) -> Tensor:
        # No dropout here: the output must be the same in every epoch to be cached.
        embed, device = self.transformer.embeddings, self.transformer.device
        places = numpy.concatenate([numpy.arange(len(ids)) for ids in windows])
        positions = torch.as_tensor(places + first_position(self.transformer), device=device)
        states = embed.word_embeddings(torch.as_tensor(numpy.concatenate(windows), device=device))
        if added is not None:
            states = states + added
        states += embed.token_type_embeddings.weight[0]
        states += embed.position_embeddings(positions)
        return embed.LayerNorm(states)

    def _run_layer(self, layer: Any, states: Tensor, attend: Attend) -> Tensor:
        """One BERT layer over (pieces, width) states."""
        attention = layer.attention.self
        queries, keys, values = (
            projection(states).unflatten(-1, (self.transformer.config.num_attention_heads, -1))
            for projection in (attention.query, attention.key, attention.value)
        )
        states = layer.attention.output(attend(queries, keys, values), states)
        return layer.output(layer.intermediate(states), states)
