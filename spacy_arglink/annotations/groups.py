"""What a Doc carries beside its events: span groups, and the mark of partial triggers."""

from __future__ import annotations

import struct
from collections.abc import Iterable
from contextlib import suppress

import srsly
from spacy.tokens import Doc, Span, SpanGroup

#: The span group of gold that marks all its triggers, but no types and no arguments.
UNTYPED_TRIGGERS = "untyped_triggers"

# A span in `SpanGroup.to_bytes`: id, kb_id, label, start, end, start_char, end_char.
_STORED_SPAN = struct.Struct(">QQQllll")


def read_group(doc: Doc, key: str) -> list[Span]:
    """The spans of `doc.spans[key]` on today's tokens; none if there is no such group."""
    if key not in doc.spans:
        return []
    spans = []
    for span_id, kb_id, label, start, end in _entries(doc.spans[key]):
        found = doc.char_span(start, end, alignment_mode="expand") if start < end else None
        first, last = (0, 0) if found is None else (found.start, found.end)
        spans.append(Span(doc, first, last, label=label, kb_id=kb_id, span_id=span_id))
    return spans


def _entries(group: SpanGroup) -> list[tuple[int, ...]]:
    """Each span's id, kb_id, label and character offsets.

    spaCy leaves a group's token offsets stale, and iterating fails once they pass the Doc's
    end. Its character offsets stay right, and only the stored form gives them in that case.
    """
    with suppress(IndexError):
        return [(s.id, s.kb_id, s.label, s.start_char, s.end_char) for s in group]
    attrs, group.attrs = group.attrs, {}  # they need not be serializable
    packed = srsly.msgpack_loads(group.to_bytes())["spans"]
    group.attrs = attrs
    return [(*fields[:3], *fields[5:]) for fields in map(_STORED_SPAN.unpack, packed)]


def set_candidates(doc: Doc, spans: Iterable[Span]) -> None:
    """Fill `doc.spans["candidates"]`. The spans may be those of another Doc with these tokens."""
    # Sorted, unlabelled and once each: their order and repeats could hint at the roles.
    extents = {(span.start, span.end) for span in spans}
    doc.spans["candidates"] = [doc[start:end] for start, end in sorted(extents)]


def mark_partial(docs: Iterable[Doc]) -> None:
    """Say of each Doc annotated for events that it may have triggers which nobody marked."""
    for doc in docs:
        doc._.triggers_partial = doc._.events is not None
