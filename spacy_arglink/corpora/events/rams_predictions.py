"""The prediction file that RAMS's scorer reads: a `doc_key` and its `predictions` a line.

An event is `[[first, last], [first, last, role, score], ...]`: a trigger, then its arguments.
Offsets count the gold's tokens, ends inclusive.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, Span

from ...annotations import Argument, Event
from ...annotations.storage import offsets
from ...errors import ArglinkError
from ...io.json_text import read_json_lines
from ...io.jsonl import Json, source_of
from ...io.jsonl_reader import Node

#: The format has no event types.
_UNTYPED = "?"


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
    for place, data in read_json_lines(path):
        record = Node(data, f"{place}: record")
        key = record["doc_key"].expect(str)
        if key not in gold:
            raise record["doc_key"].error(f"the gold has no document {key!r}.")
        if key in seen:
            raise record["doc_key"].error(f"{key!r} is listed twice.")
        seen.add(key)
        record["predictions"].expect(list)
        doc = gold[key].copy()
        doc._.events = [_event(entry, doc) for entry in record["predictions"]]
        yield key, doc


def _event(entry: Node, doc: Doc) -> Event:
    if not entry.expect(list):
        raise entry.error("expected a trigger, then its arguments.")
    trigger, *links = entry
    if len(trigger.expect(list)) != 2:
        raise trigger.error("expected a trigger as [first, last].")
    arguments = []
    for link in links:
        if len(link.expect(list)) not in (3, 4):
            raise link.error("expected an argument as [first, last, role, score].")
        arguments.append(Argument(role=list(link)[2].label(), span=_span(link, doc)))
    return Event(trigger=_span(trigger, doc), type=_UNTYPED, arguments=arguments)


def _span(node: Node, doc: Doc) -> Span:
    first, last = (item.expect(int) for item in list(node)[:2])
    if not 0 <= first <= last < len(doc):
        raise node.error(f"{first}-{last} is no range in {len(doc)} tokens. Ends are inclusive.")
    return doc[first : last + 1]
