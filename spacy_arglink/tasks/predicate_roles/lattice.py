"""A semi-Markov CRF over the ways to lay labelled spans on a row of words, without overlaps."""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import softplus

MASKED = -1e4


@dataclass(frozen=True)
class Lattice:
    """A span with a role scores `first + last + spans`, and a word in no span scores zero."""

    first: Tensor  # (rows, words, roles)
    last: Tensor  # (rows, words, roles)
    spans: Tensor  # (rows, first word, last word), MASKED where there can be none

    def nll(self, gold: Tensor) -> Tensor:
        """(rows,), for (spans, 4) gold: the row, the first word, the last word and the role."""
        row, first, last, role = gold.T
        scores = self.first[row, first, role] + self.last[row, last, role]
        total = _prefix_totals(self._any_role())[:, -1]
        return total.index_add(0, row, -scores - self.spans[row, first, last])

    def likely(self, least: float) -> tuple[Tensor, Tensor]:
        """The spans with at least this probability, in the form of `gold`, and those chances."""
        scores = self._any_role()
        before = _prefix_totals(scores)
        after = _prefix_totals(scores.flip(1, 2).transpose(1, 2)).flip(1)
        chances = (before[:, :-1, None] + scores + after[:, None, 1:] - after[:, :1, None]).exp()
        spans = (chances >= least).nonzero()
        row, first, last = spans.T
        roles = (self.first[row, first] + self.last[row, last]).softmax(-1)
        chances = roles * chances[row, first, last, None]
        index, role = (chances >= least).nonzero().T
        return torch.cat([spans[index], role[:, None]], dim=1), chances[index, role].clamp(max=1)

    def _any_role(self) -> Tensor:
        """The log of the sum over roles, as a product that spares a fourth dimension."""
        first, last = self.first.logsumexp(-1, keepdim=True), self.last.logsumexp(-1, keepdim=True)
        shared = self.first.softmax(-1) @ self.last.softmax(-1).transpose(1, 2)
        return (shared + 1e-20).log() + first + last.transpose(1, 2) + self.spans


def _prefix_totals(scores: Tensor) -> Tensor:
    """(rows, words + 1): the log of the total weight of the layouts of each prefix."""
    diagonal = scores.diagonal(dim1=1, dim2=2)
    steps = scores.diagonal_scatter(softplus(diagonal), dim1=1, dim2=2)
    totals = scores.new_zeros(len(scores), 1)
    for last, column in enumerate(steps.transpose(1, 2).contiguous().unbind(1)):
        total = (totals + column[:, : last + 1]).logsumexp(1, keepdim=True)
        totals = torch.cat([totals, total], dim=1)
    return totals
