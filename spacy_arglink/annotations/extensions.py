"""`doc._.events`, `doc._.triggers_partial` and `doc._.discourse_relations`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

from spacy.tokens import Doc

from .storage import Offsets, SpanStore, StoredRecord, offsets, plain_score
from .types import Argument, DiscourseRelation, Event, read_only

T = TypeVar("T")

EVENTS = "arglink_events"
PARTIAL = "arglink_triggers_partial"
RELATIONS = "arglink_relations"


def install_extensions() -> None:
    """Every `spacy.blank()` comes here, so an extension that other code set is left alone."""
    for name, (getter, setter) in _accessors().items():
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter, setter=setter)


def foreign_extensions() -> list[str]:
    """Those of our names that other code has taken."""
    return [
        name
        for name, (getter, _) in _accessors().items()
        if Doc.has_extension(name) and Doc.get_extension(name)[2] is not getter
    ]


def _accessors() -> dict[str, tuple[Any, Any]]:
    return {
        "events": (get_events, set_events),
        "triggers_partial": (get_partial, set_partial),
        "discourse_relations": (get_relations, set_relations),
    }


def get_partial(doc: Doc) -> bool:
    return bool(SpanStore(doc, PARTIAL).headers())


def set_partial(doc: Doc, partial: bool) -> None:
    store = SpanStore(doc, PARTIAL)
    if partial:
        store.write({})
    else:
        store.clear()


def get_events(doc: Doc) -> list[Event] | None:
    store = SpanStore(doc, EVENTS)
    if not store.headers():
        return None
    stored = {
        (*anchor, position): record
        for anchor, records in store.records()
        for position, record in enumerate(records)
    }
    built: dict[tuple[int, int, int], Event | None] = {}

    def build(key: tuple[int, int, int]) -> Event | None:
        if key in built or key not in stored:
            return built.get(key)
        record, origin = stored[key], key[0]
        trigger = store.unpack(record["trigger"], origin)
        arguments = []
        for item in record["arguments"]:
            if (span := store.unpack(item["span"], origin)) is None:
                continue
            link = item["event"]
            arguments.append(
                Argument(
                    role=item["role"],
                    span=span,
                    score=item["score"],
                    event=build((origin + link[0], origin + link[1], link[2])) if link else None,
                    parts=store.unpack_parts(item["parts"], origin),
                )
            )
        built[key] = (
            None
            if trigger is None
            else Event(
                trigger=trigger, type=record["type"], score=record["score"], arguments=arguments
            )
        )
        return built[key]

    return read_only(event for key in stored if (event := build(key)) is not None)


def set_events(doc: Doc, events: Iterable[Event] | None) -> None:
    store = SpanStore(doc, EVENTS)
    if events is None:
        store.clear()
        return
    by_trigger: dict[Offsets, list[Event]] = {}
    for event in _checked(events, Event):
        store.pack(event.trigger, 0)  # refuses what is no span of this text
        by_trigger.setdefault(offsets(event.trigger), []).append(event)

    def link(inner: Event | None, origin: int) -> list[int] | None:
        if inner is None:
            return None
        start, end = offsets(inner.trigger)
        siblings = by_trigger.get((start, end), [])
        # Equal events may share a trigger, so the same object counts first.
        same = [i for i, sibling in enumerate(siblings) if sibling is inner]
        if not same and inner not in siblings:
            raise ValueError(
                f"The event on {inner.trigger.text!r} is an argument of another, "
                "so it must be in the list of events too."
            )
        return [start - origin, end - origin, same[0] if same else siblings.index(inner)]

    def record(event: Event, origin: int) -> StoredRecord:
        return {
            "trigger": store.pack(event.trigger, origin),
            "type": event.type,
            "score": plain_score(event.score),
            "arguments": [
                {
                    "role": argument.role,
                    "span": store.pack(argument.span, origin),
                    "score": plain_score(argument.score),
                    "event": link(argument.event, origin),
                    "parts": store.pack_parts(argument.parts, origin),
                }
                for argument in _checked(event.arguments, Argument)
            ],
        }

    store.write({key: [record(e, key[0]) for e in group] for key, group in by_trigger.items()})


def get_relations(doc: Doc) -> list[DiscourseRelation] | None:
    store = SpanStore(doc, RELATIONS)
    if not store.headers():
        return None
    found = []
    for (origin, _), records in store.records():
        for record in records:
            arg1, arg2 = store.unpack(record["arg1"], origin), store.unpack(record["arg2"], origin)
            if arg1 is None or arg2 is None:
                continue
            relation = DiscourseRelation(
                arg1=arg1,
                arg2=arg2,
                arg1_parts=store.unpack_parts(record["arg1_parts"], origin),
                arg2_parts=store.unpack_parts(record["arg2_parts"], origin),
                **record["labels"],
            )
            # The assigned order, and after `from_docs` one document after another.
            found.append(((origin + record["doc_start"], record["position"]), relation))
    return read_only(relation for _, relation in sorted(found, key=lambda item: item[0]))


def set_relations(doc: Doc, relations: Iterable[DiscourseRelation] | None) -> None:
    store = SpanStore(doc, RELATIONS)
    if relations is None:
        store.clear()
        return
    records: dict[Offsets, list[StoredRecord]] = {}
    for position, relation in enumerate(_checked(relations, DiscourseRelation)):
        origin, end, _ = store.pack(relation.arg1, 0)
        distribution = relation.sense_distribution
        records.setdefault((origin, end), []).append(
            {
                "doc_start": -origin,
                "position": position,
                "arg1": store.pack(relation.arg1, origin),
                "arg2": store.pack(relation.arg2, origin),
                "arg1_parts": store.pack_parts(relation.arg1_parts, origin),
                "arg2_parts": store.pack_parts(relation.arg2_parts, origin),
                "labels": {
                    "kind": relation.kind,
                    "kind_score": plain_score(relation.kind_score),
                    "sense": relation.sense,
                    "score": plain_score(relation.score),
                    "gold_senses": list(relation.gold_senses) if relation.gold_senses else None,
                    "connective": relation.connective,
                    "sense_distribution": distribution
                    and {sense: float(value) for sense, value in distribution.items()},
                },
            }
        )
    store.write(records)


def _checked(items: Iterable[Any], expected: type[T]) -> list[T]:
    items = list(items)
    for item in items:
        if not isinstance(item, expected):
            raise ValueError(f"Expected {expected.__name__} objects, not {type(item).__name__}.")
    return items
