"""The prediction file that RAMS's scorer reads: a `doc_key` and its `predictions` a line.

An event is `[[first, last], [first, last, role, score], ...]`: a trigger, then its arguments.
Offsets count the gold's tokens, ends inclusive. A line may instead have `gold_evt_links`, as the
gold does: the scorer's `--reuse_gold_format`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator
from spacy.tokens import Doc, Span

from ...annotations import Argument, Event
from ...annotations.storage import offsets
from ...errors import ArglinkError
from ...io.jsonl import Json, source_of
from ...io.validation import Integer, JsonObject, Label, listing, placed, requiring, validate
from ..reading import read_records
from . import rams
from .tokens import token_span

#: The format has no event types.
_UNTYPED = "?"

Trigger = Annotated[tuple[Integer, Integer], listing("a trigger as [first, last]", 2)]
Link = Annotated[
    tuple[Integer, Integer, Label],
    BeforeValidator(lambda link: link[:3]),
    listing("an argument as [first, last, role, score]", 3, 4),
]
Entry = Annotated[list[Any], requiring(bool, "expected a trigger, then its arguments.")]


class Prediction(JsonObject):
    doc_key: str
    predictions: list[Entry]


class GoldStylePrediction(JsonObject):
    doc_key: str
    gold_evt_links: list[rams.Link]
    sentences: list[list[Any]] | None = None


def by_doc_key(gold: Sequence[Doc], path: Path) -> dict[str, Doc]:
    docs: dict[str, Doc] = {}
    for number, doc in enumerate(gold, 1):
        if (key := source_of(doc).get("id")) is None:
            raise ArglinkError(
                f"{path}, document {number}: it has no id, and RAMS predictions need a `doc_key`."
            )
        if docs.setdefault(str(key), doc) is not doc:
            raise ArglinkError(f"{path}, document {number}: an earlier one is named {key!r} too.")
    return docs


def to_prediction(predicted: Doc, gold: Doc) -> Json:
    """Under partial gold, only the marked triggers are written, and each of them is."""

    def ends(span: Span) -> list[Any]:
        # By characters, since a component may have merged tokens.
        found = gold.char_span(*offsets(span), alignment_mode="expand")
        assert found is not None
        return [found.start, found.end - 1]

    entries = [
        [ends(event.trigger), *([*ends(a.span), a.role, a.score] for a in event.arguments)]
        for event in predicted._.events or ()
    ]
    if gold._.triggers_partial:
        marked = [ends(event.trigger) for event in gold._.events or ()]
        entries = [entry for entry in entries if entry[0] in marked]
        found = [entry[0] for entry in entries]
        entries += [[trigger] for trigger in marked if trigger not in found]
    return {"doc_key": str(source_of(gold)["id"]), "predictions": entries}


def read_predictions(path: Path, gold: Mapping[str, Doc]) -> Iterator[tuple[str, Doc]]:
    """Each `doc_key` with a copy of its gold Doc that holds the predicted events instead."""
    seen = set()
    for place, data in read_records(path, dict[str, Any]):
        record: Prediction | GoldStylePrediction
        if data.get("predictions") is None and "gold_evt_links" in data:
            record = validate(GoldStylePrediction, data, place)
        else:
            record = validate(Prediction, data, place)
        if (key := record.doc_key) not in gold:
            raise ArglinkError(f"{place}.doc_key: the gold has no document {key!r}.")
        if key in seen:
            raise ArglinkError(f"{place}.doc_key: {key!r} is listed twice.")
        seen.add(key)
        doc = gold[key].copy()
        if isinstance(record, Prediction):
            entries = placed(record.predictions, f"{place}.predictions")
            doc._.events = [_event(doc, *entry) for entry in entries]
        else:
            doc._.events = _linked_events(doc, place, record)
        yield key, doc


def _linked_events(doc: Doc, place: str, record: GoldStylePrediction) -> list[Event]:
    if record.sentences is not None and (length := sum(map(len, record.sentences))) != len(doc):
        raise ArglinkError(f"{place}.sentences: {length} tokens, but the gold has {len(doc)}.")
    arguments: dict[Span, list[Argument]] = {}
    for where, (origin, ends, role) in placed(record.gold_evt_links, f"{place}.gold_evt_links"):
        argument = Argument(role=rams.ROLE_PREFIX.sub("", role), span=token_span(doc, *ends, where))
        arguments.setdefault(token_span(doc, *origin, where), []).append(argument)
    return [Event(trigger=span, type=_UNTYPED, arguments=arguments[span]) for span in arguments]


def _event(doc: Doc, place: str, entry: list[Any]) -> Event:
    (start, trigger), *links = placed(entry, place)
    first, last = validate(Trigger, trigger, start)
    span, arguments = token_span(doc, first, last, start), []
    for where, link in links:
        first, last, role = validate(Link, link, where)
        arguments.append(Argument(role=role, span=token_span(doc, first, last, where)))
    return Event(trigger=span, type=_UNTYPED, arguments=arguments)
