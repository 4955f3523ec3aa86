"""The layers that read each sentence once, for all its triggers."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...pipe.linear import Linear
from ...pipe.network import projection

#: The number of values of `distance_class`.
DISTANCES = 25
_CLASS_STARTS = (1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45, 70)
# Sentences are padded to the longest in their bucket.
_BUCKET_ENDS = (12, 24, 40)


def distance_class(distances: Tensor) -> Tensor:
    starts = torch.tensor(_CLASS_STARTS, device=distances.device)
    return distances.sign() * torch.bucketize(distances.abs(), starts, right=True) + DISTANCES // 2


class WordStates(NamedTuple):
    """Each word attends to its governor: the word that the phrase starting there modifies."""

    states: Tensor  # (words, width)
    queries: Tensor  # (words, size), as are the next three
    keys: Tensor
    values: Tensor
    governors: Tensor  # the values that the word attends to
    normalizers: Tensor  # (words, 1), the log of its attention's denominator


class BiLSTM(nn.Module):
    """A residual layer. Packed sequences would miss the CPU's fused kernel."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.0)
        self.ahead = nn.LSTM(width, width // 2)
        self.back = nn.LSTM(width, width - width // 2)

    def forward(self, states: Tensor, mirror: Tensor) -> Tensor:
        """(length, sentences, width). `mirror` reverses each sentence and leaves its padding."""

        def reverse(padded: Tensor) -> Tensor:
            return padded.flatten(0, 1).index_select(0, mirror).view_as(padded)

        inputs = self.dropout(states)
        read = [self.ahead(inputs)[0], reverse(self.back(reverse(inputs))[0])]
        return states + 2 * torch.cat(read, dim=-1)


class SentenceReader(nn.Module):
    def __init__(self, n_in: int, width: int, depth: int, size: int) -> None:
        super().__init__()
        self.project = projection(n_in, width)
        self.layers = nn.ModuleList(BiLSTM(width) for _ in range(depth))
        self.output = nn.Sequential(nn.LayerNorm(width), nn.Dropout(0.0))
        self.attention = Linear(width, 3 * size)
        self.nearness = nn.Parameter(-0.25 * (torch.arange(DISTANCES) - DISTANCES // 2).abs())
        self.scale = size**-0.5
        self.sizes = [width, size, size, size, size, 1]

    def forward(self, vectors: Tensor, lengths: Tensor) -> WordStates:
        """(words, n_in), in sentences of these lengths."""
        states, starts = self.project(vectors), lengths.cumsum(0) - lengths
        bucket = torch.bucketize(lengths, lengths.new_tensor(_BUCKET_ENDS)).tolist()
        ordered = sorted(range(len(bucket)), key=bucket.__getitem__)
        groups = [list(group) for _, group in groupby(ordered, bucket.__getitem__)]
        read, rows = zip(*(self._read(states, starts[g], lengths[g]) for g in groups), strict=True)
        in_order = torch.cat(read).index_select(0, torch.cat(rows).argsort())
        return WordStates(*in_order.split(self.sizes, dim=1))

    def _read(self, words: Tensor, starts: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The joined `WordStates` of some sentences' words, and the rows of these words."""
        steps = torch.arange(int(lengths.max()), device=words.device)[:, None]
        real = steps < lengths
        rows = (starts + steps).where(real, 0)
        columns = torch.arange(len(lengths), device=words.device)
        mirror = ((lengths - 1 - steps).where(real, steps) * len(lengths) + columns).flatten()
        states = words.index_select(0, rows.flatten()).unflatten(0, rows.shape)
        for layer in self.layers:
            states = layer(states, mirror)
        states = self.output(states).transpose(0, 1)
        queries, keys, values = self.attention(states).chunk(3, dim=-1)
        logits = queries @ keys.mT * self.scale + self.nearness[distance_class(steps - steps.T)]
        logits = logits.masked_fill(~real.T[:, None], -torch.inf)
        attended = [logits.softmax(-1) @ values, logits.logsumexp(-1, keepdim=True)]
        joined = torch.cat([states, queries, keys, values, *attended], dim=-1).flatten(0, 1)
        return joined.index_select(0, real.T.flatten().nonzero()[:, 0]), rows.T[real.T]
