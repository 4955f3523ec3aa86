"""The linker's training loss."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..words import Extent
from .linker_network import LinkScores

#: For each of the type's roles, its gold spans.
GoldLinks = Sequence[set[Extent]]

_SET_WEIGHT = 0.5


def link_loss(scores: LinkScores, gold: GoldLinks) -> Tensor:
    """The proposer's cross-entropy, and a binary one for each candidate and role.

    Binary, where the paper has a softmax over the roles, so that a span can fill two.
    """
    terms = []
    max_width = scores.proposals.shape[-1]
    for role, spans in enumerate(gold):
        if not spans:
            terms.append(-scores.empty[role])
        for start, end in spans:
            # No proposal is too wide or leaves its sentence; such gold trains only the sets.
            if end - start <= max_width:
                log_prob = scores.proposals[role, start, end - start - 1]
                if log_prob > -1e3:
                    terms.append(-log_prob / len(spans))
    for scored in scores.sets:
        target = [[float(span in spans) for spans in gold] for span in scored.spans]
        expected = scored.logits.new_tensor(target).reshape(scored.logits.shape)
        total = binary_cross_entropy_with_logits(scored.logits, expected, reduction="sum")
        terms.append(_SET_WEIGHT * total)
    return torch.stack(terms).sum()
