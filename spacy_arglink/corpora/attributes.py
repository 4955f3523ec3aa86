"""A corpus's own attributes of events, and statuses that follow from them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from spacy.tokens import Doc

from ..annotations import STATUSES, Event, update_events
from ..annotations.coverage import get_gold_fields
from ..errors import ArglinkError
from .notes import Notes
from .spelling import label_key
from .tools.graphs import AND, TRUE

_SET = (TRUE, "yes")


def attribute_labels(attributes: Mapping[str, str] | None) -> list[str]:
    """As reports and scores name them: `Negation` for one that is set, or `Severity:high`."""
    return [name if v == TRUE else f"{name}:{v}" for name, v in (attributes or {}).items()]


def complete_attributes(docs: Sequence[Doc]) -> None:
    """Where some event has attributes, the others say that they have none."""
    if any(event.attributes for doc in docs for event in doc._.events or ()):
        for doc in docs:
            if get_gold_fields(doc).get("events.attributes", True):
                update_events(doc, lambda _, e: replace(e, attributes=e.attributes or {}))


def map_statuses(docs: Sequence[Doc], rules: Sequence[str], notes: Notes) -> None:
    """The first rule that fits an event decides. With none, it keeps its status or is actual."""
    statuses = dict(map(_parse, rules))
    events = [event for doc in docs for event in doc._.events or ()]
    used = {key for event in events for key in _keys(event.attributes)}
    if used.isdisjoint(statuses):
        names = {label for event in events for label in attribute_labels(event.attributes)}
        raise ArglinkError(
            "--status: no event has one of these attributes. The events' attributes are: "
            f"{', '.join(sorted(names)[:40]) or 'none'}."
        )
    for rule in rules:
        if _parse(rule)[0] not in used:  # a small file may lack one, so it is no error
            notes.add("rules of --status that fit no event", rule)

    def with_status(_: int, event: Event) -> Event:
        keys = _keys(event.attributes)
        fitting = (status for key, status in statuses.items() if key in keys)
        return replace(event, status=next(fitting, event.status or "actual"))

    for doc in docs:
        update_events(doc, with_status)


def _parse(rule: str) -> tuple[str, str]:
    attribute, _, status = rule.rpartition("=")
    if not attribute.strip() or label_key(status) not in STATUSES:
        raise ArglinkError(
            f"--status: expected NAME=STATUS or NAME:VALUE=STATUS, with one of "
            f"{', '.join(STATUSES)} as the status, not {rule!r}."
        )
    return ":".join(map(label_key, attribute.split(":", 1))), label_key(status)


def _keys(attributes: Mapping[str, str] | None) -> set[str]:
    """What a rule may call them: NAME:VALUE, the value alone, or the name of one that is set."""
    keys = set()
    for name, joined in (attributes or {}).items():
        for value in map(label_key, {joined, *joined.split(AND)}):
            keys |= {f"{label_key(name)}:{value}", label_key(name) if value in _SET else value}
    return keys
