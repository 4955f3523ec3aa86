"""Reading and writing a layer of results on a Doc, by the layer's description."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from spacy.tokens import Doc, Span

from .fields import Field, Layer, ResultType, Value
from .layers import EVENT, EVENTS, LAYERS
from .storage import Offsets, SpanStore, StoredRecord, offsets
from .types import Event, read_only

#: A trigger's offsets, and the event's position among those on that trigger.
EventKey = tuple[int, int, int]


def read_layer(layer: Layer, doc: Doc) -> list[Any] | None:
    """Events come in text order, and other results in the order in which they were assigned."""
    store = SpanStore(doc, layer.stored_as)
    if not store.headers():
        return None
    reader = _Reader(doc)
    if layer is EVENTS:
        results: Iterable[Any] = map(reader.event, reader.stored_events)
    else:
        # After `Doc.from_docs`, one document's results follow another's.
        ordered = sorted(
            ((origin, record) for (origin, _), records in store.records() for record in records),
            key=lambda entry: (entry[0] + entry[1]["doc_start"], entry[1]["position"]),
        )
        results = (reader.result(layer.result, at, {**r, **r["labels"]}) for at, r in ordered)
    found = [result for result in results if result is not None]
    return read_only(_with_every_event(layer, found, reader) if layer.groups_events else found)


def _with_every_event(layer: Layer, groups: list[Any], reader: _Reader) -> list[Any]:
    """The groups in the order of their first events, with one for each event that has none."""
    group_of = {id(event): group for group in groups for event in group.events}
    ordered = [
        group_of.get(id(event)) or layer.result.cls(events=[event])
        for event in map(reader.event, reader.stored_events)
        if event is not None
    ]
    return list({id(group): group for group in ordered}.values())


def write_layer(layer: Layer, doc: Doc, results: Iterable[Any] | None) -> None:
    """Replace the layer. If a result cannot be stored, the Doc keeps what it had."""
    store = SpanStore(doc, layer.stored_as)
    if results is None:
        store.clear()
        return
    results = [_checked(layer.result, result) for result in results]
    writer = _Writer(store, lambda: results if layer is EVENTS else read_layer(EVENTS, doc) or [])
    if layer.groups_events:
        writer.check_apart(layer.result, results)
    records: dict[Offsets, list[StoredRecord]] = {}
    for position, result in enumerate(results):
        origin, end, _ = store.pack(anchor_of(layer.result, result), 0)
        record = writer.record(layer.result, origin, result)
        if layer is not EVENTS:
            plain = [f.name for f in layer.result.attributes if f.holds is not Value.SPAN]
            labels = {name: record.pop(name) for name in plain if name in record}
            record = {"doc_start": -origin, "position": position, **record, "labels": labels}
        records.setdefault((origin, end), []).append(record)
    store.write(records)


def annotated_layers(doc: Doc) -> dict[Layer, list[Any]]:
    """The results of each layer that is not None."""
    found = {layer: read_layer(layer, doc) for layer in LAYERS.values()}
    return {layer: results for layer, results in found.items() if results is not None}


def update_events(doc: Doc, update: Callable[[int, Event], Event]) -> None:
    """Replace each event by `update(its index, the event)`, also where it is another's argument."""
    if (events := read_layer(EVENTS, doc)) is None:
        return
    indices = {id(event): i for i, event in enumerate(events)}
    updated: dict[int, Event] = {}

    def visit(event: Event) -> Event:
        if (i := indices[id(event)]) not in updated:
            arguments = [replace(a, event=a.event and visit(a.event)) for a in event.arguments]
            updated[i] = update(i, replace(event, arguments=arguments))
        return updated[i]

    write_layer(EVENTS, doc, map(visit, events))


def anchor_of(result_type: ResultType, result: Any) -> Span:
    """The span that a result hangs on."""
    field = result_type.anchor
    value = getattr(result, field.name)
    value = value[0] if field.container and value else value
    return value.trigger if isinstance(value, Event) else value


