"""The calibration of senses: a temperature for all, and one for each common kind."""

from __future__ import annotations

from spacy.training import Example

from ...pipe.calibration import Choice, fit_temperature, is_enough
from .scoring import judge_senses, match_relations


def fit_scales(examples: list[Example]) -> dict[str, float]:
    groups: dict[str, list[Choice]] = {}
    for predicted, right in judge_senses(match_relations(examples)):
        scores = predicted.sense_distribution or {}
        choice = Choice(list(scores.values()), list(scores).index(predicted.sense or ""), right)
        for key in ("senses", predicted.kind):
            groups.setdefault(key, []).append(choice)
    return {key: fit_temperature(group) for key, group in groups.items() if is_enough(group)}
