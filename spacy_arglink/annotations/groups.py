"""What a Doc carries beside its events: span groups, and the mark of partial triggers."""

from __future__ import annotations

import struct
from collections.abc import Iterable

import srsly
from spacy.tokens import Doc, Span

#: The span group of gold that marks all its triggers, but no types and no arguments.
UNTYPED_TRIGGERS = "untyped_triggers"

# A span in `SpanGroup.to_bytes`: id, kb_id, label, start, end, start_char, end_char.
_STORED_SPAN = struct.Struct(">QQQllll")


def read_group(doc: Doc, key: str) -> list[Span]:
    """The spans of `doc.spans[key]` on today's tokens; none if there is no such group.

    spaCy leaves a group's token offsets stale, and iterating fails once they pass the Doc's
    end. Its character offsets stay right, and only the stored form gives them in that case.
    """
    if key not in doc.spans:
        return []
    group = doc.spans[key]
    attrs, group.attrs = group.attrs, {}  # they need not be serializable
    packed = srsly.msgpack_loads(group.to_bytes())["spans"]
    group.attrs = attrs
    spans = []
    for stored in packed:
        span_id, kb_id, label, _, _, start, end = _STORED_SPAN.unpack(stored)
        found = doc.char_span(start, end, alignment_mode="expand") if start < end else None
        first, last = (0, 0) if found is None else (found.start, found.end)
        spans.append(Span(doc, first, last, label=label, kb_id=kb_id, span_id=span_id))
    return spans


def set_candidates(doc: Doc, spans: Iterable[Span]) -> None:
    """Fill `doc.spans["candidates"]`. The spans may be those of another Doc with these tokens."""
    # Sorted, unlabelled and once each: their order and repeats could hint at the roles.
    extents = {(span.start, span.end) for span in spans}
    doc.spans["candidates"] = [doc[start:end] for start, end in sorted(extents)]


def mark_partial(docs: Iterable[Doc]) -> None:
    """Say of each Doc annotated for events that it may have triggers which nobody marked."""
    for doc in docs:
        doc._.triggers_partial = doc._.events is not None
