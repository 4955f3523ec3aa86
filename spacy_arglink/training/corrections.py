"""New labels for some RAMS training events, whose released roles contradict each other."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..annotations import Argument, Event
from ..errors import ArglinkError
from ..formats.jsonl import source_of
from ..json_text import read_json_lines


def apply_corrections(docs: list[Doc], path: Path, notes: Counter[str]) -> None:
    """Replace the type and the links of each listed event. data/README.md has the layout."""
    by_key = {source_of(doc).get("id"): doc for doc in docs}
    for place, record in read_json_lines(path):
        try:
            if (doc := by_key.get(record["doc_key"])) is None:
                notes["corrections unused (this copy lacks their records)"] += 1
                continue
            doc._.events = _corrected(doc, record)
        except KeyError as error:
            raise ArglinkError(f"{place}: the correction has no {error}.") from None
        except (ValueError, TypeError) as error:
            raise ArglinkError(f"{place}: not a valid correction: {error}") from None
        notes["events relabelled"] += 1


def _corrected(doc: Doc, record: dict[str, Any]) -> list[Event]:
    first, last = record["trigger"]
    events = [e for e in doc._.events if (e.trigger.start, e.trigger.end) != (first, last + 1)]
    if len(events) == len(doc._.events):
        raise ValueError(f"{record['doc_key']} has no trigger at tokens {first}-{last}.")
    arguments = []
    for role, start, end in record["links"]:
        if not 0 <= start <= end < len(doc):
            raise ValueError(f"the offsets {start}-{end} lie outside its {len(doc)} tokens.")
        arguments.append(Argument(role=role, span=doc[start : end + 1]))
    return [*events, Event(trigger=doc[first : last + 1], type=record["type"], arguments=arguments)]
