"""Turning scores into probabilities on dev data (Platt, 1999; Guo et al., 2017)."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..annotations import DiscourseRelation
from ..discourse.component import DiscourseRel
from ..discourse.scoring import match_relations
from ..discourse.senses import LEVELS, agreeing
from ..events.linker import ArgLinker
from ..events.linker_types import Source
from ..events.scoring import judge_links
from ..heads.pipe import CALIBRATION
from . import evaluation

#: With fewer predictions than this, a fit would follow their noise.
LEAST = 200
#: Links are fitted down to this raw score, so that thresholds below the default hold too.
_LOWEST = 0.1

Judged = Sequence[tuple[float, bool]]


def calibrate(nlp: Language, gold: list[Doc]) -> None:
    """Fit the linker's and the discourse head's scales to documents that they never trained on."""
    linkers: list[ArgLinker] = evaluation.components(nlp, ArgLinker)
    heads: list[DiscourseRel] = evaluation.components(nlp, DiscourseRel)
    for head in (*linkers, *heads):
        head.learnt.pop(CALIBRATION, None)
    events = [doc for doc in gold if doc._.events]
    for linker in linkers:
        with evaluation.setting([linker], threshold=_LOWEST):
            predicted = evaluation.predict(nlp, events, ["triggers", "spans"])
        given = Source.ARGUMENTS if evaluation.all_linked(events) else Source.MENTIONS
        linker.cfg[CALIBRATION] = {
            source.name: fit_line(judged)
            for source, name in ((Source.PROPOSED, "triggers"), (given, "spans"))
            if len(judged := _links(predicted[name])) >= LEAST
        }
    related = [doc for doc in gold if doc._.discourse_relations]
    for head in heads:
        examples = evaluation.predict(nlp, related, ["triggers"])["triggers"]
        head.cfg[CALIBRATION] = _scales(examples)


def fit_line(judged: Judged) -> list[float]:
    """The slope and the shift of the logits that explain the outcomes best."""
    scores, right = torch.tensor(judged, dtype=torch.float64).T
    logits = scores.logit(eps=1e-7)
    # The slope stays positive, so that the ranking does not change.
    log_slope, shift = _minimize(
        lambda p: binary_cross_entropy_with_logits(logits * p[0].exp() + p[1], right), 2
    )
    return [round(log_slope.exp().item(), 4), round(shift.item(), 4)]


def fit_scale(probabilities: Sequence[Sequence[float]], right: Sequence[Sequence[bool]]) -> float:
    """The factor for the logits under which the best label's score is its chance."""
    logits = torch.tensor(probabilities, dtype=torch.float64).clamp(min=1e-30).log()
    hits = torch.tensor(right).gather(1, logits.argmax(1, keepdim=True))[:, 0].double()

    def loss(log_scale: Tensor) -> Tensor:
        best = (logits * log_scale.exp()).softmax(1).amax(1)
        return binary_cross_entropy_with_logits(best.logit(eps=1e-7), hits)

    return round(_minimize(loss, 1).exp().item(), 4)


def _links(examples: list[Example]) -> Judged:
    return [(s, right) for eg in examples for s, right in judge_links(eg) if s is not None]


def _scales(examples: list[Example]) -> dict[str, float]:
    """One for the senses, and one for those of each predicted kind that is common enough."""
    groups: dict[str, list[tuple[list[float], list[bool]]]] = {}
    for gold, ours in match_relations(examples):
        if ours is not None and gold.accepted_senses:
            for key in ("senses", ours.kind):
                groups.setdefault(key, []).append(_senses(gold, ours))
    return {
        key: fit_scale([scores for scores, _ in group], [right for _, right in group])
        for key, group in groups.items()
        if len(group) >= LEAST
    }


def _senses(gold: DiscourseRelation, ours: DiscourseRelation) -> tuple[list[float], list[bool]]:
    scores = ours.sense_distribution or {}
    return list(scores.values()), agreeing(list(scores), gold.accepted_senses, LEVELS[-1])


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
