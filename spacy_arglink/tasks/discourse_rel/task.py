"""What the commands need to know of `discourse_rel`."""

from __future__ import annotations

from collections import Counter

from spacy.tokens import Doc

from ...annotations.layers import RELATIONS
from ...annotations.results import read_layer
from ...pipe.metrics import macro_f, share
from ...pipe.tables import Scores, class_table, confusion_table, percent, score_table
from ...pipe.task import InitRequest, Setup, Task
from .scoring import implicit_labels, score_relation_file

_RELATION_COLUMNS = {
    "coverage": "Pair found",
    "kind_acc": "Kind",
    "sense_acc_1": "Level 1",
    "sense_acc_2": "Level 2",
    "sense_acc_3": "Level 3",
    "sense_macro_f_1": "Macro-F1 level 1",
}


def _setup(request: InitRequest) -> Setup | None:
    if not any(r.accepted_senses for doc in request.docs for r in doc._.discourse_relations or ()):
        return None
    return Setup(score_weights={"sense_acc_2": 1.0, "kind_acc": 0.0}, sentence_masks=True)


def _give(doc: Doc, gold: Doc, given: str) -> None:
    relations = read_layer(RELATIONS, gold)
    # Where there is no gold to score against, empty groups spare the component its work.
    if given != "nothing" or relations is None:
        doc.spans["discourse_arg1"] = [doc[r.arg1.start : r.arg1.end] for r in relations or ()]
        doc.spans["discourse_arg2"] = [doc[r.arg2.start : r.arg2.end] for r in relations or ()]


def _details(scores: Scores, level: int) -> str:
    per_kind = scores.get("relations_per_kind", {})
    rows = [
        [kind, figures["count"], *(percent(figures[key]) for key in _RELATION_COLUMNS)]
        for kind, figures in per_kind.items()
    ]
    text = score_table(["Gold kind", "Count", *_RELATION_COLUMNS.values()], rows)
    for kind, figures in per_kind.items():
        text += class_table(f"{kind} sense", figures.get(f"sense_per_class_{level}"))
        text += confusion_table(figures.get(f"sense_confusion_{level}"))
    if "label_acc" in scores:
        row = ["Relations", percent(scores["label_acc"]), percent(scores["label_macro_f"])]
        text += score_table(["", "Accuracy", "Macro-F1"], [row])
        text += class_table("Label", scores["label_per_class"])
        text += confusion_table(scores["label_confusion"])
    return text


TASK = Task(
    name="discourse_rel",
    position=60,
    gold=RELATIONS.name,
    off_flag="--no-discourse",
    setup=_setup,
    labels=lambda learnt: {"Kinds of relation": learnt["kinds"], "Senses": learnt["senses"]},
    give=_give,
    score=score_relation_file,
    totals={"relation": "Relations: pair and sense"},
    calibration_errors={"kind_ece": "Kinds", "sense_ece": "Senses"},
    details=_details,
    measures={
        "implicit_acc_2": (lambda eg: Counter(a == b for a, b in implicit_labels(eg, 2)), share),
        "implicit_macro_f_1": (lambda eg: Counter(implicit_labels(eg, 1)), macro_f),
    },
)
