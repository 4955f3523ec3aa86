"""Our own labels on the public training documents. data/README.md has their layouts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, Span

from ..annotations import Argument, Event
from ..annotations.groups import UNTYPED_TRIGGERS
from ..errors import ArglinkError
from ..io.json_text import read_json_lines
from ..io.jsonl import source_of


def apply_corrections(docs: list[Doc], path: Path, notes: Counter[str]) -> None:
    """Replace the type and the links of each listed RAMS event."""
    by_key = {source_of(doc).get("id"): doc for doc in docs}
    for place, record in read_json_lines(path):
        with _reading(place, "correction"):
            if (doc := by_key.get(record["doc_key"])) is None:
                notes["corrections unused (this copy lacks their records)"] += 1
                continue
            doc._.events = _corrected(doc, record)
        notes["events relabelled"] += 1


def add_triggers(docs: list[Doc], path: Path, notes: Counter[str]) -> None:
    """Mark the triggers of each listed GUM document."""
    by_name = {source_of(doc).get("id"): doc for doc in docs}
    for place, record in read_json_lines(path):
        with _reading(place, "list of triggers"):
            if (doc := by_name.get(record["document"])) is None:
                notes["trigger lists unused (this copy lacks their documents)"] += 1
                continue
            if record["tokens"] != len(doc):
                raise ValueError(f"it is for {record['tokens']} tokens, and there are {len(doc)}.")
            doc.spans[UNTYPED_TRIGGERS] = [_span(doc, *ends) for ends in record["triggers"]]
        notes["triggers added"] += len(record["triggers"])


@contextmanager
def _reading(place: str, what: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise ArglinkError(f"{place}: the {what} has no {error}.") from None
    except (ValueError, TypeError) as error:
        raise ArglinkError(f"{place}: not a valid {what}: {error}") from None


def _span(doc: Doc, first: int, last: int) -> Span:
    if not 0 <= first <= last < len(doc):
        raise ValueError(f"the offsets {first}-{last} lie outside its {len(doc)} tokens.")
    return doc[first : last + 1]


def _corrected(doc: Doc, record: dict[str, Any]) -> list[Event]:
    first, last = record["trigger"]
    events = [e for e in doc._.events if (e.trigger.start, e.trigger.end) != (first, last + 1)]
    if len(events) == len(doc._.events):
        raise ValueError(f"{record['doc_key']} has no trigger at tokens {first}-{last}.")
    arguments = [Argument(role=role, span=_span(doc, *ends)) for role, *ends in record["links"]]
    return [*events, Event(trigger=doc[first : last + 1], type=record["type"], arguments=arguments)]
