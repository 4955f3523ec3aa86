"""Scores of pairs of mentions, and the entities that follow from them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy
import torch
from torch import Tensor, nn
from torch.linalg import solve_triangular

from ...pipe.linear import Linear

_WORDS_APART = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384)
_SENTENCES_APART = 5
#: The number of values of each of `relations`.
_VALUES = (2 * len(_WORDS_APART) + 1, 2 * _SENTENCES_APART + 1, 16)
_DISTANCES = numpy.arange(-_WORDS_APART[-1], _WORDS_APART[-1] + 1)
_SIZES = numpy.searchsorted(_WORDS_APART, abs(_DISTANCES), "right")
_BUCKETS = _SIZES * numpy.sign(_DISTANCES) + len(_WORDS_APART)


def relations(
    anchors: Tensor, firsts: Tensor, lasts: Tensor, sentence: Tensor, spelling: Tensor
) -> Tensor:
    """(3, mentions, mentions) categories: distance in words, in sentences, and shared words."""
    farthest = _WORDS_APART[-1]
    distances = (anchors[:, None] - anchors).clamp_(-farthest, farthest)
    words = torch.as_tensor(_BUCKETS, device=anchors.device).take(distances.add_(farthest))
    home = sentence[anchors]
    sentences = (home[:, None] - home).clamp(-_SENTENCES_APART, _SENTENCES_APART)
    first, last = spelling[firsts], spelling[lasts]
    crossed = first[:, None] == last
    holds = (firsts[:, None] <= anchors) & (anchors <= lasts[:, None])
    shared = (last[:, None] == last).byte() + 2 * (first[:, None] == first).byte()
    shared += 4 * (crossed | crossed.T).byte() + 8 * (holds | holds.T).byte()
    sentences += _VALUES[0] + _SENTENCES_APART
    return torch.stack([words, sentences, shared.long() + _VALUES[0] + _VALUES[1]])


class PairScorer(nn.Module):
    """A bilinear score. Both mentions also say what each relation and measure counts for."""

    def __init__(self, width: int, rank: int, measures: int) -> None:
        super().__init__()
        self.sizes = [rank, sum(_VALUES), measures, 1]
        self.asking = Linear(width, sum(self.sizes))
        self.answering = Linear(width, sum(self.sizes))

    def forward(
        self, asking: Tensor, answering: Tensor, pairs: Tensor, measures: Sequence[Tensor]
    ) -> tuple[Tensor, Tensor]:
        """(asking, answering) logits, and (asking,) logits of having no answer."""
        query, by_query, query_gates, none = self.asking(asking).split(self.sizes, dim=-1)
        key, by_key, key_gates, prior = self.answering(answering).split(self.sizes, dim=-1)
        scores = (query * self.sizes[0] ** -0.5) @ key.T + prior.T
        by_key = by_key.T.contiguous()
        for values in pairs:
            scores = scores + by_query.gather(1, values) + by_key.gather(0, values)
        for i, measure in enumerate(measures):
            scores = scores + measure * (query_gates[:, i, None] + key_gates[:, i])
        return scores, none[:, 0]


def same_entity(links: Tensor) -> Tensor:
    """The exact probability that two mentions' chains meet, if each draws its own antecedent.

    `links` is (mentions, mentions) and strictly lower triangular. With R[i, j] the probability
    that i's chain passes j, the result is R D Rᵀ for the diagonal D that makes its diagonal 1.
    """
    identity = torch.eye(len(links), dtype=links.dtype, device=links.device)
    # Products of tiny probabilities would be denormal numbers, which are slow.
    passes = solve_triangular(identity - links * (links > 1e-6), identity, upper=False)
    weights = solve_triangular(passes.square(), identity.new_ones(len(links), 1), upper=False)
    return ((passes * weights.T) @ passes.T).clamp(0, 1)
