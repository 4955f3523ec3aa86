"""What OneIE, TextEE and WikiEvents share: `tokens`, `entity_mentions` and `event_mentions`.

Offsets count a record's tokens, ends exclusive, and an argument names its entity mention by id.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc, Span

from ...annotations import Argument, Event
from ...annotations.groups import set_candidates
from ...errors import ArglinkError
from ...io.jsonl_reader import set_source
from ...io.validation import Id, Integer, JsonObject, Label, placed, validate
from ..reading import ReadRequest, read_records
from .tokens import Word, join_words, token_span


class TokenRange(JsonObject):
    start: Integer
    end: Integer
    text: str | None = None


class EntityMention(TokenRange):
    id: Id


class ArgumentMention(JsonObject, extra="allow"):
    role: Label
    entity_id: Id | None = None


class EventMention(JsonObject):
    event_type: Label
    trigger: TokenRange
    arguments: list[ArgumentMention]


class MentionRecord(JsonObject):
    doc_id: Any = None
    tokens: list[Word]
    entity_mentions: list[EntityMention]
    event_mentions: list[EventMention]
    relation_mentions: list[Any] = []


def read_mentions(
    request: ReadRequest,
    id_keys: Sequence[str],
    sentence_lengths: Callable[[dict[str, Any], str], list[int] | None],
) -> Iterator[Doc]:
    """A Doc is named by the first of `id_keys` that its record has."""
    for place, data in read_records(request.path, dict[str, Any]):
        if data.get("tokens") == [] and not data.get("event_mentions"):
            request.notes["records without tokens skipped"] += 1
            continue
        record = validate(MentionRecord, data, place)
        doc = join_words(record.tokens, request.nlp.vocab, sentence_lengths(data, place))
        _annotate(doc, record, place, request.notes)
        key = next((key for key in id_keys if data.get(key) is not None), id_keys[0])
        meta = {} if key == "doc_id" or record.doc_id is None else {"doc_id": record.doc_id}
        yield set_source(doc, validate(Id, data.get(key), f"{place}.{key}"), meta)


def _annotate(doc: Doc, record: MentionRecord, place: str, notes: Counter[str]) -> None:
    def locate(mention: TokenRange, where: str) -> Span:
        span = token_span(doc, mention.start, mention.end, where, inclusive=False)
        # No error: the text may be the annotators', from before a span was fitted to the tokens.
        if mention.text is not None and "".join(mention.text.split()) != "".join(span.text.split()):
            notes["mentions read by their offsets, whose text differs"] += 1
        return span

    def argument(where: str, item: ArgumentMention) -> Argument:
        own = item.model_extra or {}
        if "start" in own or "end" in own:
            return Argument(role=item.role, span=locate(validate(TokenRange, own, where), where))
        if item.entity_id not in entities:
            raise ArglinkError(
                f"{where}.entity_id: the record has no entity mention {item.entity_id!r}."
            )
        return Argument(role=item.role, span=entities[item.entity_id])

    entities: dict[Id | None, Span] = {}
    for where, mention in placed(record.entity_mentions, f"{place}.entity_mentions"):
        if entities.setdefault(mention.id, span := locate(mention, where)) != span:
            raise ArglinkError(f"{where}.id: {mention.id!r} names two different spans.")
    set_candidates(doc, entities.values())
    doc._.events = events = [
        Event(
            trigger=locate(event.trigger, f"{where}.trigger"),
            type=event.event_type,
            arguments=[argument(*item) for item in placed(event.arguments, f"{where}.arguments")],
        )
        for where, event in placed(record.event_mentions, f"{place}.event_mentions")
    ]
    extents = set(entities.values())
    counts = {
        "entity mentions merged with another on the same tokens": len(entities) - len(extents),
        "arguments kept that are no entity mention": sum(
            argument.span not in extents for event in events for argument in event.arguments
        ),
        "entity relations not read": len(record.relation_mentions),
    }
    notes.update(+Counter(counts))
