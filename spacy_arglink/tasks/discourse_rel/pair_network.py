"""BMGF-RoBERTa (Liu et al., 2020, section 3), with a switch for each of its ablations."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import torch
from torch import Tensor, nn

from ...pipe.linear import Linear
from ...pipe.network import Network, in_batches, pad_rows
from ...pipe.senses.layers import Aggregation, Attention, BilateralMatching, GatedFusion
from ...pipe.senses.network import RelationScores
from ...text.words import Extent

Pair = tuple[Extent, Extent]  # in wordpieces

#: Runs the frozen encoder with these segment embeddings, or with none.
Encode = Callable[[Tensor | None], Tensor]

_BATCH_PIECES = 512


class PairNetwork(Network):
    def __init__(
        self,
        n_in: int,
        n_kinds: int,
        n_senses: int,
        hidden: int,
        perspectives: int,
        heads: int,
        filters: int,
        ngrams: int,
        segments: bool,
        matching: bool,
        fusion: bool,
        source_attention: bool,
        self_attention: bool,
    ) -> None:
        super().__init__()
        self.spec = {
            "n_in": n_in,
            "n_kinds": n_kinds,
            "n_senses": n_senses,
            "hidden": hidden,
            "perspectives": perspectives,
            "heads": heads,
            "filters": filters,
            "ngrams": ngrams,
            "segments": segments,
            "matching": matching,
            "fusion": fusion,
            "source_attention": source_attention,
            "self_attention": self_attention,
        }
        self.sizes = [n_kinds, n_senses]
        width = n_in + 5 * perspectives * matching
        self.dropout = nn.Dropout(0.0)
        # Zero at first, so that training starts from the pretrained encoder's own output.
        self.segments = nn.Parameter(torch.zeros(2, n_in)) if segments else None
        self.source_attention = Attention(n_in, hidden, heads) if source_attention else None
        self.matching = BilateralMatching(n_in, perspectives) if matching else None
        self.self_attention = Attention(width, hidden, heads) if self_attention else None
        self.fusion = GatedFusion(width, hidden, heads) if fusion else None
        self.aggregation = Aggregation(width, filters, ngrams)
        self.classify = nn.Sequential(
            Linear(2 * filters * ngrams, hidden),
            nn.ReLU(),
            nn.Dropout(0.0),
            Linear(hidden, n_kinds + n_senses),
        )

    def forward(self, encode: Encode, pairs: Sequence[Pair]) -> list[RelationScores]:
        pieces = self.dropout(encode(self.segments))
        run = partial(self._relate, pieces)
        lengths = [max(end - start for start, end in pair) for pair in pairs]
        return in_batches(run, pairs, lengths, _BATCH_PIECES, pieces.device)

    def _relate(self, pieces: Tensor, pairs: list[Pair]) -> list[RelationScores]:
        (a_rows, a_mask), (b_rows, b_mask) = (
            pad_rows([range(*pair[side]) for pair in pairs], pieces.device) for side in (0, 1)
        )
        a, b = pieces[a_rows], pieces[b_rows]
        if (attend := self.source_attention) is not None:
            a, b = a + self.dropout(attend(a, b, b_mask)), b + self.dropout(attend(b, a, a_mask))
        if self.matching is not None:
            a_match, b_match = map(self.dropout, self.matching(a, a_mask, b, b_mask))
            a, b = torch.cat([a, a_match], dim=-1), torch.cat([b, b_match], dim=-1)
        features = torch.cat([self._sum_up(a, a_mask), self._sum_up(b, b_mask)], dim=-1)
        return [RelationScores(*row.split(self.sizes)) for row in self.classify(features)]

    def _sum_up(self, states: Tensor, mask: Tensor) -> Tensor:
        if self.self_attention is not None:
            states = states + self.dropout(self.self_attention(states, states, mask))
        if self.fusion is not None:
            states = self.dropout(self.fusion(states, mask))
        return self.dropout(self.aggregation(states, mask))
