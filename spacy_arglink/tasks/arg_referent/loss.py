"""The loss of referents, and of the mentions and antecedents that lead to them."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from .gold import NO_ENTITY, Target
from .mentions import Form
from .network import REACH, Resolution

#: Weights in the loss. An argument's referent has 1.
_ANTECEDENT, _TAG = 0.4, 0.25


def referent_loss(results: Sequence[Resolution], targets: Sequence[Target]) -> Tensor:
    pairs = zip(results, targets, strict=True)
    total = torch.stack([_pointer_loss(r, t) + _mention_loss(r, t) for r, t in pairs]).sum()
    return 10 * total / sum(len(result.mentions) for result in results)


def _pointer_loss(result: Resolution, target: Target) -> Tensor:
    right = result.anchors.new_zeros(len(target.answers), len(result.mentions), dtype=torch.bool)
    rows = [row for row, words in enumerate(target.answers) for _ in words]
    right[rows, [word for words in target.answers for word in words]] = True
    right = right[:, result.anchors]
    right = torch.cat([right, ~right.any(-1, keepdim=True)], dim=-1)
    return _marginal_nll(result.referents, right) @ result.referents.new_tensor(target.weights)


def _mention_loss(result: Resolution, target: Target) -> Tensor:
    """Of anchors, forms and edges, and of antecedents where the gold has chains."""
    mentions, integers = target.mentions, result.anchors.new_tensor
    anchors = integers([m.anchor for m in mentions])
    rows = torch.searchsorted(result.anchors, anchors)
    marked = torch.zeros_like(result.mentions).index_fill(0, anchors, 1)
    total = binary_cross_entropy_with_logits(
        result.mentions, marked, None if target.complete else marked, reduction="sum"
    )
    forms = integers([[form in m.forms for form in Form] for m in mentions]).view(-1, len(Form))
    total = total + _marginal_nll(result.forms[rows], forms.bool()).sum()
    steps = integers([[m.anchor - m.extent[0], m.extent[1] - 1 - m.anchor] for m in mentions])
    steps = steps.view(-1, 2).T
    edges = result.edges[:, rows].gather(2, steps.clamp(max=REACH - 1)[..., None])[..., 0]
    total = _TAG * (total - edges[(steps < REACH) & edges.isfinite()].sum())
    if not target.complete:
        return total
    entities = torch.full_like(result.anchors, NO_ENTITY)
    entities[rows] = integers([m.entity for m in mentions])
    earlier = ((entities[:, None] == entities) & (entities != NO_ENTITY)).tril(-1)
    right = earlier | torch.diag(~earlier.any(-1))
    return total + _ANTECEDENT * _marginal_nll(result.antecedents, right).sum()


def _marginal_nll(log_probabilities: Tensor, right: Tensor) -> Tensor:
    return -log_probabilities.masked_fill(~right, -torch.inf).logsumexp(-1)
