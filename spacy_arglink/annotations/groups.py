"""The span groups that a Doc carries beside its results."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from .layers import EVENTS
from .results import read_layer

#: The span group of gold that marks all its triggers, but no types and no arguments.
UNTYPED_TRIGGERS = "untyped_triggers"
#: The span group of gold with connectives whose relations the Doc may lack.
MARKED_CONNECTIVES = "marked_connectives"

# A span in `SpanGroup.to_bytes`: id, kb_id, label, start, end, start_char, end_char.
_STORED_SPAN = struct.Struct(">QQQllll")


def read_group(doc: Doc, key: str) -> list[Span]:
    """The spans of `doc.spans[key]` on today's tokens; none if there is no such group."""
    return _aligned(doc.spans[key]) if key in doc.spans else []


def align_groups(doc: Doc) -> None:
    """Make all the Doc's span groups follow its tokens, from now on too."""
    for key, group in doc.spans.items():
        doc.spans[key] = AlignedGroup(
            doc, name=group.name, attrs=group.attrs, spans=_aligned(group)
        )


class AlignedGroup(SpanGroup):
    """A span group that follows a merge or a split of tokens, which spaCy's own does not.

    A stale group points at other words, and once it passes the Doc's end no DocBin can take it.
    """

    def __init__(self, doc: Doc, **options: Any) -> None:
        self._tokens = len(doc)
        super().__init__(doc, **options)

    def _follow(self) -> None:
        if self._tokens != len(self.doc):
            self._tokens = len(self.doc)
            for i, span in enumerate(_aligned(self)):
                self[i] = span  # type: ignore[index]

    def __getitem__(self, i: int) -> Span:
        self._follow()
        return super().__getitem__(i)

    def __iter__(self) -> Iterator[Span]:
        return (self[i] for i in range(len(self)))

    def to_bytes(self) -> bytes:
        self._follow()
        return super().to_bytes()

    def copy(self, doc: Doc | None = None) -> SpanGroup:
        self._follow()
        return super().copy(doc)


def _aligned(group: SpanGroup) -> list[Span]:
    doc, spans = group.doc, []
    for span_id, kb_id, label, start, end in _entries(group):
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


def offered_spans(gold: Doc) -> list[Span]:
    """What a pipeline gets when spans are given: the gold's candidates, or else its arguments."""
    if "candidates" in gold.spans:
        return read_group(gold, "candidates")
    return [arg.span for event in read_layer(EVENTS, gold) or () for arg in event.arguments]