def spans_of(result_type: ResultType, result: Any) -> list[Span]:
    """Every span of a result, with the triggers of the events that it refers to."""
    spans = []
    for field in result_type.stored:
        for value in field.items(getattr(result, field.name)):
            if isinstance(field.holds, ResultType):
                spans += spans_of(field.holds, value)
            elif field.holds in (Value.SPAN, Value.EVENT):
                spans.append(value.trigger if field.holds is Value.EVENT else value)
    return spans


class _Reader:
    """`origin` is the character from which a record's offsets count."""

    def __init__(self, doc: Doc) -> None:
        self.store = SpanStore(doc, EVENTS.stored_as)
        self.events: dict[EventKey, Event | None] = {}

    @cached_property
    def stored_events(self) -> dict[EventKey, StoredRecord]:
        return {
            (*anchor, position): record
            for anchor, records in self.store.records()
            for position, record in enumerate(records)
        }

    def event(self, key: EventKey) -> Event | None:
        if key not in self.events and key in self.stored_events:
            self.events[key] = self.result(EVENT, key[0], self.stored_events[key])
        return self.events.get(key)

    def result(self, result_type: ResultType, origin: int, record: StoredRecord) -> Any:
        """None if it lies outside this Doc, which is then a slice of another."""
        values = {}
        for field in result_type.attributes:
            value = field.map(partial(self._value, field, origin), record.get(field.name))
            if field.required and (value is None or value == []):
                return None
            values[field.name] = value
        return result_type.cls(**values)

    def _value(self, field: Field, origin: int, stored: Any) -> Any:
        if isinstance(field.holds, ResultType):
            return self.result(field.holds, origin, stored)
        if field.holds is Value.EVENT:
            return self.event((origin + stored[0], origin + stored[1], stored[2]))
        return self.store.unpack(stored, origin) if field.holds is Value.SPAN else stored


class _Writer:
    def __init__(self, store: SpanStore, events: Callable[[], list[Event]]) -> None:
        self.store = store
        self.events = events

    @cached_property
    def by_trigger(self) -> dict[Offsets, list[Event]]:
        groups: dict[Offsets, list[Event]] = {}
        for event in self.events():
            start, end, _ = self.store.pack(event.trigger, 0)
            groups.setdefault((start, end), []).append(event)
        return groups

    def record(self, result_type: ResultType, origin: int, result: Any) -> StoredRecord:
        record = {}
        for field in result_type.attributes:
            value = field.map(
                partial(self._value, field, origin), getattr(result, field.name, None)
            )
            if field.holds is Value.LABEL:
                value = value or None  # an empty list of labels says nothing
            if value is not None or field.since == 1:
                record[field.name] = value
        return record

    def check_apart(self, result_type: ResultType, groups: list[Any]) -> None:
        seen = set()
        for event in (event for group in groups for event in group.events):
            if (key := tuple(self._reference(event, 0))) in seen:
                raise ValueError(
                    f"The event on {event.trigger.text!r} is listed twice. It can be in only one "
                    f"{result_type.noun}."
                )
            seen.add(key)

    def _value(self, field: Field, origin: int, value: Any) -> Any:
        match field.holds:
            case ResultType():
                return self.record(field.holds, origin, _checked(field.holds, value))
            case Value.SPAN:
                return self.store.pack(value, origin)
            case Value.EVENT:
                return self._reference(_checked(EVENT, value), origin)
            case Value.SCORE | Value.NUMBER:
                return float(value)  # numpy's floats cannot be serialized
        return value

    def _reference(self, event: Event, origin: int) -> list[int]:
        start, end = offsets(event.trigger)
        siblings = self.by_trigger.get((start, end), [])
        # Equal events may share a trigger, so the same object counts first.
        same = [i for i, sibling in enumerate(siblings) if sibling is event]
        if not same and event not in siblings:
            raise ValueError(
                f"Another result refers to the event on {event.trigger.text!r}, "
                "so that must be in the list of events too."
            )
        return [start - origin, end - origin, same[0] if same else siblings.index(event)]


def _checked(result_type: ResultType, item: Any) -> Any:
    if not isinstance(item, result_type.base):
        raise ValueError(
            f"Expected {result_type.base.__name__} objects, not {type(item).__name__}."
        )
    return item
