"""Reading and writing a layer of results on a Doc, by the layer's description."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from spacy.tokens import Doc, Span

from .fields import Field, Layer, ResultType, Value
from .layers import CLAUSE_RELATIONS, EVENT, EVENTS, LAYERS, LINKS, RELATIONS
from .senses import unrepeated
from .storage import Offsets, SpanStore, StoredRecord, offsets
from .types import DiscourseRelation, Event, read_only, self_link_error

#: A trigger's offsets, and the event's position among those on that trigger.
EventKey = tuple[int, int, int]


def read_layer(layer: Layer, doc: Doc) -> list[Any] | None:
    """Events come in text order, and other results in the order in which they were assigned."""
    if not SpanStore(doc, layer.stored_as).headers():
        return None
    reader = _Reader(doc)
    found = list(reader.by_key().values()) if layer is EVENTS else reader.layer(layer)
    return read_only(_with_every_event(layer, found, reader) if layer.groups_events else found)


def _with_every_event(layer: Layer, groups: list[Any], reader: _Reader) -> list[Any]:
    """The groups in the order of their first events, with one for each event that has none."""
    group_of = {id(event): group for group in groups for event in group.events}
    ordered = [
        group_of.get(id(event)) or layer.result.cls(events=[event])
        for event in reader.by_key().values()
    ]
    return list({id(group): group for group in ordered}.values())


def read_bare_events(doc: Doc) -> list[Event] | None:
    """The events without their arguments, which take the most time to read."""
    if not SpanStore(doc, EVENTS.stored_as).headers():
        return None
    reader = _Reader(doc)
    events = (
        reader.result(EVENT, key[0], {**record, "arguments": ()})
        for key, record in reader.stored_events.items()
    )
    return [event for event in events if event]


def write_layer(layer: Layer, doc: Doc, results: Iterable[Any] | None) -> None:
    """Replace the layer. If a result cannot be stored, the Doc keeps what it had."""
    if layer is EVENTS:
        checked = None if results is None else [_checked(EVENT, result) for result in results]
        _replace_events(doc, checked, lambda old: _successors(old, checked or []))
    else:
        _Writer(doc, lambda: _Reader(doc).by_key()).replace(layer, results)


def write_about_events(
    doc: Doc, make: Callable[[list[Event]], Mapping[Layer, Iterable[Any] | None]]
) -> None:
    """`write_layer` for each of the layers that `make(the Doc's events)` gives."""
    events = _Reader(doc).by_key()
    writer = _Writer(doc, lambda: events)
    for layer, results in make(list(events.values())).items():
        writer.replace(layer, results)


def _replace_events(
    doc: Doc,
    events: list[Event] | None,
    successors: Callable[[list[Event]], Sequence[Event | None]],
) -> None:
    """Results that refer to an old event then refer to its successor, or go if it has none."""
    store = SpanStore(doc, EVENTS.stored_as)
    writer = _Writer(doc, lambda: _by_key(store, events or []))
    records = {EVENTS: writer.layer(EVENTS, events or [])}
    others = (layer for layer in LAYERS.values() if layer is not EVENTS)
    if dependent := [
        layer
        for layer in others
        if layer.result.refers_to_events and SpanStore(doc, layer.stored_as).records()
    ]:
        reader = _Reader(doc)
        old = reader.by_key()
        reader.events.update(zip(old, successors(list(old.values())), strict=True))
        records |= {layer: writer.layer(layer, reader.layer(layer)) for layer in dependent}
    for layer, stored in records.items():
        SpanStore(doc, layer.stored_as).write(stored)
    if events is None:
        store.clear()


def _successors(old: list[Event], new: list[Event]) -> list[Event | None]:
    """For each old event, a new one on its trigger: an equal one, one of its type, or any."""
    free: dict[Offsets, list[Event]] = {}
    for event in new:
        free.setdefault(offsets(event.trigger), []).append(event)
    found: list[Event | None] = [None] * len(old)
    for alike in (operator.eq, lambda a, b: a.type == b.type, lambda a, b: True):
        for i, event in enumerate(old):
            siblings = free.get(offsets(event.trigger), []) if found[i] is None else []
            if matches := [n for n, other in enumerate(siblings) if alike(event, other)]:
                found[i] = siblings.pop(matches[0])
    return found


def _by_key(store: SpanStore, events: Iterable[Event]) -> dict[EventKey, Event]:
    """The keys under which these events will be stored."""
    counts: Counter[Offsets] = Counter()
    keyed = {}
    for event in events:
        start, end, _ = store.pack(event.trigger, 0)
        keyed[start, end, counts[start, end]] = event
        counts[start, end] += 1
    return keyed


def annotated_layers(doc: Doc) -> dict[Layer, list[Any]]:
    """The results of each layer that is not None."""
    found = {layer: read_layer(layer, doc) for layer in LAYERS.values()}
    return {layer: results for layer, results in found.items() if results is not None}


def relations_once(doc: Doc) -> list[DiscourseRelation]:
    """Those of both layers."""
    first = read_layer(RELATIONS, doc) or []
    return [*first, *unrepeated(read_layer(CLAUSE_RELATIONS, doc), first)]


def update_events(doc: Doc, update: Callable[[int, Event], Event]) -> None:
    """Replace each event by `update(its index, the event)`, also where a result refers to it."""
    if (events := read_layer(EVENTS, doc)) is None:
        return
    indices = {id(event): i for i, event in enumerate(events)}
    updated: dict[int, Event] = {}

    def visit(event: Event) -> Event:
        if (i := indices[id(event)]) not in updated:
            if any(argument.event for argument in event.arguments):
                arguments = [replace(a, event=a.event and visit(a.event)) for a in event.arguments]
                event = replace(event, arguments=arguments)
            updated[i] = _checked(EVENT, update(i, event))
        return updated[i]

    new = list(map(visit, events))
    _replace_events(doc, new, lambda old: new)


def set_event_fields(doc: Doc, values: Sequence[Mapping[str, Any]]) -> None:
    """A faster `update_events` for unchecked values of any field but the trigger and arguments."""
    reader, writer = _Reader(doc), _Writer(doc, dict)
    stored = [
        (key, record)
        for key, record in reader.stored_events.items()
        if reader.store.unpack(record["trigger"], key[0]) is not None
    ]
    records: dict[Offsets, list[StoredRecord]] = {}
    for ((start, end, _), record), changes in zip(stored, values, strict=True):
        kept = {name: value for name, value in record.items() if name not in changes}
        fields = [field for field in EVENT.attributes if field.name in changes]
        records.setdefault((start, end), []).append(kept | writer.record(fields, start, changes))
    writer.store.write(records)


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

    def by_key(self) -> dict[EventKey, Event]:
        """The Doc's events, in text order."""
        return {key: event for key in self.stored_events if (event := self.event(key))}

    def layer(self, layer: Layer) -> list[Any]:
        """Any layer but that of events. After `Doc.from_docs`, one part follows another."""
        stored = SpanStore(self.store.doc, layer.stored_as).records()
        ordered = sorted(
            ((origin, record) for (origin, _), records in stored for record in records),
            key=lambda entry: (entry[0] + entry[1]["doc_start"], entry[1]["position"]),
        )
        results = (self.result(layer.result, at, {**r, **r["labels"]}) for at, r in ordered)
        return [result for result in results if result is not None]

    def result(self, result_type: ResultType, origin: int, record: StoredRecord) -> Any:
        """None if it lies outside this Doc, which is then a slice of another."""
        values = {}
        for field in result_type.attributes:
            if (value := record.get(field.name)) is None:
                pass
            elif field.is_plain:
                value = field.container(value) if field.container else value
            elif field.container:
                value = field.map(partial(self._value, field, origin), value)
            else:
                value = self._value(field, origin, value)
            if field.required and (not value if field.container else value is None):
                return None
            values[field.name] = value
        return result_type.cls(**values)

    def _value(self, field: Field, origin: int, stored: Any) -> Any:
        if isinstance(field.holds, ResultType):
            return self.result(field.holds, origin, stored)
        if field.holds is Value.SPAN:
            return self.store.unpack(stored, origin)
        return self.event((origin + stored[0], origin + stored[1], stored[2]))


