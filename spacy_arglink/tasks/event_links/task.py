"""What the commands need to know of `event_links`."""

from __future__ import annotations

from ...annotations.layers import INCIDENTS
from ...annotations.results import read_layer
from ...pipe.task import InitRequest, Setup, Task
from .scoring import count_incidents, count_pairs, f_score, score_incidents


def _setup(request: InitRequest) -> Setup | None:
    incidents = (incident for doc in request.docs for incident in read_layer(INCIDENTS, doc) or ())
    if not any(len(incident.events) > 1 for incident in incidents):
        return None
    return Setup(score_weights={"incident_pair_f": 1.0, "incident_f": None})


TASK = Task(
    name="event_links",
    position=80,
    gold=INCIDENTS.name,
    setup=_setup,
    labels=lambda learnt: {"Links between events": learnt["links"]},
    score=lambda examples, notes: score_incidents(examples),
    totals={
        "incident": "Actual incidents: level-2 type and a mention",
        "incident_pair": "Pairs of mentions in one incident",
    },
    measures={"incident_f": (count_incidents, f_score), "incident_pair_f": (count_pairs, f_score)},
)
