"""Scores for discourse relations, over the gold pairs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ..annotations import KINDS, DiscourseRelation, sense_at
from ..annotations.storage import Offsets, offsets
from .senses import LEVELS, agreeing, best_sense

Match = tuple[DiscourseRelation, DiscourseRelation | None]  # gold, and the prediction for its pair


def score_relations(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """A gold pair without a prediction is wrong, and any of its gold senses is right.

    The sense is chosen as `rel.sense` is, also where the predicted kind has none.
    """
    matches: list[Match] = []
    for example in examples:
        predicted = {_pair(r): r for r in example.predicted._.discourse_relations or ()}
        gold = example.reference._.discourse_relations or ()
        matches += [(relation, predicted.get(_pair(relation))) for relation in gold]
    if not matches:
        return {}
    per_kind = {
        kind: _figures(group)
        for kind in KINDS
        if (group := [match for match in matches if match[0].kind == kind])
    }
    overall = _figures(matches)
    return {
        "pair_coverage": overall["coverage"],
        "kind_acc": overall["kind_acc"],
        **{f"sense_acc_{n}": overall[f"sense_acc_{n}"] for n in LEVELS},
        "implicit_acc_2": per_kind.get("Implicit", {}).get("sense_acc_2"),
        "relations_per_kind": per_kind,
    }


def create_relation_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.relation_scorer.v1`."""
    return score_relations


def _pair(relation: DiscourseRelation) -> tuple[Offsets, Offsets]:
    return offsets(relation.arg1), offsets(relation.arg2)


def _figures(matches: list[Match]) -> dict[str, Any]:
    figures: dict[str, Any] = {
        "count": len(matches),
        "coverage": fmean(ours is not None for _, ours in matches),
        "kind_acc": fmean(ours is not None and ours.kind == gold.kind for gold, ours in matches),
    }
    for level in LEVELS:
        labels = [_labels(gold, ours, level) for gold, ours in matches if gold.accepted_senses]
        figures[f"sense_acc_{level}"] = fmean(a == b for a, b in labels) if labels else None
        figures[f"sense_macro_f_{level}"] = _macro_f(labels) if labels else None
    return figures


def _labels(gold: DiscourseRelation, ours: DiscourseRelation | None, level: int) -> tuple[str, str]:
    """The gold and the predicted label. Of several gold senses, the one that was predicted."""
    guess = ""
    if ours is not None:
        scores = ours.sense_distribution
        guess = sense_at(best_sense(scores) if scores else ours.sense or "", level)
    (right,) = agreeing([guess], gold.accepted_senses, level)
    return guess if right else sense_at(gold.accepted_senses[0], level), guess


def _macro_f(labels: list[tuple[str, str]]) -> float:
    """The mean F1 of the classes that occur in the gold."""
    classes: defaultdict[str, PRFScore] = defaultdict(PRFScore)
    for gold, guess in labels:
        if gold == guess:
            classes[gold].tp += 1
        else:
            classes[gold].fn += 1
            classes[guess].fp += 1
    return fmean(classes[name].fscore for name in {gold for gold, _ in labels})
