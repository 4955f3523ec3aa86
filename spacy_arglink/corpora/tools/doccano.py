"""doccano's JSONL export, with relations or with spans alone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pydantic import model_validator

from ...io.validation import Integer, JsonObject, Label, listed, validate
from ..reading import ReadRequest, Sample, read_records
from .graphs import Arrow, Graph, Mention

_SPAN_KEYS = ("entities", "label", "labels", "annotations")
_OWN_KEYS = ("id", *_SPAN_KEYS, "relations", "Comments")


class Entity(JsonObject):
    start_offset: Integer
    end_offset: Integer
    label: Label
    id: Any = None

    @model_validator(mode="before")
    @classmethod
    def _accept_list(cls, item: Any) -> Any:
        is_triple = isinstance(item, list) and len(item) == 3
        return dict(zip(cls.model_fields, item, strict=False)) if is_triple else item


class Relation(JsonObject):
    from_id: Any
    to_id: Any
    type: Label


def recognise(sample: Sample) -> bool:
    return sample.keys >= {"entities", "relations"} or (
        sample.has_any("text", "data") and sample.has_any(*_SPAN_KEYS)
    )


def read(request: ReadRequest) -> Iterator[Graph]:
    for place, data in read_records(request.path, dict[str, Any]):
        # doccano 1.3 to 1.6 call the text `data`.
        is_old = data.get("text") is None and "data" in data
        text_key = request.text_field or ("data" if is_old else "text")
        meta = {key: value for key, value in data.items() if key not in (text_key, *_OWN_KEYS)}
        text = validate(str, data.get(text_key), f"{place}.{text_key}")
        graph = Graph(place, data.get("id"), text, meta)
        key = next((key for key in _SPAN_KEYS if data.get(key) not in (None, [])), "entities")
        for where, entity in listed(Entity, data.get(key), f"{place}.{key}"):
            mention = Mention(where, [entity.label], [(entity.start_offset, entity.end_offset)])
            graph.add(where if entity.id is None else str(entity.id), mention)
        for where, link in listed(Relation, data.get("relations"), f"{place}.relations"):
            graph.arrows.append(Arrow(where, link.type, str(link.from_id), str(link.to_id)))
        yield graph
