"""Our own JSON layout, one object a document. docs/results.md describes it."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import DiscourseRelation, Event
from ..annotations.groups import read_group
from ..errors import ArglinkError
from ..text.sentences import has_sentences
from .json_text import read_json_lines
from .jsonl_reader import SOURCE_KEY, DocReader
from .versions import JSON_LAYOUT

Json = dict[str, Any]

OWN_KEYS = frozenset(
    {"version", "id", "meta", "text", "events", "discourse_relations"}
    | {"triggers_partial", "candidates", "sentences", "tokens"}
)


def to_dict(doc: Doc, *, id: str | int | None = None, meta: Json | None = None) -> Json:
    """The Doc's text and results as plain data, with character offsets.

    `id` and `meta` default to those that `from_dict` read.
    """
    source = source_of(doc)
    events, relations = doc._.events, doc._.discourse_relations
    numbers = _numbers(events or ())
    data: Json = {
        "version": JSON_LAYOUT.version,
        "id": source.get("id") if id is None else id,
        "meta": source.get("meta", {}) if meta is None else meta,
        "text": doc.text,
        "events": None if events is None else [_event(event, numbers) for event in events],
        "discourse_relations": None if relations is None else [_relation(r) for r in relations],
    }
    if doc._.triggers_partial:
        data["triggers_partial"] = True
    if "candidates" in doc.spans:
        data["candidates"] = [_quoted(span) for span in read_group(doc, "candidates")]
    if has_sentences(doc):
        data["sentences"] = [[span.start_char, span.end_char] for span in doc.sents]
    data["tokens"] = [[token.idx, token.idx + len(token)] for token in doc]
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


def _numbers(events: Sequence[Event]) -> dict[int, int]:
    return {id(event): number for number, event in enumerate(events)}


def _range(span: Span, parts: Sequence[Span] | None = None) -> Json:
    data: Json = {"start": span.start_char, "end": span.end_char}
    if parts is not None:
        data["parts"] = [_range(part) for part in parts]
    return data


def _quoted(span: Span, parts: Sequence[Span] | None = None) -> Json:
    return {**_range(span, parts), "text": span.text}


def _event(event: Event, numbers: Mapping[int, int]) -> Json:
    return {
        "type": event.type,
        "score": event.score,
        "trigger": _quoted(event.trigger),
        "arguments": [
            {
                "role": argument.role,
                "score": argument.score,
                **_quoted(argument.span, argument.parts),
                **({} if argument.event is None else {"event": numbers[id(argument.event)]}),
            }
            for argument in event.arguments
        ],
    }


def _relation(relation: DiscourseRelation) -> Json:
    optional = {
        "gold_senses": relation.gold_senses and list(relation.gold_senses),
        "connective": relation.connective,
        "sense_scores": relation.sense_distribution and dict(relation.sense_distribution),
    }
    return {
        "kind": relation.kind,
        "kind_score": relation.kind_score,
        "sense": relation.sense,
        "score": relation.score,
        "arg1": _range(relation.arg1, relation.arg1_parts),
        "arg2": _range(relation.arg2, relation.arg2_parts),
        **{key: value for key, value in optional.items() if value is not None},
    }
