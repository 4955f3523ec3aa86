"""Scores for discourse relations, over the gold pairs."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from statistics import fmean
from typing import Any

from spacy.scorer import PRFScore
from spacy.training import Example

from ...annotations import KINDS, DiscourseRelation, sense_at
from ...annotations.senses import LEVELS, agreeing, best_sense, by_pair, is_right, pair_of
from ...pipe.calibration_error import calibration_error
from ...pipe.metrics import label_scores

Match = tuple[DiscourseRelation, DiscourseRelation | None]  # gold, and the prediction for its pair


def score_relations(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """A gold pair without a prediction is wrong, and any of its gold senses is right.

    The sense is chosen as `rel.sense` is, also where the predicted kind has none.
    """
    matches = match_relations(examples)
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
        "kind_ece": overall["kind_ece"],
        "sense_ece": overall["sense_ece"],
        "implicit_acc_2": per_kind.get("Implicit", {}).get("sense_acc_2"),
        "implicit_macro_f_1": per_kind.get("Implicit", {}).get("sense_macro_f_1"),
        "relations_per_kind": per_kind,
    }


def create_relation_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.relation_scorer.v1`."""
    return score_relations


def score_labels(
    examples: Iterable[Example], *, positive: str | None = None, **_: Any
) -> dict[str, Any]:
    """Scores for a flat set of labels: `rel.sense` is right if it equals a gold sense."""
    matches = [
        (gold, predicted) for gold, predicted in match_relations(examples) if gold.accepted_senses
    ]
    if not matches:
        return {}
    scores = label_scores(
        [gold.accepted_senses for gold, _ in matches],
        [None if predicted is None else predicted.sense for _, predicted in matches],
    )
    figures = {
        "label_acc": scores["accuracy"],
        "label_macro_f": scores["macro_f1"],
        "label_per_class": scores["per_class"],
        "label_confusion": scores["confusion"],
    }
    if positive:
        figures["label_f"] = scores["per_class"].get(positive, {}).get("f", 0.0)
    return figures


def create_label_scorer(positive: str | None = None) -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.label_scorer.v1`. `label_f` is the F1 of the class `positive`."""
    return partial(score_labels, positive=positive)


def score_relation_file(examples: list[Example], notes: Counter[str]) -> dict[str, Any]:
    """`relation_f`, unlike accuracy over the gold pairs, charges for what the gold lacks."""
    score = PRFScore()
    for example in examples:
        predicted, gold = (
            [relation for relation in doc._.discourse_relations or () if relation.kind != "NoRel"]
            for doc in (example.predicted, example.reference)
        )
        # Gold with fewer senses is claimed first, as fewer predictions can be right for it.
        unclaimed = by_pair(sorted(gold, key=lambda relation: len(relation.accepted_senses)))
        for relation in predicted:
            left = unclaimed.get(pair_of(relation), [])
            if right := [wanted for wanted in left if is_right(relation, wanted)]:
                left.remove(right[0])
                score.tp += 1
            else:
                score.fp += 1
        score.fn += sum(map(len, unclaimed.values()))
    found = {"relation_p": score.precision, "relation_r": score.recall, "relation_f": score.fscore}
    return score_relations(examples) | found


def match_relations(examples: Iterable[Example]) -> list[Match]:
    """Of several predictions on a gold relation's pair, the nearest is its match."""
    matches: list[Match] = []
    for example in examples:
        predicted = by_pair(example.predicted._.discourse_relations)
        for gold in example.reference._.discourse_relations or ():
            found = predicted.get(pair_of(gold), [])
            matches.append((gold, max(found, key=partial(_nearness, gold), default=None)))
    return matches


def _nearness(gold: DiscourseRelation, predicted: DiscourseRelation) -> list[bool]:
    return [*(is_right(predicted, gold, level) for level in LEVELS), predicted.kind == gold.kind]


def judge_senses(matches: Iterable[Match]) -> list[tuple[DiscourseRelation, bool]]:
    """The predictions that have a sense where the gold has one, and whether it is right."""
    return [
        (predicted, is_right(predicted, gold, LEVELS[-1]))
        for gold, predicted in matches
        if predicted is not None and predicted.sense and gold.accepted_senses
    ]


def implicit_labels(example: Example, level: int) -> list[tuple[str, str]]:
    return [
        labels_at(gold, predicted, level)
        for gold, predicted in match_relations([example])
        if gold.kind == "Implicit" and gold.accepted_senses
    ]


def _figures(matches: list[Match]) -> dict[str, Any]:
    figures: dict[str, Any] = {
        "count": len(matches),
        "coverage": fmean(predicted is not None for _, predicted in matches),
        "kind_acc": fmean(
            predicted is not None and predicted.kind == gold.kind for gold, predicted in matches
        ),
    }
    made = [(gold, predicted) for gold, predicted in matches if predicted is not None]
    figures["kind_ece"] = calibration_error((b.kind_score, b.kind == a.kind) for a, b in made)
    figures["sense_ece"] = calibration_error(
        (predicted.score, right) for predicted, right in judge_senses(matches)
    )
    for level in LEVELS:
        labels = [
            labels_at(gold, predicted, level) for gold, predicted in matches if gold.accepted_senses
        ]
        scores = label_scores([[a] for a, _ in labels], [b or None for _, b in labels])
        figures[f"sense_acc_{level}"] = scores["accuracy"] if labels else None
        figures[f"sense_macro_f_{level}"] = scores["macro_f1"] if labels else None
        figures[f"sense_per_class_{level}"] = scores["per_class"]
        figures[f"sense_confusion_{level}"] = scores["confusion"]
    return figures


def labels_at(
    gold: DiscourseRelation, predicted: DiscourseRelation | None, level: int
) -> tuple[str, str]:
    """The gold and the predicted label. Of several gold senses, the one that was predicted."""
    guess = ""
    if predicted is not None:
        scores = predicted.sense_distribution
        guess = sense_at(best_sense(scores) if scores else predicted.sense or "", level)
    (right,) = agreeing([guess], gold.accepted_senses, level)
    return guess if right else sense_at(gold.accepted_senses[0], level), guess
