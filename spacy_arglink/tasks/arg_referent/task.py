"""What the commands need to know of `arg_referent`."""

from __future__ import annotations

from spacy.tokens import Doc

from ...annotations import Argument, Event
from ...annotations.coverage import annotates
from ...annotations.layers import EVENTS
from ...annotations.results import read_layer, write_layer
from ...pipe.metrics import share
from ...pipe.task import InitRequest, Setup, Task
from .scoring import REFERENTS, count_referents, referents_of, score_referents


def has_referents(doc: Doc) -> bool:
    return annotates(doc, REFERENTS) and any(r for _, r in referents_of(doc).values())


def _setup(request: InitRequest) -> Setup | None:
    if not any(map(has_referents, request.docs)):
        return None
    return Setup(score_weights={"referent_f": 1.0}, dev_given=["spans"])


def _give(doc: Doc, gold: Doc, given: str) -> None:
    """The gold's bare events. Where the event heads run, they replace these with their own."""
    if given != "spans" or not annotates(gold, REFERENTS):
        return
    events = [
        Event(
            trigger=doc[event.trigger.start : event.trigger.end],
            type=event.type,
            arguments=[
                Argument(role=a.role, span=doc[a.span.start : a.span.end]) for a in event.arguments
            ],
        )
        for event in read_layer(EVENTS, gold) or ()
    ]
    write_layer(EVENTS, doc, events)


TASK = Task(
    name="arg_referent",
    position=50,
    gold=REFERENTS,
    setup=_setup,
    give=_give,
    score=lambda examples, notes: score_referents(examples),
    totals={"referent": "Referents"},
    measures={"referent_f": (count_referents, share)},
)
