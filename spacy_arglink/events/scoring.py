"""Scores for triggers and links. Spans match by their exact character offsets."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ..annotations import Argument, Event
from ..annotations.storage import offsets
from .provenance import predicted_scores

_LINK_KEYS: dict[str, Callable[[Event, Argument], Hashable]] = {
    "link_id": lambda event, arg: (offsets(event.trigger), offsets(arg.span)),
    "link": lambda event, arg: (offsets(event.trigger), offsets(arg.span), arg.role),
    "typed_link": lambda e, arg: (offsets(e.trigger), offsets(arg.span), arg.role, e.type),
}


def score_triggers(
    examples: Iterable[Example], *, triggers_key: str = "triggers", **_: Any
) -> dict[str, Any]:
    """Over the documents whose triggers were predicted.

    Partial gold cannot tell a false trigger from an unmarked one, so it gives no precision:
    read its recall beside `events_per_100_words`.
    """
    found, typed = PRFScore(), PRFScore()
    words = events = 0
    partial = False
    for example in examples:
        gold = example.reference._.events
        if gold is None or predicted_scores(example.predicted, triggers_key) is None:
            continue
        predicted = example.predicted._.events
        found.score_set(*({offsets(e.trigger) for e in side} for side in (predicted, gold)))
        typed.score_set(*({(offsets(e.trigger), e.type) for e in s} for s in (predicted, gold)))
        words += sum(not token.is_space for token in example.predicted)
        events += len(predicted)
        partial = partial or example.reference._.triggers_partial
    if not words:
        return {}
    scores = {**_figures("trigger_id", found), **_figures("trigger", typed)}
    if partial:
        scores = {key: value if key.endswith("_r") else None for key, value in scores.items()}
    return {**scores, "events_per_100_words": 100 * events / words}


def score_links(
    examples: Iterable[Example], *, triggers_key: str = "triggers", **_: Any
) -> dict[str, Any]:
    """Links as multisets, as the RAMS scorer counts them. Every gold link not found is a miss.

    Keys start with `e2e_` for documents whose triggers were predicted. Under partial gold,
    only the predictions at marked triggers count.
    """
    totals: defaultdict[str, PRFScore] = defaultdict(PRFScore)
    for example in examples:
        gold = example.reference._.events
        if gold is None:
            continue
        predicted = example.predicted._.events or []
        if example.reference._.triggers_partial:
            marked = {offsets(event.trigger) for event in gold}
            predicted = [event for event in predicted if offsets(event.trigger) in marked]
        prefix = "" if predicted_scores(example.predicted, triggers_key) is None else "e2e_"
        for name, key in _LINK_KEYS.items():
            ours, theirs = (
                Counter(key(event, argument) for event in side for argument in event.arguments)
                for side in (predicted, gold)
            )
            if name == "link_id":  # a span in two roles is identified once
                ours, theirs = Counter(set(ours)), Counter(set(theirs))
            totals[prefix + name] += PRFScore(
                tp=(ours & theirs).total(), fp=(ours - theirs).total(), fn=(theirs - ours).total()
            )
    return {k: v for name, total in totals.items() for k, v in _figures(name, total).items()}


def create_trigger_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.trigger_scorer.v1`."""
    return score_triggers


def create_link_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.link_scorer.v1`."""
    return score_links


def _figures(name: str, score: PRFScore) -> dict[str, float | None]:
    return {f"{name}_p": score.precision, f"{name}_r": score.recall, f"{name}_f": score.fscore}
