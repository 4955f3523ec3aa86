"""The network that scores pairs of event mentions for cause and order."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding, embedding_bag, gelu

from ...pipe.linear import Linear
from ...pipe.network import projection
from .gold import BEFORE, CAUSE, PLOT
from .pairs import BLOCK, GAIN, Batch, ContextPairs

#: The outputs for a pair: whether a link of each kind joins the two, in either direction,
#: and whether it starts at the earlier mention.
COLUMNS = {CAUSE: 0, BEFORE: 1, PLOT: 2}
FORWARD = 3
_PRIORS = (-3.5, -2.0, -1.0, 0.0)

#: Small networks on little data differ by their seeds, so several are averaged.
_CAUSE_MEMBERS = 3
#: The words that are read after the first trigger and before the second, and the ways to pool them.
_BETWEEN, _VIEWS = 8, 2
#: The rate of dropout on states, as a share of that on the encoder's vectors.
_INNER_DROPOUT = 0.4
#: How much a pair's plot logit falls with the log odds of its mentions' other pairs.
_RIVALRY = 0.3


class LinkNetwork(nn.Module):
    """The words around a trigger help with order, and lead causes astray: each has its members."""

    def __init__(self, n_in: int, n_features: int, width: int) -> None:
        super().__init__()
        self.order = _OrderMember(n_in, n_features, width)
        self.causes = nn.ModuleList(
            _CauseMember(n_in, n_features, width) for _ in range(_CAUSE_MEMBERS)
        )

    def forward(self, vectors: Tensor, batch: Batch) -> Tensor:
        """(members, pairs, outputs) logits."""
        return torch.stack([member(vectors, batch) for member in (self.order, *self.causes)])


def vote(logits: Tensor) -> Tensor:
    """From (members, pairs, outputs) to (pairs, outputs)."""
    order_share = logits.new_tensor([0.0, 0.7, 0.35, 0.5])
    return logits[1:].mean(0).lerp(logits[0], order_share)


def _output(width: int) -> nn.Linear:
    layer = Linear(width, len(_PRIORS))
    layer.bias = nn.Parameter(torch.tensor(_PRIORS))
    return layer


class _OrderMember(ContextPairs):
    def __init__(self, n_in: int, n_features: int, width: int) -> None:
        super().__init__(n_in, n_features, width)
        self.output = _output(width)

    def forward(self, vectors: Tensor, batch: Batch) -> Tensor:
        return torch.cat([self.output(gelu(block)) for block in self.states(vectors, batch)])


class _CauseMember(nn.Module):
    """Reads the triggers and, inside a sentence, the words between them and its other pairs."""

    def __init__(self, n_in: int, n_features: int, width: int) -> None:
        super().__init__()
        self.trigger = projection(n_in, width)
        self.sides = Linear(width, 4 * width)
        self.product = Linear(width, width)
        self.from_features = Linear(n_features, width)
        self.time = Linear(width, 1, bias=False)
        self.word = projection(n_in, width)
        self.attend = Linear(width, _VIEWS, bias=False)
        self.positions = nn.Parameter(torch.zeros(2 * _BETWEEN, _VIEWS))
        self.between = Linear(_VIEWS * width, width, bias=False)
        self.own = Linear(width, width)
        self.others = Linear(2 * width, 2 * width)
        self.output = _output(width)

    def forward(self, vectors: Tensor, batch: Batch) -> Tensor:
        ends = torch.stack([batch.triggers[:, 0], batch.triggers[:, 1] - 1], dim=1)
        mentions = self._drop(self.trigger(embedding_bag(ends, vectors)))
        firsts, seconds = self.sides(mentions).chunk(2, dim=-1)
        blocks = zip(batch.pairs.split(BLOCK), batch.features.split(BLOCK), strict=True)
        states = torch.cat([self._pairs(firsts, seconds, *block) for block in blocks])

        sentences = batch.sentences[batch.pairs]
        inside = (sentences[:, 0] == sentences[:, 1]).nonzero()[:, 0]
        pairs = batch.pairs[inside]
        gaps = torch.stack([batch.triggers[pairs[:, 0], 1], batch.triggers[pairs[:, 1], 0]], dim=1)
        between = torch.cat([self._between(vectors, block) for block in gaps.split(BLOCK)])
        states = gelu(states.index_add(0, inside, between))
        states = states.index_add(0, inside, self._among(states[inside], pairs, len(mentions)))

        logits = self.output(self._drop(states))
        times = self.time(mentions)[:, 0]
        changes = torch.zeros_like(logits)
        changes[:, FORWARD] = times[batch.pairs[:, 1]] - times[batch.pairs[:, 0]]
        changes[inside, COLUMNS[PLOT]] = -_rivals(
            logits[inside, COLUMNS[PLOT]], pairs, len(mentions)
        )
        return logits + changes

    def _pairs(self, firsts: Tensor, seconds: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        first, a = firsts.index_select(0, pairs[:, 0]).chunk(2, dim=-1)
        second, b = seconds.index_select(0, pairs[:, 1]).chunk(2, dim=-1)
        return (
            first + second + self.product(self._drop(a * b)) + self.from_features(GAIN * features)
        )

    def _between(self, vectors: Tensor, gaps: Tensor) -> Tensor:
        """From (pairs, 2) extents to (pairs, width). An empty gap gives zeros."""
        steps = torch.arange(_BETWEEN, device=gaps.device)
        rows = torch.cat([gaps[:, :1] + steps, gaps[:, 1:] - 1 - steps], dim=1)
        real = (gaps[:, :1] <= rows) & (rows < gaps[:, 1:])
        needed, places = rows.where(real, 0).unique(return_inverse=True)
        words = embedding(places, self.word(vectors.index_select(0, needed)))
        weights = (self.attend(words) + GAIN * self.positions).masked_fill(~real[..., None], -1e4)
        pooled = (weights.softmax(1) * real[..., None]).mT @ words
        return self.between(self._drop(pooled.flatten(1)))

    def _among(self, states: Tensor, pairs: Tensor, size: int) -> Tensor:
        """What each pair learns from the other pairs of its two mentions."""
        zeros = states.new_zeros(size, states.shape[1])
        pools = [
            zeros.scatter_reduce(0, s[:, None].expand_as(states), states, "amax") for s in pairs.T
        ]
        firsts, seconds = self.others(torch.cat(pools, dim=-1)).chunk(2, dim=-1)
        return gelu(self.own(states) + firsts[pairs[:, 0]] + seconds[pairs[:, 1]])

    def _drop(self, states: Tensor) -> Tensor:
        rate = next(m.p for m in self.trigger.modules() if isinstance(m, nn.Dropout))
        return dropout(states, _INNER_DROPOUT * rate, self.training)


def _rivals(logits: Tensor, pairs: Tensor, size: int) -> Tensor:
    """An event has few plot links, however many events its sentence has."""
    odds = logits.clamp(max=10).exp()
    totals = odds.new_zeros(size).index_add(0, pairs.flatten(), odds.repeat_interleave(2))
    others = (totals[pairs] - odds[:, None]).clamp(min=0)
    return _RIVALRY * (others + _RIVALRY).log().sum(1)
