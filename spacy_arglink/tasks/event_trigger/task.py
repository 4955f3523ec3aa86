"""What the commands need to know of `event_trigger`."""

from __future__ import annotations

from functools import partial

from spacy.tokens import Doc, Span

from ...annotations.layers import EVENTS
from ...annotations.nesting import merged
from ...annotations.results import read_layer
from ...pipe.metrics import share
from ...pipe.ontology import ontology_labels
from ...pipe.tables import Scores, percent, score_table
from ...pipe.task import InitRequest, Setup, Task, covering, too_wide
from ...text.words import Words
from .scoring import TYPE_LEVELS, count_found, count_types, score_found_triggers


def _setup(request: InitRequest) -> Setup | None:
    widths = []
    for doc in request.docs:
        words = Words(doc)
        extents = [words.extent(event.trigger) for event in merged(doc._.events or ())]
        widths += [end - start for start, end in extents]
    if not widths:
        return None
    # Partial gold gives no precision, and so no F1.
    selecting = "trigger_r" if request.partial else "trigger_f"
    return Setup(
        score_weights={"trigger_f": None, "trigger_id_r": None, selecting: 1.0},
        settings={"threshold": 0.2 if request.partial else 0.4},
        model={"max_width": covering(widths, 3, 8)},
        initialize={"ontology": "${paths.ontology}"},
        dev_given=["nothing"],
        warnings=partial(too_wide, widths, "triggers"),
    )


def _give(doc: Doc, gold: Doc, given: str) -> None:
    events = read_layer(EVENTS, gold)
    # Where there is no gold to score against, an empty group spares the component its work.
    if given != "nothing" or events is None:
        triggers = dict.fromkeys(
            (event.trigger.start, event.trigger.end, "" if given == "untyped" else event.type)
            for event in events or ()
        )
        doc.spans["triggers"] = [Span(doc, *trigger) for trigger in triggers]


def _overview(scores: Scores) -> str:
    text = ""
    if "events_per_100_words" in scores:
        text += f"Events per 100 words: {scores['events_per_100_words']:.2f}\n"
    if "type_acc_1" in scores:
        row = ["At gold triggers", *(percent(scores[f"type_acc_{n}"]) for n in TYPE_LEVELS)]
        text += score_table(["Types", *(f"Level {n}" for n in TYPE_LEVELS)], [row])
    return text


TASK = Task(
    name="event_trigger",
    position=10,
    gold="events",
    threshold_option="--trigger-threshold",
    setup=_setup,
    labels=ontology_labels,
    give=_give,
    score=lambda examples, notes: score_found_triggers(examples),
    totals={"trigger_id": "Triggers: span", "trigger": "Triggers: span and type"},
    overview=_overview,
    measures={"trigger_id_r": (count_found, share), "type_acc_3": (count_types, share)},
)
