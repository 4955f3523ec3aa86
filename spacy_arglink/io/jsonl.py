"""Our own JSON layout, one object a document. docs/results.md describes it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import Event
from ..annotations.coverage import get_gold_fields, get_partial
from ..annotations.dates import get_reference_date
from ..annotations.fields import Field, ResultType, Value
from ..annotations.groups import read_group
from ..annotations.layers import EVENTS, LAYERS, RELATIONS
from ..annotations.results import annotated_layers
from ..annotations.storage import Offsets, offsets
from ..errors import ArglinkError
from ..text.sentences import has_sentences
from .json_text import read_json_lines
from .jsonl_reader import SOURCE_KEY, DocReader
from .versions import JSON_LAYOUT

Json = dict[str, Any]


def to_dict(doc: Doc, *, id: str | int | None = None, meta: Json | None = None) -> Json:
    """The Doc's text and results as plain data, with character offsets.

    `id` and `meta` default to those that `from_dict` read.
    """
    source = source_of(doc)
    data: Json = {
        "version": JSON_LAYOUT.version,
        "id": source.get("id") if id is None else id,
        "meta": source.get("meta", {}) if meta is None else meta,
        "text": doc.text,
        # These two keep their released places. Later layers follow all the released keys.
        EVENTS.name: None,
        RELATIONS.name: None,
    }
    if get_partial(doc):
        data["triggers_partial"] = True
    if "candidates" in doc.spans:
        data["candidates"] = [_span(span) for span in read_group(doc, "candidates")]
    if has_sentences(doc):
        data["sentences"] = [[span.start_char, span.end_char] for span in doc.sents]
    data["tokens"] = [[token.idx, token.idx + len(token)] for token in doc]
    if declared := get_gold_fields(doc):
        data["gold_fields"] = dict(declared)
    data["reference_date"] = get_reference_date(doc)
    layers = annotated_layers(doc)
    writer = _ResultWriter(layers.get(EVENTS, ()))
    data |= dict.fromkeys(LAYERS)
    for layer, results in layers.items():
        data[layer.name] = [writer.result(layer.result, result) for result in results]
    return data


def from_dict(data: Mapping[str, Any], nlp: Language) -> Doc:
    """The Doc that `to_dict` describes. `nlp` only lends its vocabulary and tokenizer."""
    return DocReader(data, nlp).read()


def read_jsonl(path: Path, nlp: Language) -> Iterator[Doc]:
    for place, data in read_json_lines(path):
        try:
            yield from_dict(data, nlp)
        except ArglinkError as error:
            raise ArglinkError(f"{place}: {error}") from None


def to_line(data: Json) -> str:
    line = json.dumps(data, ensure_ascii=False)
    # Legal inside a JSON string, but many readers split lines at them.
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def source_of(doc: Doc) -> Json:
    """The `id` and `meta` that came with a Doc from `from_dict`."""
    return json.loads(doc.user_data.get(SOURCE_KEY, "{}"))


class EventIndex:
    """The position in `doc._.events` of an event that another result refers to."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.events = events

    def __call__(self, event: Event) -> int:
        # Each reading of a layer builds its own Events, so an equal one serves too.
        equal = [i for i in self._by_trigger[offsets(event.trigger)] if self.events[i] == event]
        return next((i for i in equal if self.events[i] is event), equal[0])

    @cached_property
    def _by_trigger(self) -> dict[Offsets, list[int]]:
        found: dict[Offsets, list[int]] = {}
        for i, event in enumerate(self.events):
            found.setdefault(offsets(event.trigger), []).append(i)
        return found


class _ResultWriter:
    def __init__(self, events: Sequence[Event]) -> None:
        self.index = EventIndex(events)

    def result(self, result_type: ResultType, result: Any) -> Json:
        data: Json = {}
        for field in result_type.fields:
            value = field.map(partial(self._value, field, result), getattr(result, field.name))
            if field.inline:
                data |= value
            elif value is not None or field.json_null:
                data[field.key] = value
        return data

    def _value(self, field: Field, result: Any, value: Any) -> Any:
        if isinstance(field.holds, ResultType):
            return self.result(field.holds, value)
        if field.holds is Value.SPAN:
            return _span(value, field.quoted, getattr(result, field.parts) if field.parts else None)
        return self.index(value) if field.holds is Value.EVENT else value


def _span(span: Span, quoted: bool = True, parts: Sequence[Span] | None = None) -> Json:
    data: Json = {"start": span.start_char, "end": span.end_char}
    if parts is not None:
        data["parts"] = [_span(part, quoted=False) for part in parts]
    return {**data, "text": span.text} if quoted else data
