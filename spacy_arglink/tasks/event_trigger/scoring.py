"""Scores for triggers and their types. Spans match by their exact character offsets."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from statistics import fmean, harmonic_mean
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ...annotations import Event
from ...annotations.provenance import predicted_scores
from ...annotations.storage import offsets
from ...pipe.metrics import Counts

TYPE_LEVELS = (1, 2, 3)

_TRIGGER_KEYS: dict[str, Callable[[Event], Hashable]] = {
    "trigger_id": lambda event: offsets(event.trigger),
    "trigger": lambda event: (offsets(event.trigger), event.type),
}


def score_triggers(
    examples: Iterable[Example], *, triggers_key: str = "triggers", **_: Any
) -> dict[str, Any]:
    """Over the documents whose triggers were predicted."""
    return score_found_triggers(
        e for e in examples if predicted_scores(e.predicted, triggers_key) is not None
    )


def judge_types(example: Example) -> list[list[bool]]:
    """For each gold event whose trigger was found, whether its type is right at each level."""
    found: defaultdict[Hashable, list[list[str]]] = defaultdict(list)
    for event in example.predicted._.events or ():
        found[offsets(event.trigger)].append(event.type.split("."))
    return [
        [any(path[:n] == event.type.split(".")[:n] for path in paths) for n in TYPE_LEVELS]
        for event in example.reference._.events or ()
        if (paths := found[offsets(event.trigger)])
    ]


def score_types(examples: Iterable[Example]) -> dict[str, float]:
    judged = [levels for example in examples for levels in judge_types(example)]
    by_level = zip(TYPE_LEVELS, zip(*judged, strict=True), strict=False)
    return {f"type_acc_{level}": fmean(right) for level, right in by_level}


def score_found_triggers(examples: Iterable[Example]) -> dict[str, Any]:
    """Take every trigger for a prediction.

    Partial gold cannot tell a false trigger from an unmarked one, so precision comes from the
    other documents. If there are none, read the recall beside `events_per_100_words`.
    """
    recalled: defaultdict[str, PRFScore] = defaultdict(PRFScore)
    complete: defaultdict[str, PRFScore] = defaultdict(PRFScore)
    words = events = 0
    examples = list(examples)
    for example in examples:
        gold = example.reference._.events
        if gold is None:
            continue
        predicted = example.predicted._.events or []
        for name, key in _TRIGGER_KEYS.items():
            for totals in (
                [recalled] if example.reference._.triggers_partial else [recalled, complete]
            ):
                totals[name].score_set(set(map(key, predicted)), set(map(key, gold)))
        words += sum(not token.is_space for token in example.predicted)
        events += len(predicted)
    if not words:
        return {}
    scores: dict[str, float | None] = {}
    for name in _TRIGGER_KEYS:
        p, r = complete[name].precision if name in complete else None, recalled[name].recall
        f = None if p is None else float(harmonic_mean([p, r]))
        scores |= {f"{name}_p": p, f"{name}_r": r, f"{name}_f": f}
    return {**scores, **score_types(examples), "events_per_100_words": 100 * events / words}


def create_trigger_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.trigger_scorer.v1`."""
    return score_triggers


def count_found(example: Example) -> Counts:
    """The gold triggers that were predicted, and those that were not."""
    gold = {offsets(event.trigger) for event in example.reference._.events or ()}
    predicted = {offsets(event.trigger) for event in example.predicted._.events or ()}
    return Counter(trigger in predicted for trigger in gold)


def count_types(example: Example) -> Counts:
    return Counter(levels[-1] for levels in judge_types(example))
