"""The words' states, from which connectives, segments and arguments are all read."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from ...pipe.linear import Linear
from ...pipe.network import in_batches
from ...text.words import Extent
from .items import Passage

_FORMS = 2048
_FORM_WIDTH = 24
_LINE_WORDS = 64
_BATCH_WORDS = 2048


@dataclass(frozen=True)
class Layout:
    """(words,) tensors that number the sentences and passages of a batch."""

    sentence: Tensor
    passage: Tensor
    opens_sentence: Tensor

    @classmethod
    def of(cls, passages: Sequence[Passage], device: torch.device) -> Layout:
        lengths = [end - start for p in passages for start, end in pairwise(p.bounds)]
        sentence = torch.repeat_interleave(torch.tensor(lengths, device=device))
        sizes = torch.tensor([len(p.words) for p in passages], device=device)
        opens = sentence.diff(prepend=sentence[:1] - 1) > 0
        return cls(sentence, torch.repeat_interleave(sizes), opens)


class BiLstm(nn.Module):
    """Two LSTMs, since a bidirectional one is slow on packed sequences and reads padding else."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, width // 2, batch_first=True)
        self.leftward = nn.LSTM(width, width // 2, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:  # (lines, places, width)
        lines, places, _ = states.shape
        mirror = (lengths[:, None] - 1 - torch.arange(places, device=states.device)) % places
        mirror = mirror + places * torch.arange(lines, device=states.device)[:, None]
        leftward = self.leftward(embedding(mirror, states.flatten(0, 1)))[0]
        return torch.cat([self.rightward(states)[0], embedding(mirror, leftward.flatten(0, 1))], -1)


class LineDropout(nn.Module):
    """One mask for all places of a line."""

    def __init__(self) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.0)

    def forward(self, states: Tensor) -> Tensor:  # (lines, places, width)
        return states * self.dropout(torch.ones_like(states[:, :1])) if self.training else states


class Reader(nn.Module):
    def __init__(self, n_in: int, width: int, depth: int) -> None:
        super().__init__()
        self.dropout = LineDropout()
        self.project = Linear(n_in, width)
        # The encoder's vector of a text's first word hardly tells "Although" from "Also".
        self.forms = nn.Parameter(0.05 * torch.randn(_FORMS, _FORM_WIDTH))
        self.spread = Linear(_FORM_WIDTH + 1, width, bias=False)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth + 1))
        self.layers = nn.ModuleList(BiLstm(width) for _ in range(depth))

    def forward(self, vectors: Tensor, passages: Sequence[Passage], layout: Layout) -> Tensor:
        """(words, n_in) -> (words, width)."""
        codes = [hashed(word.lower()) for passage in passages for word in passage.words]
        forms = embedding(torch.tensor(codes, device=vectors.device) % _FORMS, self.forms)
        forms = 4 * torch.cat([forms, layout.opens_sentence[:, None]], -1)
        lines = [line for passage in passages for line in split_lines(passage.bounds)]
        lengths = [end - start for start, end in lines]
        run = partial(self._read, vectors, forms)
        return torch.cat(in_batches(run, lines, lengths, _BATCH_WORDS, vectors.device))

    def _read(self, vectors: Tensor, forms: Tensor, lines: list[Extent]) -> list[Tensor]:
        starts, ends = torch.tensor(lines, device=vectors.device).T
        rows = starts[:, None] + torch.arange(int((ends - starts).max()), device=vectors.device)
        real, rows = rows < ends[:, None], rows.minimum(ends[:, None] - 1)
        states = self.project(self.dropout(embedding(rows, vectors)))
        states = self.norms[0](states + self.spread(embedding(rows, forms)))
        for layer, norm in zip(self.layers, self.norms[1:], strict=True):
            states = norm(0.5 * states + 2 * layer(self.dropout(states), ends - starts))
        return list(self.dropout(states)[real].split((ends - starts).tolist()))


def hashed(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def split_lines(bounds: Sequence[int]) -> Iterator[Extent]:
    """Runs of whole sentences of like length. A very long sentence is cut evenly."""
    first = bounds[0]
    for start, end in pairwise(bounds):
        if end - first > _LINE_WORDS and first < start:
            yield first, start
            first = start
        if (count := math.ceil((end - first) / (1.25 * _LINE_WORDS))) > 1:
            yield from pairwise(first + (end - first) * i // count for i in range(count + 1))
            first = end
    if first < bounds[-1]:
        yield first, bounds[-1]
