"""Which of a Doc's triggers `event_trigger` found, and with what score."""

from __future__ import annotations

from spacy.tokens import Doc, Span

from .groups import read_group
from .storage import SpanStore, offsets


def record_predicted(doc: Doc, key: str, triggers: list[tuple[Span, float]] | None) -> None:
    """Note the triggers that were written to `doc.spans[key]`; None says that they were given."""
    store = _store(doc, key)
    if triggers is None:
        store.clear()
        return
    records: dict[tuple[int, int], list] = {}  # a taught and a shipped trigger can share a span
    for span, score in triggers:
        record = {"span": store.pack(span, span.start_char), "type": span.label_, "score": score}
        records.setdefault(offsets(span), []).append(record)
    store.write(records)


def predicted_scores(doc: Doc, key: str) -> list[float | None] | None:
    """A score for each span of `doc.spans[key]`, with None for one that the user added.

    None for the whole group if the user gave it, or has removed a predicted trigger from it.
    """
    store = _store(doc, key)
    if key not in doc.spans or not store.headers():
        return None
    recorded = {
        (*offsets(span), record["type"]): record["score"]
        for anchor, records in store.records()
        for record in records
        if (span := store.unpack(record["span"], anchor[0])) is not None
    }
    present = [(*offsets(span), span.label_) for span in read_group(doc, key)]
    return [recorded.get(trigger) for trigger in present] if set(recorded) <= set(present) else None


def _store(doc: Doc, key: str) -> SpanStore:
    return SpanStore(doc, f"arglink_predicted_{key}")
