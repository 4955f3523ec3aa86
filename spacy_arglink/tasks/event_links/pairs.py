"""Pairs of event mentions, as the networks take them, and their states with context."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

import numpy
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ...pipe.linear import Linear
from ...pipe.network import Network, projection
from ...text.words import Extent

#: Ways to pool a trigger's context, and to compare two vectors.
_VIEWS = 4
#: The distance from the trigger beyond which words are equally far.
_REACH = 8
#: Lets the few plain features learn as fast as the many vectors, which overfit first.
GAIN = 4.0
#: Mentions or pairs at a time, which bounds the memory for a long document.
BLOCK = 512
#: The encoder's vectors for so many pairs fit into a processor's cache.
_CACHED_PAIRS = 256


@dataclass(frozen=True)
class Pairs:
    """A document's mentions, and the pairs of them to score."""

    start: int  # the row of its first word
    triggers: Sequence[Extent]
    contexts: Sequence[Extent]
    sentences: Sequence[int]
    pairs: Sequence[tuple[int, int]]  # the earlier mention first
    features: Tensor  # (pairs, n_features)
    for_links: bool  # or else for incidents


@dataclass(frozen=True)
class Batch:
    """The `Pairs` of several documents, numbered as one."""

    triggers: Tensor  # (mentions, 2)
    contexts: Tensor  # (mentions, 2)
    sentences: Tensor  # (mentions,)
    pairs: Tensor  # (pairs, 2)
    features: Tensor  # (pairs, n_features)

    @classmethod
    def of(cls, documents: Sequence[Pairs], device: torch.device) -> Batch:
        firsts = accumulate((len(doc.triggers) for doc in documents), initial=0)
        parts = [
            (
                torch.tensor(doc.triggers) + doc.start,
                torch.tensor(doc.contexts) + doc.start,
                torch.tensor(doc.sentences),
                torch.as_tensor(numpy.array(doc.pairs)) + first,
                doc.features,
            )
            for doc, first in zip(documents, firsts, strict=False)
        ]
        return cls(*(torch.cat(column).to(device) for column in zip(*parts, strict=True)))


class ContextPairs(Network):
    """A state for each pair, from both triggers and the words around them. It knows no types."""

    def __init__(self, n_in: int, n_features: int, width: int) -> None:
        super().__init__()
        self.project = projection(n_in, width)
        self.attend = Linear(width, _VIEWS, bias=False)
        self.positions = nn.Parameter(torch.zeros(2 * _REACH + 1, _VIEWS))
        self.context = nn.Sequential(
            nn.Dropout(0.0), Linear(_VIEWS * width, width), nn.LayerNorm(width)
        )
        # Cosines of the encoder's own vectors carry over to words that training never saw.
        self.views = nn.Parameter(1 + 0.1 * torch.randn(2, n_in, _VIEWS))
        self.from_vectors = nn.Sequential(nn.Dropout(0.0), Linear(6 * width, width))
        self.from_features = Linear(n_features + 2 * _VIEWS, width)

    def states(self, vectors: Tensor, batch: Batch) -> Iterator[Tensor]:
        """(pairs, width), block by block."""
        extents = zip(batch.triggers.split(BLOCK), batch.contexts.split(BLOCK), strict=True)
        mentions = [self._mentions(vectors, *block) for block in extents]
        learnt, plain = (torch.cat(parts) for parts in zip(*mentions, strict=True))
        scales, plain = self.views.square(), plain.transpose(0, 1).contiguous()
        compare = partial(_cosines, plain, plain.square() @ scales, scales)
        blocks = zip(batch.pairs.split(BLOCK), batch.features.split(BLOCK), strict=True)
        for pairs, features in blocks:
            cosines = torch.cat(list(map(compare, pairs.split(_CACHED_PAIRS))))
            yield self._pairs(learnt, pairs, torch.cat([features, cosines], dim=-1))

    def _mentions(self, vectors: Tensor, triggers: Tensor, contexts: Tensor) -> tuple[Tensor, ...]:
        """From (mentions, 2) extents: (mentions, 2 * width) states, and (mentions, 2, n_in) means.

        Each holds the trigger, then its context.
        """
        sizes = contexts[:, 1] - contexts[:, 0]
        rows = contexts[:, :1] + torch.arange(int(sizes.max()), device=vectors.device)
        in_context = rows < contexts[:, 1:]
        distance = (rows - triggers[:, :1]).clamp(max=0) + (rows + 1 - triggers[:, 1:]).clamp(min=0)
        needed, places = rows.where(in_context, contexts[:, :1]).unique(return_inverse=True)
        words = vectors.index_select(0, needed)
        states = nn.functional.embedding(places, self.project(words))

        weights = self.attend(states) + self.positions[distance.clamp(-_REACH, _REACH) + _REACH]
        weights = weights.masked_fill(~in_context[..., None], -torch.inf).softmax(1)
        context = self.context((weights.mT @ states).flatten(1))
        masks = torch.stack([distance == 0, in_context], dim=1).to(states.dtype)
        shares = normalize(masks, p=1, dim=-1)
        trigger = (shares[:, :1] @ states)[:, 0]
        means = [
            nn.functional.embedding_bag(places, words, mode="sum", per_sample_weights=share)
            for share in shares.unbind(1)
        ]
        return torch.cat([trigger, context], dim=-1), torch.stack(means, dim=1)

    def _pairs(self, learnt: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        """(pairs, width) states."""
        first, second = (learnt.index_select(0, side) for side in pairs.T)
        states = self.from_vectors(torch.cat([first, second, first * second], dim=-1))
        return states + self.from_features(GAIN * features)


def _cosines(plain: Tensor, squares: Tensor, scales: Tensor, pairs: Tensor) -> Tensor:
    """(pairs, 2 * views), from (2, mentions, n_in) means and their (2, mentions, views) squares."""
    first, second = pairs.T.contiguous()
    products = [
        (means.index_select(0, first) * means.index_select(0, second)) @ scale
        for means, scale in zip(plain, scales, strict=True)
    ]
    lengths = (squares[:, first] * squares[:, second]).clamp(min=1e-8).sqrt()
    return (torch.stack(products) / lengths).transpose(0, 1).flatten(1)
