"""Scores for statuses and attributes, over the gold events whose exact trigger has a prediction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from spacy.training import Example

from ...annotations import Event
from ...annotations.coverage import annotates
from ...annotations.storage import Offsets, offsets
from ...corpora.attributes import attribute_labels
from ...pipe.calibration_error import calibration_error
from ...pipe.metrics import Counts, label_scores, precision_recall_f
from .gold import ATTRIBUTES, NOT_ACTUAL, accepted_statuses


class Judgement(NamedTuple):
    accepted: tuple[str, ...]
    status: str
    score: float | None


def judge_statuses(example: Example) -> list[Judgement]:
    found = {offsets(e.trigger): e for e in example.predicted._.events or () if e.status}
    return [
        Judgement(accepted, event.status, event.status_score)
        for trigger, accepted in accepted_statuses(example.reference)
        if (event := found.get(offsets(trigger)))
    ]


def judge_exact(example: Example) -> list[Judgement]:
    """Nothing for a Doc with partial labels, whose exact ones are mostly `actual`."""
    return [] if NOT_ACTUAL in example.reference.spans else judge_statuses(example)


def count_attributes(example: Example) -> Counts:
    """By label, and by whether the gold has it and whether the prediction has it."""
    counts: Counts = Counter()
    if not annotates(example.reference, ATTRIBUTES):
        return counts
    found: dict[Offsets, list[Event]] = {}
    if annotates(example.predicted, ATTRIBUTES):
        for event in example.predicted._.events:
            found.setdefault(offsets(event.trigger), []).append(event)
    for event in example.reference._.events:
        if at_trigger := found.get(offsets(event.trigger)):
            # Events that share a trigger are paired in order, and the last prediction is reused.
            guess = at_trigger.pop(0) if len(at_trigger) > 1 else at_trigger[0]
            gold, predicted = (set(attribute_labels(e.attributes)) for e in (event, guess))
            counts.update((label, label in gold, label in predicted) for label in gold | predicted)
    return counts


def attribute_figures(counts: Mapping[Any, Any]) -> dict[str, Any]:
    right = sum(n for (_, gold, predicted), n in counts.items() if gold and predicted)
    total = sum(n for (_, gold, _), n in counts.items() if gold)
    guesses = sum(n for (_, _, predicted), n in counts.items() if predicted)
    return dict(zip("prf", precision_recall_f(right, guesses, total), strict=True), count=total)


def _score_attributes(examples: Iterable[Example]) -> dict[str, Any]:
    counts = Counter(key for example in examples for key in count_attributes(example).elements())
    if not counts:
        return {}
    per_class = {
        label: attribute_figures({key: n for key, n in counts.items() if key[0] == label})
        for label in sorted({label for label, _, _ in counts})
    }
    totals = attribute_figures(counts)
    return {**{f"attribute_{key}": totals[key] for key in "prf"}, "attribute_per_class": per_class}


def score_statuses(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    examples = list(examples)
    scores = _score_attributes(examples)
    pairs = Counter(
        ("actual" not in each.accepted, each.status != "actual")
        for example in examples
        for each in judge_statuses(example)
    )
    right = pairs[True, True]
    predicted, gold = right + pairs[False, True], right + pairs[True, False]
    if predicted or gold:
        figures = precision_recall_f(right, predicted, gold)
        scores |= {f"not_actual_{key}": value for key, value in zip("prf", figures, strict=True)}
    if exact := [each for example in examples for each in judge_exact(example)]:
        labels = label_scores([each.accepted for each in exact], [each.status for each in exact])
        scores |= {
            "status_acc": labels["accuracy"],
            "status_macro_f": labels["macro_f1"],
            "status_per_class": labels["per_class"],
            "status_confusion": labels["confusion"],
            "status_ece": calibration_error((e.score, e.status in e.accepted) for e in exact),
        }
    return scores


def create_status_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.status_scorer.v1`."""
    return score_statuses


def count_statuses(example: Example) -> Counts:
    return Counter((each.accepted[0], each.status) for each in judge_exact(example))
