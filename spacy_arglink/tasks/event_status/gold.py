"""What a Doc's gold says of each event's status and attributes."""

from __future__ import annotations

from spacy.tokens import Doc, Span

from ...annotations import Event
from ...annotations.coverage import annotates
from ...annotations.groups import read_group
from ...annotations.storage import offsets

#: The span group of triggers whose events did not happen, where the gold does not say whether
#: they are negated or possible.
NOT_ACTUAL = "not_actual"
STATUS = "events.status"
ATTRIBUTES = "events.attributes"


def statuses_by_event(gold: Doc) -> list[tuple[Event, tuple[str, ...]]]:
    """Each event, and the statuses that it may have. There are none if the gold does not say."""
    if not annotates(gold, STATUS):
        return [(event, ()) for event in gold._.events or ()]
    not_actual = set(map(offsets, read_group(gold, NOT_ACTUAL)))

    def accepted(event: Event) -> tuple[str, ...]:
        if event.status:
            return (event.status,)
        return ("negated", "possible") if offsets(event.trigger) in not_actual else ()

    return [(event, accepted(event)) for event in gold._.events]


def accepted_statuses(gold: Doc) -> list[tuple[Span, tuple[str, ...]]]:
    """Each labelled event's trigger, and the statuses that it may have."""
    return [(event.trigger, accepted) for event, accepted in statuses_by_event(gold) if accepted]


def attribute_pairs(gold: Doc) -> list[tuple[str, str]]:
    """Each name and value that the gold teaches."""
    events = gold._.events if annotates(gold, ATTRIBUTES) else ()
    return [pair for event in events for pair in (event.attributes or {}).items()]
