"""What the commands need to know of `event_status`."""

from __future__ import annotations

from ...pipe.metrics import macro_f
from ...pipe.tables import Scores, class_table, confusion_table, percent, score_table
from ...pipe.task import InitRequest, Setup, Task
from .gold import NOT_ACTUAL, accepted_statuses
from .scoring import count_statuses, score_statuses


def _setup(request: InitRequest) -> Setup | None:
    if not (labelled := [doc for doc in request.docs if accepted_statuses(doc)]):
        return None
    if all(NOT_ACTUAL in doc.spans for doc in labelled):
        return Setup(score_weights={"status_macro_f": None, "not_actual_f": 1.0})
    return Setup(score_weights={"status_macro_f": 1.0})


def _overview(scores: Scores) -> str:
    if "status_acc" not in scores:
        return ""
    row = ["At gold triggers", percent(scores["status_acc"]), percent(scores["status_macro_f"])]
    return score_table(["Statuses", "Accuracy", "Macro-F1"], [row])


def _details(scores: Scores, level: int) -> str:
    classes = class_table("Status", scores.get("status_per_class"))
    return classes + confusion_table(scores.get("status_confusion"))


TASK = Task(
    name="event_status",
    position=30,
    gold="events.status",
    setup=_setup,
    labels=lambda learnt: {"Statuses": learnt["statuses"]},
    score=lambda examples, notes: score_statuses(examples),
    totals={"not_actual": "Events that did not happen"},
    calibration_errors={"status_ece": "Statuses"},
    overview=_overview,
    details=_details,
    measures={"status_macro_f": (count_statuses, macro_f)},
)
