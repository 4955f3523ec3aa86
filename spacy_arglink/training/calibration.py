"""Turning scores into probabilities on dev data (Platt, 1999; Guo et al., 2017)."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from wasabi import msg

from ..evaluation import predictions
from ..pipe.head import CALIBRATION
from ..pipe.model import get_network
from ..tasks.arg_linker.component import ArgLinker
from ..tasks.arg_linker.scoring import judge_links
from ..tasks.arg_linker.types import Source
from ..tasks.discourse_rel.component import DiscourseRel
from ..tasks.discourse_rel.scoring import judge_senses, match_relations

#: With fewer predictions than this, a fit would follow their noise.
LEAST = 200
#: Links are fitted down to this raw score, so that thresholds below the default hold too.
_LOWEST = 0.1

Judged = Sequence[tuple[float, bool]]


class Choice(NamedTuple):
    scores: list[float]
    label: int
    right: bool


def calibrate(nlp: Language, gold: list[Doc]) -> None:
    """Fit the linker's and the discourse head's scales to documents that they never trained on."""
    linkers: list[ArgLinker] = predictions.components(nlp, ArgLinker)
    heads: list[DiscourseRel] = predictions.components(nlp, DiscourseRel)
    for head in (*linkers, *heads):
        head.learnt.pop(CALIBRATION, None)
    for linker in linkers:
        if get_network(linker.model).empty is None:
            linker.cfg[CALIBRATION] = _lines(nlp, linker, [doc for doc in gold if doc._.events])
    related = [doc for doc in gold if doc._.discourse_relations]
    for head in heads:
        examples = predictions.predict(nlp, related, ["triggers"])["triggers"]
        head.cfg[CALIBRATION] = _scales(examples)
    for head in (*linkers, *heads):
        if fits := head.cfg.get(CALIBRATION):
            msg.good(f"Calibrated {head.name}: {fits}")
        else:
            msg.warn(f"{head.name} is not calibrated: see Calibration in docs/training.md.")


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


def _lines(nlp: Language, linker: ArgLinker, gold: list[Doc]) -> dict[str, list[float]]:
    sources = {"spans": Source.ARGUMENTS if predictions.all_linked(gold) else Source.MENTIONS}
    if get_network(linker.model).n_proposals:
        sources["triggers"] = Source.PROPOSED
    predicted = predictions.predict(
        nlp, gold, list(sources), lambda given: _lenient(linker, sources[given])
    )
    lines = {}
    for given, examples in predicted.items():
        judged = [(s, right) for eg in examples for s, right in judge_links(eg) if s is not None]
        if len(judged) >= LEAST:
            lines[sources[given].name] = fit_platt(judged)
    return lines


def _lenient(linker: ArgLinker, source: Source) -> AbstractContextManager[None]:
    """Settings under which the linker gives the links to fit."""
    if source is not Source.ARGUMENTS:
        return predictions.setting([linker], threshold=_LOWEST)
    # Every role of every span. The chosen ones are often right only because each span must
    # have a role, and a fit to those would let too many second roles pass.
    roomy = {name: dict.fromkeys(roles, sys.maxsize) for name, roles in linker.ontology.items()}
    cfg = {**linker.cfg, "ontology": roomy}
    return predictions.setting([linker], threshold=0.0, second_role_threshold=0.0, cfg=cfg)


def _scales(examples: list[Example]) -> dict[str, float]:
    """One for the senses, and one for those of each predicted kind that is common enough."""
    groups: dict[str, list[Choice]] = {}
    for ours, right in judge_senses(match_relations(examples)):
        scores = ours.sense_distribution or {}
        choice = Choice(list(scores.values()), list(scores).index(ours.sense or ""), right)
        for key in ("senses", ours.kind):
            groups.setdefault(key, []).append(choice)
    return {key: fit_temperature(group) for key, group in groups.items() if len(group) >= LEAST}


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
