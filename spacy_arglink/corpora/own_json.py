"""Our own JSON as people write and correct it, where a span may start or end inside a token."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc

from ..errors import ArglinkError
from ..io.json_text import read_json_lines
from ..io.jsonl import from_dict
from .characters import is_inside_word
from .reading import ReadRequest, Sample


def recognise(sample: Sample) -> bool:
    return "text" in sample.keys and sample.has_any("events", "discourse_relations")


def read(request: ReadRequest) -> Iterator[Doc]:
    for place, data in read_json_lines(request.path):
        try:
            yield from_dict(_with_tokens_split(data, place, request), request.nlp)
        except ArglinkError as error:
            raise ArglinkError(f"{place}: {error}") from None


def _with_tokens_split(data: Any, place: str, request: ReadRequest) -> Any:
    if not isinstance(data, dict):
        return data
    plain = {key: data[key] for key in ("version", "id", "text", "tokens") if key in data}
    doc = from_dict(plain, request.nlp)
    text, notes = doc.text, request.notes
    cuts = set()
    for span in _spans([value for key, value in data.items() if key != "meta"]):
        cuts |= (ends := {span["start"], span["end"]})
        if span.get("text") is None and any(is_inside_word(text, end) for end in ends):
            notes.add(
                "spans kept that cut a word, and have no quote to check that against",
                f"{place}: {text[span['start'] : span['end']][:60]!r}",
            )
    tokens = []
    for token in doc:
        start, end = token.idx, token.idx + len(token)
        edges = [start, *(i for i in range(start + 1, end) if i in cuts), end]
        if len(edges) > 2:
            notes["tokens split where an annotation starts or ends"] += 1
        tokens += map(list, pairwise(edges))
    return {**data, "tokens": tokens}


def _spans(value: Any) -> Iterator[dict[str, Any]]:
    """Every object with offsets, at any depth. `from_dict` reports those that are malformed."""
    if isinstance(value, dict):
        if all(type(value.get(key)) is int for key in ("start", "end")):
            yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _spans(item)
