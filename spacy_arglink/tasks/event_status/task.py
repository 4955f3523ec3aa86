"""What the commands need to know of `event_status`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...pipe.metrics import macro_f
from ...pipe.tables import Scores, class_table, confusion_table, percent, score_table
from ...pipe.task import InitRequest, Setup, Task
from .gold import ATTRIBUTES, NOT_ACTUAL, STATUS, accepted_statuses, attribute_pairs
from .scoring import attribute_figures, count_attributes, count_statuses, score_statuses


def _setup(request: InitRequest) -> Setup | None:
    labelled = [doc for doc in request.docs if accepted_statuses(doc)]
    weights: dict[str, float | None] = {"status_macro_f": None}
    if labelled:
        exact = any(NOT_ACTUAL not in doc.spans for doc in labelled)
        weights["status_macro_f" if exact else "not_actual_f"] = 1.0
    if any(map(attribute_pairs, request.docs)):
        weights["attribute_f"] = 1.0
    return Setup(score_weights=weights) if any(weights.values()) else None


def _labels(learnt: Mapping[str, Any]) -> dict[str, list[str]]:
    attributes = [f"{name}: {', '.join(v)}" for name, v in learnt.get("attributes", {}).items()]
    labels = {"Statuses": learnt["statuses"], "Attributes and their values": attributes}
    return {heading: lines for heading, lines in labels.items() if lines}


def _overview(scores: Scores) -> str:
    if "status_acc" not in scores:
        return ""
    row = ["At gold triggers", percent(scores["status_acc"]), percent(scores["status_macro_f"])]
    return score_table(["Statuses", "Accuracy", "Macro-F1"], [row])


def _details(scores: Scores, level: int) -> str:
    classes = class_table("Status", scores.get("status_per_class"))
    attributes = class_table("Attribute", scores.get("attribute_per_class"))
    return classes + confusion_table(scores.get("status_confusion")) + attributes


TASK = Task(
    name="event_status",
    position=30,
    gold=STATUS,
    other_gold=[ATTRIBUTES],
    setup=_setup,
    labels=_labels,
    score=lambda examples, notes: score_statuses(examples),
    totals={"not_actual": "Events that did not happen", "attribute": "Attributes"},
    calibration_errors={"status_ece": "Statuses"},
    overview=_overview,
    details=_details,
    measures={
        "status_macro_f": (count_statuses, macro_f),
        "attribute_f": (count_attributes, lambda counts: attribute_figures(counts)["f"]),
    },
)
