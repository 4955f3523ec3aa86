"""What OneIE, TextEE and WikiEvents share: `tokens`, `entity_mentions` and `event_mentions`.

Offsets count a record's tokens, ends exclusive, and an argument names its entity mention by id.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...annotations import Argument, Event
from ...annotations.groups import set_candidates
from ...io.json_text import read_json_lines
from ...io.jsonl_reader import Node, set_source


def read_records(path: Path, notes: Counter[str]) -> Iterator[Node]:
    for place, data in read_json_lines(path):
        record = Node(data, f"{place}: record")
        if record["tokens"].expect(list) or record["event_mentions"].value:
            yield record
        else:
            notes["records without tokens skipped"] += 1


def read_mentions(
    record: Node, vocab: Vocab, notes: Counter[str], *, id_key: str, starts: Collection[int] | None
) -> Doc:
    """`starts` holds each sentence's first token, or is None where the layout does not say."""
    words = [_word(token) for token in record["tokens"]]
    doc = Doc(
        vocab,
        words=words,
        spaces=[i + 1 < len(words) for i in range(len(words))],
        sent_starts=None if starts is None else [i in starts for i in range(len(words))],
    )
    entities = _entities(record["entity_mentions"], doc, notes)
    extents = {(span.start, span.end) for span in entities.values()}
    set_candidates(doc, entities.values())
    record["event_mentions"].expect(list)
    doc._.events = events = [_event(e, doc, entities, notes) for e in record["event_mentions"]]
    spans = [argument.span for event in events for argument in event.arguments]
    counts = {
        "entity mentions merged with another on the same tokens": len(entities) - len(extents),
        "arguments kept that are no entity mention": sum(
            (span.start, span.end) not in extents for span in spans
        ),
        "entity relations not read": len(record["relation_mentions"].optional(list) or ()),
    }
    notes.update(+Counter(counts))
    meta = {"doc_id": record["doc_id"].value} if id_key != "doc_id" and record["doc_id"] else {}
    return set_source(doc, _id(record[id_key]), meta)


def _word(token: Node) -> str:
    if not token.expect(str):
        raise token.error("a token cannot be empty.")
    return token.value


def _id(node: Node) -> str | int:
    return node.expect(int if isinstance(node.value, int) else str)


def _entities(mentions: Node, doc: Doc, notes: Counter[str]) -> dict[str | int, Span]:
    mentions.expect(list)
    entities: dict[str | int, Span] = {}
    for mention in mentions:
        span = _span(mention, doc, notes)
        if entities.setdefault(_id(mention["id"]), span) != span:
            raise mention["id"].error(f"{mention['id'].value!r} names two different spans.")
    return entities


def _event(node: Node, doc: Doc, entities: dict[str | int, Span], notes: Counter[str]) -> Event:
    node["arguments"].expect(list)
    arguments = []
    for item in node["arguments"]:
        if item["start"] or item["end"]:
            span = _span(item, doc, notes)
        elif (name := _id(item["entity_id"])) in entities:
            span = entities[name]
        else:
            raise item["entity_id"].error(f"the record has no entity mention {name!r}.")
        arguments.append(Argument(role=item["role"].label(), span=span))
    trigger = _span(node["trigger"], doc, notes)
    return Event(trigger=trigger, type=node["event_type"].label(), arguments=arguments)


def _span(mention: Node, doc: Doc, notes: Counter[str]) -> Span:
    start, end = mention["start"].expect(int), mention["end"].expect(int)
    if not 0 <= start < end <= len(doc):
        raise mention.error(f"{start}-{end} is no range in {len(doc)} tokens. Ends are exclusive.")
    span, text = doc[start:end], mention["text"].optional(str)
    # No error: the text may be the annotators', from before a span was fitted to the tokens.
    if text is not None and "".join(text.split()) != "".join(span.text.split()):
        notes["mentions read by their offsets, whose text differs"] += 1
    return span
