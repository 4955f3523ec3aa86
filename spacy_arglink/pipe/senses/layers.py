"""Matching, fusion and aggregation. Equation numbers are those of Liu et al. (2020).

An argument is a (pairs, words, width) tensor with a (pairs, words) mask of its real words.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad, scaled_dot_product_attention

from ...errors import ArglinkError
from ..linear import Linear


class MultiCosine(nn.Module):
    """Cosine similarity under several learnt weightings of the dimensions (equation 4)."""

    def __init__(self, width: int, perspectives: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.randn(perspectives, width))

    def forward(self, a: Tensor, b: Tensor) -> Tensor:  # (..., width) -> (..., perspectives)
        return (a * b) @ self.weights.square().T / (self._norms(a) * self._norms(b))

    def every_pair(self, a: Tensor, b: Tensor) -> Tensor:
        """(pairs, m, width) and (pairs, n, width) -> (pairs, m, perspectives, n)."""
        weighted = (a[:, :, None] * self.weights.square()).flatten(1, 2)
        products = (weighted @ b.transpose(1, 2)).unflatten(1, (a.shape[1], -1))
        return products / (self._norms(a)[..., None] * self._norms(b).transpose(1, 2)[:, None])

    def _norms(self, vectors: Tensor) -> Tensor:
        return (vectors.square() @ self.weights.square().T).clamp(min=1e-12).sqrt()


class BilateralMatching(nn.Module):
    """Compares each word with the other argument in four ways (equations 5-10)."""

    def __init__(self, width: int, perspectives: int) -> None:
        super().__init__()
        self.first = MultiCosine(width, perspectives)
        self.last = MultiCosine(width, perspectives)
        self.pooled = MultiCosine(width, perspectives)
        self.attentive = MultiCosine(width, perspectives)
        self.nearest = MultiCosine(width, perspectives)

    def forward(self, a: Tensor, a_mask: Tensor, b: Tensor, b_mask: Tensor) -> list[Tensor]:
        """For each argument, (pairs, words, 5 * perspectives)."""
        cosines = normalize(a, dim=-1) @ normalize(b, dim=-1).transpose(1, 2)
        every = self.pooled.every_pair(a, b)
        return [
            self._match(a, b, b_mask, cosines, every),
            self._match(b, a, a_mask, cosines.transpose(1, 2), every.transpose(1, 3)),
        ]

    def _match(
        self, own: Tensor, other: Tensor, mask: Tensor, cosines: Tensor, every: Tensor
    ) -> Tensor:
        pairs = torch.arange(len(own), device=own.device)[:, None]
        weights = cosines * mask[:, None]
        # Dividing by the weights' sum (equation 7) changes a cosine only by that sum's sign.
        average = (weights @ other) * weights.sum(-1, keepdim=True).sign()
        closest = cosines.masked_fill(~mask[:, None], -2).argmax(-1)
        matches = [
            self.first(own, other[:, :1]),
            self.last(own, other[pairs, mask.sum(1, keepdim=True) - 1]),
            every.masked_fill(~mask[:, None, None], -2).max(-1).values,
            self.attentive(own, average),
            self.nearest(own, other[pairs, closest]),
        ]
        return torch.cat(matches, dim=-1)


class Attention(nn.Module):
    """Multi-head attention whose heads share `hidden` dimensions, whatever the input's width."""

    def __init__(self, width: int, hidden: int, heads: int) -> None:
        super().__init__()
        if hidden % heads:
            raise ArglinkError(f"A width of {hidden} cannot be split among {heads} `heads`.")
        self.heads = heads
        self.query, self.key, self.value = (Linear(width, hidden) for _ in range(3))
        self.output = Linear(hidden, width)

    def forward(self, states: Tensor, source: Tensor, source_mask: Tensor) -> Tensor:
        queries, keys, values = (
            part.unflatten(-1, (self.heads, -1)).transpose(1, 2)
            for part in (self.query(states), self.key(source), self.value(source))
        )
        mixed = scaled_dot_product_attention(queries, keys, values, source_mask[:, None, None])
        return self.output(mixed.transpose(1, 2).flatten(2))


class GatedFusion(nn.Module):
    """Self-attention behind a gate, without layer normalization (equations 11-15)."""

    def __init__(self, width: int, hidden: int, heads: int) -> None:
        super().__init__()
        self.attention = Attention(width, hidden, heads)
        self.gate = Linear(2 * width, 1, bias=False)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        mixed = self.attention(states, states, mask)
        gate = self.gate(torch.cat([states, mixed], dim=-1)).sigmoid()
        return gate * mixed + (1 - gate) * states


class Aggregation(nn.Module):
    """Max-pooled n-gram convolutions, then a highway layer (equations 16-20)."""

    def __init__(self, width: int, filters: int, ngrams: int) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Conv1d(width, filters, n + 1) for n in range(ngrams))
        self.transform = Linear(filters * ngrams, filters * ngrams, bias=False)
        self.gate = Linear(filters * ngrams, 1, bias=False)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:  # -> (pairs, filters * ngrams)
        channels = (states * mask[..., None]).transpose(1, 2)
        features = []
        for n, convolve in enumerate(self.convolutions):
            whole = pad(mask, (0, n))[:, n:].clone()
            whole[:, 0] = True  # an argument shorter than the n-gram is filled up with zeros
            features.append((convolve(pad(channels, (0, n))).relu() * whole[:, None]).amax(-1))
        pooled = torch.cat(features, dim=-1)
        gate = self.gate(pooled).sigmoid()
        return gate * self.transform(pooled).relu() + (1 - gate) * pooled
