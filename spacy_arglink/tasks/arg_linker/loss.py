"""The linker's training loss."""

from __future__ import annotations

from collections.abc import Sequence

import numpy
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...text.words import Extent
from .types import LinkScores, Proposals, ScoredSet

#: For each of the type's roles, its gold spans.
GoldLinks = Sequence[set[Extent]]

#: The weight of each set of candidates, where there is a proposer's loss beside them.
_SET_WEIGHT = 0.5


def link_loss(results: Sequence[LinkScores], golds: Sequence[GoldLinks]) -> Tensor:
    """The mean over the events."""
    events = list(zip(results, golds, strict=True))
    sets = [(scored, gold) for scores, gold in events for scored in scores.sets]
    if sets[0][0].empty is None:
        total = _binary_loss(sets)
    else:
        total = torch.stack([_softmax_loss(scored, gold) for scored, gold in sets]).sum()
    if proposals := [(scores.proposals, gold) for scores, gold in events if scores.proposals]:
        total = _SET_WEIGHT * total + _proposal_loss(proposals)
    return total / len(events)


def _linked(scored: ScoredSet, gold: GoldLinks) -> list[float]:
    return [float(span in spans) for span in scored.spans for spans in gold]


def _binary_loss(sets: list[tuple[ScoredSet, GoldLinks]]) -> Tensor:
    logits = torch.cat([scored.logits.flatten() for scored, _ in sets])
    target = logits.new_tensor([value for scored, gold in sets for value in _linked(scored, gold)])
    return binary_cross_entropy_with_logits(logits, target, reduction="sum")


def _softmax_loss(scored: ScoredSet, gold: GoldLinks) -> Tensor:
    """The cross-entropy of equation 4. A span with two gold roles has half its target on each."""
    assert scored.empty is not None
    target = scored.logits.new_tensor(_linked(scored, gold)).reshape(scored.logits.shape)
    target = torch.cat([target, ~target.any(-1, keepdim=True)], dim=-1)
    logits = torch.cat([scored.logits, scored.empty[:, None]], dim=-1)
    return cross_entropy(logits, target / target.sum(-1, keepdim=True), reduction="sum")


def _proposal_loss(events: list[tuple[Proposals, GoldLinks]]) -> Tensor:
    log_probs = torch.cat([part.flatten() for p, _ in events for part in (p.spans, p.empty)])
    target = torch.cat([part.flatten() for p, gold in events for part in _targets(p, gold)])
    # Gold that cannot be proposed, such as a span that is too wide, trains only the sets.
    return -(log_probs * target.to(log_probs.device) * (log_probs > -1e3)).sum()


def _targets(proposals: Proposals, gold: GoldLinks) -> tuple[Tensor, Tensor]:
    target = numpy.zeros(proposals.spans.shape, dtype="float32")
    for role, spans in enumerate(gold):
        for start, end in spans:
            if end - start <= target.shape[-1]:
                target[role, start, end - start - 1] += 1 / len(spans)
    return torch.from_numpy(target), torch.tensor([float(not spans) for spans in gold])
