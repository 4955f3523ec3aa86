"""The linker's training loss."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ..words import Extent
from .linker_types import LinkScores, Proposals, ScoredSet

#: For each of the type's roles, its gold spans.
GoldLinks = Sequence[set[Extent]]

#: The weight of each set of candidates, where there is a proposer's loss beside them.
_SET_WEIGHT = 0.5


def link_loss(scores: LinkScores, gold: GoldLinks) -> Tensor:
    total = torch.stack([_set_loss(scored, gold) for scored in scores.sets]).sum()
    if scores.proposals is None:
        return total
    return sum(_proposal_losses(scores.proposals, gold), _SET_WEIGHT * total)


def _set_loss(scored: ScoredSet, gold: GoldLinks) -> Tensor:
    """A binary loss for each candidate and role, or else the cross-entropy of equation 4."""
    linked = [[float(span in spans) for spans in gold] for span in scored.spans]
    target = scored.logits.new_tensor(linked).reshape(scored.logits.shape)
    if scored.empty is None:
        return binary_cross_entropy_with_logits(scored.logits, target, reduction="sum")
    # A span with two gold roles has half of its target on each.
    target = torch.cat([target, ~target.any(-1, keepdim=True)], dim=-1)
    logits = torch.cat([scored.logits, scored.empty[:, None]], dim=-1)
    return cross_entropy(logits, target / target.sum(-1, keepdim=True), reduction="sum")


def _proposal_losses(proposals: Proposals, gold: GoldLinks) -> Iterator[Tensor]:
    max_width = proposals.spans.shape[-1]
    for role, spans in enumerate(gold):
        if not spans:
            yield -proposals.empty[role]
        for start, end in spans:
            # No proposal is too wide or leaves its sentence; such gold trains only the sets.
            if end - start <= max_width:
                log_prob = proposals.spans[role, start, end - start - 1]
                if log_prob > -1e3:
                    yield -log_prob / len(spans)
