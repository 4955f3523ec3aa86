"""What the commands need to know of `event_links`."""

from __future__ import annotations

from ...annotations import LINK_KINDS
from ...annotations.layers import INCIDENTS, LINKS
from ...annotations.results import read_layer
from ...pipe.tables import Scores, percent, score_table
from ...pipe.task import InitRequest, Setup, Task
from .gold import taught
from .link_scoring import Comparison, before_figures, order_accuracy
from .scoring import count_incidents, count_pairs, f_score, score_incidents


def _setup(request: InitRequest) -> Setup | None:
    incidents = (incident for doc in request.docs for incident in read_layer(INCIDENTS, doc) or ())
    learnable = {"incident_pair_f": any(len(incident.events) > 1 for incident in incidents)}
    marked = [(link.kind, doc) for doc in request.docs for link in read_layer(LINKS, doc) or ()]
    for kind in LINK_KINDS:
        learnable[f"{kind}_link_f"] = any(k == kind and k in taught(doc) for k, doc in marked)
    if not any(learnable.values()):
        return None
    weights = {name: 1.0 if has_gold else None for name, has_gold in learnable.items()}
    return Setup(score_weights={**weights, "incident_f": None})


def _overview(scores: Scores) -> str:
    if "before_link_ordered" not in scores:
        return ""
    accuracy = percent(scores["before_link_acc"]) if "before_link_acc" in scores else "-"
    row = ["Gold `before` links", percent(scores["before_link_ordered"]), accuracy]
    return score_table(["Order", "Share ordered", "Of those, right"], [row])


TASK = Task(
    name="event_links",
    position=80,
    gold=INCIDENTS.name,
    other_gold=[LINKS.name, *(f"{LINKS.name}.{kind}" for kind in LINK_KINDS)],
    setup=_setup,
    labels=lambda learnt: {"Links between events": learnt["links"]},
    score=lambda examples, notes: score_incidents(examples),
    totals={
        "incident": "Actual incidents: level-2 type and a mention",
        "incident_pair": "Pairs of mentions in one incident",
        "cause_link": "Causes between incidents",
        "before_link": "Order of incidents",
        "plot_link": "Plot links inside a sentence",
    },
    calibration_errors={"cause_link_ece": "Causes", "before_link_ece": "Order of incidents"},
    overview=_overview,
    measures={
        "incident_f": (count_incidents, f_score),
        "incident_pair_f": (count_pairs, f_score),
        "cause_link_f": (lambda eg: Comparison(eg).causes(), f_score),
        "before_link_f": (lambda eg: Comparison(eg).befores(), lambda n: before_figures(n)[2]),
        "before_link_acc": (lambda eg: Comparison(eg).orders(), order_accuracy),
        "plot_link_f": (lambda eg: Comparison(eg).plots(), f_score),
    },
)
