"""The network that scores short spans as triggers and types them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ...pipe.network import Network, feed_forward, projection, with_rows
from ...pipe.type_embedding import TypeEmbedding
from ...text.words import Extent, Indices


@dataclass(frozen=True)
class Passage:
    start: int  # the row of its first word
    sentence: Indices  # each word's sentence, counted from 0


@dataclass(frozen=True)
class TriggerScores:
    spans: Tensor  # (words, max_width) logits by first word and width; -inf past the sentence
    #: From (spans,) extents to (spans, types) logits. Few words are triggers, so it runs on demand.
    types: Callable[[Sequence[Extent]], Tensor]


class TriggerNetwork(Network):
    def __init__(self, n_in: int, ancestry: list[list[int]], width: int, max_width: int) -> None:
        super().__init__()
        self.spec = {"n_in": n_in, "ancestry": ancestry, "width": width, "max_width": max_width}
        self.max_width = max_width
        self.project = projection(n_in, width)
        self.boundaries = feed_forward(width, width, 2 * max_width)
        self.context = feed_forward(2 * width, width, width)
        self.types = TypeEmbedding(ancestry, width, scale=0.02)
        self.prior = nn.Parameter(torch.tensor([-3.0] + [-6.0] * (max_width - 1)))

    def resized(self, stored: dict[str, Tensor]) -> dict[str, Tensor]:
        by_width = {"prior": with_rows(stored["prior"], self.max_width)}
        for key in ("boundaries.3.weight", "boundaries.3.bias"):
            by_width[key] = torch.cat(
                [with_rows(end, self.max_width) for end in stored[key].chunk(2)]
            )
        return stored | by_width

    def forward(self, vectors: Tensor, passages: Sequence[Passage]) -> list[TriggerScores]:
        states = self.project(vectors)
        ends, types = self.boundaries(states), self.types()
        return [
            self._score(
                states[passage.start : passage.start + len(passage.sentence)],
                ends[passage.start : passage.start + len(passage.sentence)],
                torch.as_tensor(passage.sentence, device=vectors.device),
                types,
            )
            for passage in passages
        ]

    def _score(
        self, states: Tensor, ends: Tensor, sentence: Tensor, types: Tensor
    ) -> TriggerScores:
        reach = self.max_width - 1
        first, last = ends.chunk(2, dim=-1)
        last = pad(last, (0, 0, 0, reach)).unfold(0, self.max_width, 1).diagonal(dim1=1, dim2=2)
        inside = pad(sentence, (0, reach), value=-1).unfold(0, self.max_width, 1)
        spans = (first + last + self.prior).masked_fill(inside != sentence[:, None], -torch.inf)
        return TriggerScores(spans, partial(self._type, states, sentence, types))

    def _type(
        self, states: Tensor, sentence: Tensor, types: Tensor, extents: Sequence[Extent]
    ) -> Tensor:
        sizes = sentence.bincount()
        totals = states.new_zeros(len(sizes), states.shape[1]).index_add(0, sentence, states)
        rows = sentence.new_tensor([row for extent in extents for row in range(*extent)])
        own, around = states[rows], (totals / sizes[:, None])[sentence[rows]]
        typed = own + self.context(torch.cat([own, around], dim=-1))
        widths = sentence.new_tensor([end - start for start, end in extents])
        owners = torch.repeat_interleave(widths)
        sums = typed.new_zeros(len(widths), typed.shape[1]).index_add(0, owners, typed)
        return (sums / widths[:, None]) @ types.T
