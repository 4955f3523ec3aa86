"""What the taught models share: their optimizer, and a linear choice among spans."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn.functional import one_hot, pad

from ..text.words import Extent

_STEPS = 35
_SPAN_PENALTY = 0.2
#: Few spans are arguments: their logit before any training, against 0 for choosing none.
_PRIOR = -5.0
#: A span is read at its first word, its last, their mean, the word before and the word after.
_PLACES = 5

_DISTANCES = (-20, -12, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 13, 21)
_WIDTHS = (1, 2, 3, 4, 6, 9, 14, 20)
# One penalty covers all weights, so a feature's scale says how readily the model uses it.
_DISTANCE_SCALE, _SHAPE_SCALE = 0.2, 0.5


def minimize(parameters: list[Tensor], loss: Callable[[], Tensor], penalty: float) -> None:
    """Fit them in place. The penalty is on the matrices, not on vectors of biases."""
    optimizer = torch.optim.LBFGS(
        parameters, max_iter=_STEPS, history_size=10, line_search_fn="strong_wolfe"
    )

    def step() -> Tensor:
        optimizer.zero_grad()
        total = loss() + penalty / 2 * sum(p.square().sum() for p in parameters if p.ndim > 1)
        total.backward()
        return total

    for parameter in parameters:
        parameter.requires_grad_()
    optimizer.step(step)
    for parameter in parameters:
        parameter.requires_grad_(False)


@dataclass(frozen=True)
class Choices:
    """Candidate spans around one anchor or several. Each anchor has its own rows of `words`."""

    words: Tensor  # (words, n) features
    shapes: Tensor  # (spans, m) features
    rows: Tensor  # (4, spans): the first and last word, and those before and after or else -1
    owners: Tensor  # (spans,), the anchor
    n_anchors: int = 1

    @classmethod
    def around(
        cls, anchor: Extent, words: Tensor, spans: Tensor, more: Tensor | None = None
    ) -> Choices:
        """`spans` are (spans, 2) extents among `words`, and `more` has further features of each."""
        positions = torch.arange(len(words))
        distances = positions - positions.clamp(anchor[0], anchor[1] - 1)
        places = [_bucket(distances, _DISTANCES), one_hot(distances.sign() + 1, 3)]
        start, end = spans.T
        facts = [
            (start < anchor[1]) & (end > anchor[0]),
            (start == anchor[0]) & (end == anchor[1]),
            (start < anchor[0]) & (end > anchor[1]),
            start == 0,
            (end - start - 1) / 10,
            torch.full(start.shape, 1 / _SHAPE_SCALE),
        ]
        shapes = [_bucket(end - start, _WIDTHS), torch.stack(facts, 1)]
        return cls(
            torch.cat([words, _DISTANCE_SCALE * torch.cat(places, 1)], 1),
            _SHAPE_SCALE * torch.cat(shapes if more is None else [*shapes, more], 1),
            torch.stack([start, end - 1, start - 1, end.where(end < len(words), -1)]),
            torch.zeros_like(start),
        )

    @classmethod
    def join(cls, parts: Sequence[Choices]) -> Choices:
        offsets = accumulate((len(part.words) for part in parts), initial=0)
        rows = [(p.rows + n).where(p.rows >= 0, -1) for p, n in zip(parts, offsets, strict=False)]
        return cls(
            torch.cat([part.words for part in parts]),
            torch.cat([part.shapes for part in parts]),
            torch.cat(rows, 1),
            torch.cat([part.owners + i for i, part in enumerate(parts)]),
            len(parts),
        )

    @property
    def n_weights(self) -> int:
        return _PLACES * self.words.shape[1] + self.shapes.shape[1]

    def logits(self, weights: Tensor) -> Tensor:
        """From (labels, n_weights) to (spans, labels)."""
        width = self.words.shape[1]
        of_words, of_shapes = weights.split([_PLACES * width, self.shapes.shape[1]], 1)
        scores = (of_words.reshape(-1, width) @ self.words.T).unflatten(0, (-1, _PLACES))
        # A row of zeros goes first, which stands for no word and starts the running totals.
        at_first, at_last, inside, before, after = pad(scores, (1, 0)).permute(1, 2, 0).unbind()
        first, last, previous, following = self.rows + 1
        totals = inside.cumsum(0)
        means = totals.index_select(0, last) - totals.index_select(0, first - 1)
        return (
            at_first.index_select(0, first)
            + at_last.index_select(0, last)
            + means / (last - first + 1)[:, None]
            + before.index_select(0, previous)
            + after.index_select(0, following)
            + self.shapes @ of_shapes.T
            + _PRIOR
        )

    def log_totals(self, logits: Tensor) -> Tensor:
        """(anchors, labels): the log of the sum over each anchor's spans and over choosing none."""
        totals = logits.new_ones(self.n_anchors, logits.shape[1])
        return totals.index_add(0, self.owners, logits.clamp(max=60).exp()).log()

    def probabilities(self, weights: Tensor) -> Tensor:
        logits = self.logits(weights)
        return (logits - self.log_totals(logits)[self.owners]).exp().clamp(max=1)


@dataclass(frozen=True)
class GoldChoices:
    choices: Choices
    labels: list[int]  # those on offer, as rows of the weights
    marked: Tensor  # (spans, labels on offer), 1 for a right one


def fit_choices(groups: Sequence[GoldChoices], n_labels: int) -> Tensor:
    """(labels, n_weights). Each row is the sum of a part of its own and one that all share."""
    size = groups[0].choices.n_weights
    shared, own = torch.zeros(1, size), torch.zeros(n_labels, size)
    # Each right span is one choice, and a label without any must choose none.
    counts = [
        torch.zeros(g.choices.n_anchors, len(g.labels)).index_add(0, g.choices.owners, g.marked)
        for g in groups
    ]

    def loss() -> Tensor:
        weights, total = shared + own, torch.zeros(())
        for group, count in zip(groups, counts, strict=True):
            logits = group.choices.logits(weights[group.labels])
            total = total + (group.choices.log_totals(logits) * count.clamp(min=1)).sum()
            total = total - (logits * group.marked).sum()
        return total

    minimize([shared, own], loss, _SPAN_PENALTY)
    return rounded(shared + own)


def whitening(vectors: Tensor) -> Tensor:
    """A matrix that damps the directions in which all words vary, and gives a length of about 1."""
    variances, directions = torch.linalg.eigh(vectors.T.cov(correction=0))
    damped = variances + variances.mean()
    return directions / (damped * (variances / damped).sum()).sqrt()


def all_spans(length: int, max_width: int) -> Tensor:
    """(spans, 2) extents."""
    first, last = torch.triu_indices(length, length)
    return torch.stack([first, last + 1], 1)[last - first < max_width]


def rounded(weights: Tensor) -> Tensor:
    """As they will be stored, so that a pipeline gives the same results before it is saved."""
    return weights.half().float()


def _bucket(values: Tensor, limits: Sequence[int]) -> Tensor:
    return one_hot(torch.bucketize(values, torch.tensor(limits)), len(limits) + 1)
