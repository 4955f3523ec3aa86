"""What the commands need to know of `predicate_roles`."""

from __future__ import annotations

from spacy.tokens import Doc

from ...annotations.layers import PREDICATES
from ...annotations.results import read_layer
from ...pipe.tables import class_table
from ...pipe.task import InitRequest, Setup, Task
from .gold import gold_warnings
from .scoring import count_predicates, count_roles, f_score, score_predicates
from .types import PREDICATES_KEY


def _setup(request: InitRequest) -> Setup | None:
    if not any(p.arguments for doc in request.docs for p in doc._.predicates or ()):
        return None
    return Setup(
        score_weights={"predicate_role_f": 1.0, "predicate_f": 0.0},
        dev_given=["nothing"],
        warnings=lambda section: gold_warnings(request.docs, section["model"]["reach"]),
    )


def _give(doc: Doc, gold: Doc, given: str) -> None:
    if given != "nothing" and (predicates := read_layer(PREDICATES, gold)) is not None:
        doc.spans[PREDICATES_KEY] = [doc[p.trigger.start : p.trigger.end] for p in predicates]


TASK = Task(
    name="predicate_roles",
    position=90,
    gold="predicates",
    other_gold=["predicates.arguments"],
    off_flag="",
    optional=True,
    setup=_setup,
    labels=lambda learnt: {"Roles of predicates": learnt["roles"]},
    give=_give,
    score=lambda examples, notes: score_predicates(examples),
    totals={"predicate": "Predicates", "predicate_role": "Roles of predicates"},
    calibration_errors={"predicate_ece": "Predicates", "predicate_role_ece": "Roles of predicates"},
    details=lambda scores, level: class_table("Predicate's role", scores.get("predicate_per_role")),
    measures={
        "predicate_f": (count_predicates, f_score),
        "predicate_role_f": (count_roles, f_score),
    },
)
