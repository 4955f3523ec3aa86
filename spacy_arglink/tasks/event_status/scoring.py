"""Scores for statuses, over the gold events whose exact trigger has a predicted status."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from spacy.training import Example

from ...annotations.storage import offsets
from ...pipe.calibration_error import calibration_error
from ...pipe.metrics import Counts, label_scores, precision_recall_f
from .gold import NOT_ACTUAL, accepted_statuses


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


def score_statuses(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    examples = list(examples)
    scores: dict[str, Any] = {}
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
