"""Results as flat rows, for a data frame."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import ArglinkError
from .jsonl import source_of

ResultRow = dict[str, Any]


def to_rows(docs: Doc | Iterable[Doc], table: str = "events") -> Iterator[ResultRow]:
    """One flat dict for each of the "events", "arguments" or "relations".

    `doc` is the document's position in `docs`, and `event` the event's in its document.
    """
    if table not in _TABLES:
        raise ArglinkError(f"`table` must be one of {', '.join(_TABLES)}, not {table!r}.")
    return (
        {"doc": number, "id": source_of(doc).get("id"), **row}
        for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs)
        for row in _TABLES[table](doc)
    )


def _span(span: Span, name: str) -> ResultRow:
    return {name: span.text, f"{name}_start": span.start_char, f"{name}_end": span.end_char}


def _events(doc: Doc) -> Iterator[ResultRow]:
    for i, event in enumerate(doc._.events or ()):
        yield {
            "event": i,
            "type": event.type,
            "score": event.score,
            **_span(event.trigger, "trigger"),
            "n_arguments": len(event.arguments),
        }


def _arguments(doc: Doc) -> Iterator[ResultRow]:
    for i, event in enumerate(doc._.events or ()):
        for argument in event.arguments:
            yield {
                "event": i,
                "type": event.type,
                **_span(event.trigger, "trigger"),
                "role": argument.role,
                "score": argument.score,
                **_span(argument.span, "argument"),
            }


def _relations(doc: Doc) -> Iterator[ResultRow]:
    for relation in doc._.discourse_relations or ():
        yield {
            "kind": relation.kind,
            "kind_score": relation.kind_score,
            "sense": relation.sense,
            "score": relation.score,
            **_span(relation.arg1, "arg1"),
            **_span(relation.arg2, "arg2"),
        }


_TABLES: dict[str, Callable[[Doc], Iterator[ResultRow]]] = {
    "events": _events,
    "arguments": _arguments,
    "relations": _relations,
}
