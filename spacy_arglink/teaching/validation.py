"""Fitting the taught models, with scores by cross-validation."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import torch
from spacy.scorer import PRFScore
from torch import Tensor

from ..backend.host import building
from ..pipe.calibration import fit_platt
from ..tasks.arg_linker.decoding import choose_links
from ..text.words import Extent
from .arguments import ArgumentData, ArgumentModel, LinkedEvent
from .base import Base
from .examples import FOLDS, Sentence
from .triggers import TriggerData, TriggerModel

#: The calibration rests on the held-out links that score at least this, if there are enough.
_LEAST_SCORE, _LEAST_LINKS = 0.02, 100

Advance = Callable[[], object]  # called after each fit


@contextmanager
def plain_tensors() -> Iterator[None]:
    """Float32 on the CPU without gradients, whatever the host program has set."""
    no_autocast = torch.autocast("cpu", enabled=False)
    with building(), torch.inference_mode(False), torch.no_grad(), no_autocast:
        yield


def validate_triggers(
    base: Base, data: TriggerData, sentences: Sequence[Sentence], threshold: float, advance: Advance
) -> dict[str, PRFScore]:
    """By type. Where only some triggers are marked, no prediction counts as false."""
    scores = {name: PRFScore() for name in data.types}
    for fold in range(FOLDS):
        held_out = [sentence for sentence in sentences if sentence.fold == fold]
        can_fit = any(sentence.events for sentence in sentences if sentence.fold != fold)
        model = data.fit(fold) if can_fit and held_out else None
        for sentence in held_out:
            gold = {(event.trigger, event.type) for event in sentence.events}
            found = _found(base, model, sentence, threshold) if model else set()
            for key in gold | found if sentence.is_complete else gold:
                scores[key[1]].score_set({key} & found, {key} & gold)
        advance()
    return scores


def _found(
    base: Base, model: TriggerModel, sentence: Sentence, threshold: float
) -> set[tuple[Extent, str]]:
    whole = [(0, len(sentence.texts))]
    triggers = model.find(base, sentence.texts, sentence.views[0], whole, threshold, set())
    return {(trigger.extent, trigger.type) for trigger in triggers}


def fit_arguments(
    data: ArgumentData, threshold: float, advance: Advance
) -> tuple[ArgumentModel, dict[tuple[str, str], PRFScore]]:
    """The model, calibrated on the held-out events, and their scores by type and role."""
    held_out: list[tuple[LinkedEvent, Tensor]] = []
    for fold in range(FOLDS):
        if events := [event for event in data.events if event.fold == fold]:
            model = data.fit(fold)
            held_out += [(event, model.logits(event.gold.type, event.choices)) for event in events]
        advance()
    model = data.fit()
    advance()

    def links(event: LinkedEvent, scores: Tensor, least: float) -> dict[tuple[Extent, str], float]:
        roles = data.ontology[event.gold.type]
        likely = (scores >= least).any(1)
        spans = list(map(tuple, event.spans[likely].tolist()))
        chosen = choose_links(
            spans,
            scores[likely].tolist(),
            list(roles.values()),
            sentences=dict.fromkeys(spans, 0),
            threshold=least,
            second_role_threshold=model.second_threshold(event.gold.type),
            link_all=False,
        )
        return {(link.span, list(roles)[link.role]): link.score for link in chosen}

    judged = [
        (score, link in (event.gold.links or ()))
        for event, logits in held_out
        for link, score in links(event, logits.sigmoid(), _LEAST_SCORE).items()
    ]
    if len(judged) >= _LEAST_LINKS:
        model = replace(model, calibration=fit_platt(judged))
    slope, shift = model.calibration
    scores: defaultdict[tuple[str, str], PRFScore] = defaultdict(PRFScore)
    for event, logits in held_out:
        found = set(links(event, (logits * slope + shift).sigmoid(), threshold))
        gold = set(event.gold.links or ())
        for link in found | gold:
            scores[event.gold.type, link[1]].score_set({link} & found, {link} & gold)
    return model, dict(sorted(scores.items()))
