"""The BERT family, whose layers we run ourselves, without padding and with a cache."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from ..words import Indices
from .attention import Attend, within_windows
from .network import Encoder

MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "camembert")


class BertEncoder(Encoder):
    """Windows are laid end to end and attend only to themselves."""

    def lower_modules(self) -> list[nn.Module]:
        return [self.transformer.embeddings, *self.transformer.encoder.layer[: self.frozen_layers]]

    def upper_layers(self) -> list[nn.Module]:
        return list(self.transformer.encoder.layer[self.frozen_layers :])

    def frozen_states(self, windows: Sequence[Indices]) -> list[Tensor]:
        """The output of the frozen layers: (pieces, width) for each window."""
        cached = [self.cache.get(ids) if self.cache else None for ids in windows]
        missing = [ids for ids, states in zip(windows, cached, strict=True) if states is None]
        computed = self.run_frozen(missing) if missing else []
        if self.cache:
            computed = [self.cache.put(*entry) for entry in zip(missing, computed, strict=True)]
        fresh = iter(computed)
        device = self.transformer.device
        return [next(fresh) if states is None else states.to(device) for states in cached]

    def run(self, windows: Sequence[Indices]) -> Tensor:
        states = torch.cat(self.frozen_states(windows))
        attend = within_windows([len(ids) for ids in windows], states.device)
        for layer in self.upper_layers():
            states = _run_layer(layer, states, attend)
        return states

    def run_frozen(self, windows: Sequence[Indices], added: Tensor | None = None) -> list[Tensor]:
        """Without the cache. `added`, (pieces, width), joins the wordpieces' embeddings."""
        lengths = [len(ids) for ids in windows]
        # No dropout here: the output must be the same in every epoch to be cached.
        embed = self.transformer.embeddings.eval()
        ids = torch.as_tensor(numpy.concatenate(windows), device=self.transformer.device)
        pieces = embed.word_embeddings(ids) + (0 if added is None else added)
        states = torch.cat([embed(inputs_embeds=part[None])[0] for part in pieces.split(lengths)])
        attend = within_windows(lengths, states.device)
        for layer in self.transformer.encoder.layer[: self.frozen_layers]:
            states = _run_layer(layer.eval(), states, attend)
        return list(states.split(lengths))


def _run_layer(layer: Any, states: Tensor, attend: Attend) -> Tensor:
    """One BERT layer over (pieces, width) states."""
    attention = layer.attention.self
    queries, keys, values = (
        projection(states).unflatten(-1, (attention.num_attention_heads, -1))
        for projection in (attention.query, attention.key, attention.value)
    )
    states = layer.attention.output(attend(queries, keys, values), states)
    return layer.output(layer.intermediate(states), states)
