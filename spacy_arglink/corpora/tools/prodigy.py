"""Prodigy's `db-out` export of a relations recipe."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ...errors import ArglinkError
from ...io.validation import Integer, JsonObject, listed, validate
from ..reading import ReadRequest, Sample, read_records
from ..spelling import label_key
from .graphs import Arrow, Graph, Mention


class TextRange(JsonObject):
    start: Integer
    end: Integer
    label: str = ""
    text: str | None = None
    token_start: Integer = 0
    token_end: Integer = -1


class Relation(JsonObject):
    label: str | None = None
    head: Integer | None = None
    child: Integer | None = None
    head_span: TextRange | None = None
    child_span: TextRange | None = None


def recognise(sample: Sample) -> bool:
    return "entities" not in sample.keys and (
        sample.has_any("spans", "_input_hash") or sample.keys >= {"tokens", "relations"}
    )


def read(request: ReadRequest) -> Iterator[Graph]:
    key = request.text_field or "text"
    for place, data in read_records(request.path, dict[str, Any]):
        if (answer := str(data.get("answer") or "accept")).lower() != "accept":
            request.notes.add(f"records skipped: their answer is {answer!r}", place)
            continue
        name = data.get("_input_hash") if data.get("id") is None else data["id"]
        meta = validate(dict[str, Any], data.get("meta") or {}, f"{place}.meta")
        graph = Graph(place, name, validate(str, data.get(key), f"{place}.{key}"), meta)
        graph.submitted = True
        for where, span in listed(TextRange, data.get("spans"), f"{place}.spans"):
            _mention(where, span, graph)
        for where, link in listed(Relation, data.get("relations"), f"{place}.relations"):
            head = link.head_span or _at_token(link.head, f"{where}.head", data, place)
            child = link.child_span or _at_token(link.child, f"{where}.child", data, place)
            ends = _mention(f"{where}.head", head, graph), _mention(f"{where}.child", child, graph)
            graph.arrows.append(Arrow(where, link.label, *ends))
        yield graph


def _at_token(index: Any, place: str, data: dict[str, Any], record: str) -> TextRange:
    """The span that holds a token, or else the token itself."""
    index = validate(Integer, index, place)
    for _, span in listed(TextRange, data.get("spans"), f"{record}.spans"):
        if span.token_start <= index <= span.token_end:
            return span
    if not 0 <= index < len(tokens := listed(TextRange, data.get("tokens"), f"{record}.tokens")):
        raise ArglinkError(f"{place}: there is no token number {index}.")
    return tokens[index][1]


def _mention(place: str, span: TextRange, graph: Graph) -> str:
    """Spans have no ids here, and an arrow repeats those at its ends."""
    parts = [(span.start, span.end)]
    for name, known in graph.mentions.items():
        if known.parts == parts and label_key(span.label) in ("", *known.keys):
            return name
    graph.add(place, Mention(place, [span.label] if span.label else [], parts, span.text))
    return place
