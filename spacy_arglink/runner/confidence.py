"""How sure a pipeline is of a document's events."""

from __future__ import annotations

from statistics import fmean

from spacy.tokens import Doc


def confidence(doc: Doc) -> float | None:
    """The mean score of its events and their arguments; None if it has none."""
    results = [result for event in doc._.events or () for result in (event, *event.arguments)]
    scores = [result.score for result in results if result.score is not None]
    return fmean(scores) if scores else None
