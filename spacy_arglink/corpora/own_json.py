"""Our own JSON as people write and correct it, where a span may start or end inside a token."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc

from ..annotations.layers import LAYERS
from ..errors import ArglinkError
from ..io.json_text import read_json_lines
from ..io.jsonl import from_dict
from .characters import is_inside_word, trim
from .reading import ReadRequest, Sample


def recognise(sample: Sample) -> bool:
    return "text" in sample.keys and sample.has_any(*LAYERS)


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
    cuts: set[int] = set()
    for span in _spans([data.get(key) for key in (*LAYERS, "candidates")]):
        start, end = part = int(span["start"]), int(span["end"])
        if not 0 <= start < end <= len(text) or span.get("text") not in (None, text[start:end]):
            continue  # `from_dict` says what is wrong
        trimmed = trim(text, part) or part
        if trimmed != part and doc.char_span(start, end) is None:
            notes["spans trimmed of whitespace"] += 1
            span |= {"start": trimmed[0], "end": trimmed[1], "text": text[slice(*trimmed)]}
            part = trimmed
        if span.get("text") is None and any(is_inside_word(text, edge) for edge in part):
            notes.add(
                "spans kept that cut a word, and have no quote to check that against",
                f"{place}: {text[start:end][:60]!r}",
            )
        cuts.update(part)
    tokens: list[list[int]] = []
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
        ends = value.get("start"), value.get("end")
        if all(isinstance(end, (int, float)) and end % 1 == 0 for end in ends):
            yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _spans(item)
