"""The network that scores pairs of event mentions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ...pipe.network import Network, projection
from ...text.words import Extent

#: Ways to pool a trigger's context, and to compare two vectors.
_VIEWS = 4
#: The distance from the trigger beyond which words are equally far.
_REACH = 8
#: Lets the few plain features learn as fast as the many vectors, which overfit first.
_GAIN = 4.0
#: Mentions or pairs at a time, which bounds the memory for a long document.
_BLOCK = 2048


@dataclass(frozen=True)
class Pairs:
    """A document's mentions, and the pairs of them to score."""

    start: int  # the row of its first word
    triggers: Sequence[Extent]
    contexts: Sequence[Extent]
    pairs: Sequence[tuple[int, int]]  # the earlier mention first
    features: Tensor  # (pairs, n_features)


class PairNetwork(Network):
    """A pair's state depends on its order. `same` reads it, and knows nothing of types."""

    def __init__(self, n_in: int, n_features: int, width: int) -> None:
        super().__init__()
        self.spec = {"n_in": n_in, "n_features": n_features, "width": width}
        self.project = projection(n_in, width)
        self.attend = nn.Linear(width, _VIEWS, bias=False)
        self.positions = nn.Parameter(torch.zeros(2 * _REACH + 1, _VIEWS))
        self.context = nn.Sequential(
            nn.Dropout(0.0), nn.Linear(_VIEWS * width, width), nn.LayerNorm(width)
        )
        # Cosines of the encoder's own vectors carry over to words that training never saw.
        self.views = nn.Parameter(1 + 0.1 * torch.randn(2, n_in, _VIEWS))
        self.from_vectors = nn.Sequential(nn.Dropout(0.0), nn.Linear(6 * width, width))
        self.from_features = nn.Linear(n_features + 2 * _VIEWS, width)
        self.same = nn.Sequential(nn.GELU(), nn.Linear(width, 1))

    def forward(self, vectors: Tensor, documents: Sequence[Pairs]) -> list[Tensor]:
        """For each document, the (pairs,) logits of being the same occurrence."""
        device = vectors.device
        firsts = accumulate((len(doc.triggers) for doc in documents), initial=0)
        pairs = [
            torch.tensor(doc.pairs) + first for doc, first in zip(documents, firsts, strict=False)
        ]
        extents = torch.cat(
            [torch.tensor([doc.triggers, doc.contexts]) + doc.start for doc in documents], dim=1
        )
        blocks = [self._mentions(vectors, *part) for part in extents.to(device).split(_BLOCK, 1)]
        learnt, plain = (torch.cat(parts) for parts in zip(*blocks, strict=True))
        features = torch.cat([doc.features for doc in documents]).to(device)
        logits = [
            self.same(self._pairs(learnt, plain, *block))[:, 0]
            for block in zip(
                torch.cat(pairs).to(device).split(_BLOCK), features.split(_BLOCK), strict=True
            )
        ]
        return list(torch.cat(logits).split([len(doc.pairs) for doc in documents]))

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

    def _pairs(self, learnt: Tensor, plain: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        """(pairs, width) states."""
        first, second = (learnt.index_select(0, side) for side in pairs.T)
        a, b = (plain.index_select(0, side).transpose(0, 1) for side in pairs.T)
        scales = self.views.square()
        lengths = ((a * a) @ scales * ((b * b) @ scales)).clamp(min=1e-8).sqrt()
        cosines = ((a * b) @ scales / lengths).transpose(0, 1).flatten(1)
        states = self.from_vectors(torch.cat([first, second, first * second], dim=-1))
        return states + self.from_features(_GAIN * torch.cat([features, cosines], dim=-1))
