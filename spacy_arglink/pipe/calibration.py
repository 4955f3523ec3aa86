"""Turning scores into probabilities on dev data (Platt, 1999; Guo et al., 2017)."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from spacy.tokens import Doc
from spacy.training import Example
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

#: With fewer predictions than this, a fit would follow their noise.
LEAST = 200

#: Runs the pipeline on gold under each setting of `given`, with these changes to the head's
#: attributes, and returns the examples for each setting.
Predict = Callable[[list[Doc], Mapping[str, Mapping[str, Any]]], dict[str, list[Example]]]
Judged = Sequence[tuple[float, bool]]


class Choice(NamedTuple):
    scores: list[float]
    label: int
    right: bool


def is_enough(judged: Sequence[Any]) -> bool:
    return len(judged) >= LEAST


def fit_platt(judged: Judged) -> list[float]:
    """The slope and the shift of the logits that explain the outcomes best."""
    scores, right = torch.tensor(judged, dtype=torch.float64).T
    logits = scores.logit(eps=1e-7)
    # The slope stays positive, so that the ranking does not change.
    log_slope, shift = _minimize(
        lambda p: binary_cross_entropy_with_logits(logits * p[0].exp() + p[1], right), 2
    )
    return [round(log_slope.exp().item(), 4), round(shift.item(), 4)]


def fit_temperature(judged: Sequence[Choice]) -> float:
    """The factor for the logits under which the chosen label's score is its chance."""
    logits = torch.tensor([c.scores for c in judged], dtype=torch.float64).clamp(min=1e-30).log()
    chosen = torch.tensor([[choice.label] for choice in judged])
    right = torch.tensor([choice.right for choice in judged], dtype=torch.float64)

    def loss(log_scale: Tensor) -> Tensor:
        scores = (logits * log_scale.exp()).softmax(1).gather(1, chosen)[:, 0]
        return binary_cross_entropy_with_logits(scores.logit(eps=1e-7), right)

    return round(_minimize(loss, 1).exp().item(), 4)


@torch.enable_grad()
def _minimize(loss: Callable[[Tensor], Tensor], size: int) -> Tensor:
    values = torch.zeros(size, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([values], max_iter=100, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimizer.zero_grad()
        # A slight pull towards no change keeps the fit finite where every prediction is right.
        total = loss(values) + 1e-3 * values.square().sum()
        total.backward()
        return total

    optimizer.step(step)
    return values.detach()
