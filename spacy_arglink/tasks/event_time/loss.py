"""The loss of `event_time`."""

from __future__ import annotations

from collections.abc import Callable

import numpy
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from .pointers import MASKED, Batch, Starts, role_odds
from .queries import CONTEXT_WORDS, MAX_WIDTH, ROLES, TIME

#: The weight of the roles, which only help to find the time.
_AUXILIARY = 0.13
#: The weight of a time in gold with roles, which marks none in another sentence, and in other gold.
_WITH_ROLES, _WITHOUT_ROLES = 0.6, 2.0


def time_loss(batch: Batch, starts: Starts, ends: Callable[[Tensor, Tensor], Tensor]) -> Tensor:
    """The sum over the batch's triggers. `ends` takes the positions of triggers and first words.

    Gold without roles trains the setting alone, and so never teaches that a clause or a duration
    is no time. A gold time beyond the window teaches nothing.
    """
    device, items = batch.triggers.device, batch.items
    counts = [len(item.triggers) for item in items]
    bases = numpy.cumsum([0, *counts])
    gold = numpy.concatenate(
        [item.gold + numpy.array([bases[i], 0, 0, 0]) for i, item in enumerate(items)]
    )
    triggers, first, end, labels = torch.as_tensor(gold, device=device).T
    has_roles = torch.as_tensor(numpy.repeat([i.has_roles for i in items], counts), device=device)
    right = torch.zeros_like(starts.setting, dtype=torch.bool)
    right[:, -1] = True
    right[triggers[labels == TIME], -1] = False
    columns = first.clamp(-CONTEXT_WORDS, CONTEXT_WORDS) + CONTEXT_WORDS
    within = (first.abs() <= CONTEXT_WORDS) & batch.inside[triggers, columns]
    triggers, columns, extra, labels = (
        values[within] for values in (triggers, columns, end - first - 1, labels)
    )
    is_time = labels == TIME
    right[triggers[is_time], columns[is_time]] = True

    chances = starts.either().where(has_roles[:, None], starts.setting)
    weights = torch.where(has_roles, _WITH_ROLES, _WITHOUT_ROLES) * right.any(1)
    total = -(weights * chances.masked_fill(~right, MASKED).logsumexp(1)).sum()

    roles = torch.full_like(batch.words, len(ROLES))
    roles[triggers[~is_time], columns[~is_time]] = labels[~is_time]
    roles, known = roles[starts.pairs], has_roles[starts.pairs[0]]
    logits, roles, attachment = starts.roles[known], roles[known], starts.attachment[known]
    total += binary_cross_entropy_with_logits(
        role_odds(logits), (roles == 0).float(), reduction="sum"
    )
    total += _AUXILIARY * cross_entropy(logits, roles, reduction="sum")
    total -= _AUXILIARY * attachment[roles < len(ROLES)].sum() / 2

    lasts = ends(batch.triggers[triggers], batch.words[triggers, columns]).log_softmax(1)
    chosen = lasts.gather(1, extra.clamp(max=MAX_WIDTH - 1)[:, None])[:, 0]
    possible = (extra < MAX_WIDTH) & (chosen > MASKED / 2)
    return total - (torch.where(is_time, 1.0, _AUXILIARY) * possible * chosen).sum()