class _Writer:
    """`events` gives those to which results may refer."""

    def __init__(self, doc: Doc, events: Callable[[], dict[EventKey, Event]]) -> None:
        self.store = SpanStore(doc, EVENTS.stored_as)
        self.events = events

    @cached_property
    def by_trigger(self) -> dict[Offsets, dict[EventKey, Event]]:
        """After a merge of tokens, a trigger may be wider than its key says."""
        groups: dict[Offsets, dict[EventKey, Event]] = {}
        for key, event in self.events().items():
            groups.setdefault(offsets(event.trigger), {})[key] = event
        return groups

    def replace(self, layer: Layer, results: Iterable[Any] | None) -> None:
        """Any layer but that of events."""
        store = SpanStore(self.store.doc, layer.stored_as)
        if results is None:
            store.clear()
            return
        checked = [_checked(layer.result, result) for result in results]
        if layer.groups_events:
            self.check_apart(layer.result, checked)
        store.write(self.layer(layer, checked))

    def layer(self, layer: Layer, results: list[Any]) -> dict[Offsets, list[StoredRecord]]:
        records: dict[Offsets, list[StoredRecord]] = {}
        plain = [f.name for f in layer.result.attributes if f.holds is not Value.SPAN]
        for position, result in enumerate(results):
            origin, end, _ = self.store.pack(anchor_of(layer.result, result), 0)
            record = self.record(layer.result.attributes, origin, vars(result))
            if layer is LINKS and record["source"] == record["target"]:
                raise self_link_error(result.source)
            if layer is not EVENTS:
                labels = {name: record.pop(name) for name in plain if name in record}
                record = {"doc_start": -origin, "position": position, **record, "labels": labels}
            records.setdefault((origin, end), []).append(record)
        return records

    def record(
        self, fields: Iterable[Field], origin: int, values: Mapping[str, Any]
    ) -> StoredRecord:
        record = {}
        for field in fields:
            if (value := values.get(field.name)) is None:
                pass
            elif not field.is_plain:
                value = field.map(partial(self._value, field, origin), value)
            elif field.is_numeric:
                value = field.map(float, value)  # numpy's floats cannot be serialized
            elif field.container is dict:
                value = dict(value)
            else:
                value = list(value) if field.container else value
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
        if isinstance(field.holds, ResultType):
            return self.record(field.holds.attributes, origin, vars(_checked(field.holds, value)))
        if field.holds is Value.SPAN:
            return self.store.pack(value, origin)
        return self._reference(_checked(EVENT, value), origin)

    def _reference(self, event: Event, origin: int) -> list[int]:
        siblings = self.by_trigger.get(offsets(event.trigger), {}).items()
        # Equal events may share a trigger, so the same object counts first.
        keys = [key for key, sibling in siblings if sibling is event]
        if not (keys := keys or [key for key, sibling in siblings if sibling == event]):
            raise ValueError(
                f"Another result refers to the event on {event.trigger.text!r}, "
                "so that must be in the list of events too."
            )
        start, end, position = keys[0]
        return [start - origin, end - origin, position]


def _checked(result_type: ResultType, item: Any) -> Any:
    if not isinstance(item, result_type.base):
        raise ValueError(
            f"Expected {result_type.base.__name__} objects, not {type(item).__name__}."
        )
    return item
