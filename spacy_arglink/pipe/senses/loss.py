"""The training losses of kinds and senses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from ...annotations import DiscourseRelation

#: A connective gives most of a sense away, so the relations without one count for more.
_SENSE_WEIGHTS = {"Implicit": 1.0, "Explicit": 0.4, "AltLex": 0.4}
_KIND_WEIGHT = 0.4
_LEVEL_WEIGHTS = (0.2, 0.4, 0.4)


@dataclass(frozen=True)
class RelationTarget:
    kinds: list[bool]  # those that are right
    senses: list[list[bool]]  # for each level, or for the one flat list, those that are right
    sense_weight: float
    implicit: bool = False
    cues: Sequence[int] = ()  # the right places in `RelationScores.cues`, if they are to be learnt


def sense_weight(relations: Sequence[DiscourseRelation]) -> float:
    """How much the sense of a pair with this gold counts: nothing, if it has none."""
    weights = [_SENSE_WEIGHTS.get(r.kind, 1.0) for r in relations if r.accepted_senses]
    return max(weights, default=0.0)


def hierarchical_loss(kinds: Tensor, senses: Tensor, targets: Sequence[RelationTarget]) -> Tensor:
    kind_loss = _marginal_nll(kinds, [target.kinds for target in targets])
    sense_loss = sum(
        weight * _marginal_nll(senses, [target.senses[level] for target in targets])
        for level, weight in enumerate(_LEVEL_WEIGHTS)
    )
    weights = senses.new_tensor([target.sense_weight for target in targets])
    # Scaled so that, in the shared encoder, relations pull about as hard as events.
    return 4 * (_KIND_WEIGHT * kind_loss + weights * sense_loss).mean()


def cue_loss(cues: Sequence[Tensor], targets: Sequence[RelationTarget]) -> Tensor:
    """For finding a pair's connective, or that it has none."""
    padded = pad_sequence(list(cues), batch_first=True, padding_value=-torch.inf)
    places = range(padded.shape[1])
    right = [[not target.cues or i in target.cues for i in places] for target in targets]
    return 4 * _marginal_nll(padded, right).mean()


def flat_loss(kinds: Tensor, senses: Tensor, targets: Sequence[RelationTarget]) -> Tensor:
    """The paper's cross-entropy. Several gold senses share the target equally."""
    right = senses.new_tensor([target.senses[0] for target in targets])
    sense_loss = cross_entropy(senses, right / right.sum(-1, keepdim=True), reduction="none")
    has_sense = senses.new_tensor([target.sense_weight > 0 for target in targets])
    return (
        _marginal_nll(kinds, [target.kinds for target in targets]) + has_sense * sense_loss
    ).mean()


def _marginal_nll(logits: Tensor, right: list[list[bool]]) -> Tensor:
    """For each row, minus the log probability of all its right labels together."""
    wrong = ~torch.tensor(right, device=logits.device)
    return logits.logsumexp(-1) - logits.masked_fill(wrong, -torch.inf).logsumexp(-1)
