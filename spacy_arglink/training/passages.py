"""Cutting and joining annotated documents, to make training passages of them."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..sentences import sentence_starts


def crop(doc: Doc, context: Sequence[float], rng: random.Random) -> Doc:
    """Keep the sentences of the events and arguments, and a random number around the triggers.

    `context[n]` is the chance of keeping n sentences on a side. RAMS has nearly every trigger
    in the middle sentence, and a model of whole passages would learn that position.
    """
    events = doc._.events
    if not events or doc._.discourse_relations:
        return doc
    bounds = _bounds(doc)
    first, last = _sentence_range(bounds, [event.trigger for event in events])
    before, after = rng.choices(range(len(context)), weights=context, k=2)
    first, last = max(first - before, 0), min(last + after, len(bounds) - 1)
    if arguments := [argument.span for event in events for argument in event.arguments]:
        needed = _sentence_range(bounds, arguments)
        first, last = min(first, needed[0]), max(last, needed[1])
    return _extract(doc[bounds[first] : bounds[last]])


def split(doc: Doc, max_words: int) -> Iterator[Doc]:
    """Passages of whole sentences, which overlap or grow where an annotation crosses a cut."""
    if len(doc) <= max_words:
        yield doc
        return
    bounds = _bounds(doc)
    groups = [[r.arg1, r.arg2] for r in doc._.discourse_relations or ()]
    groups += [[e.trigger, *(a.span for a in e.arguments)] for e in doc._.events or ()]
    waiting = sorted(_sentence_range(bounds, spans) for spans in groups)
    first = 0
    while first < len(bounds) - 1:
        last = max([first + 1, *(end for start, end in waiting if start == first)])
        while last + 1 < len(bounds) and bounds[last + 1] - bounds[first] <= max_words:
            last += 1
        yield _extract(doc[bounds[first] : bounds[last]])
        waiting = [(start, end) for start, end in waiting if end > last]
        first = min(waiting[0][0], last) if waiting else last


def join(docs: Sequence[Doc]) -> Doc:
    """One document of several, with a space between them and no paragraph break."""
    return docs[0] if len(docs) == 1 else Doc.from_docs(list(docs))


def _bounds(doc: Doc) -> list[int]:
    return [*sentence_starts(doc), len(doc)]


def _sentence_range(bounds: list[int], spans: Sequence[Span]) -> tuple[int, int]:
    start, end = min(span.start for span in spans), max(span.end for span in spans)
    touched = [i for i, (low, high) in enumerate(pairwise(bounds)) if low < end and high > start]
    return touched[0], touched[-1] + 1


def _extract(span: Span) -> Doc:
    passage = span.as_doc(copy_user_data=True)
    # Reading and writing back drops the records from outside the slice.
    passage._.events = passage._.events
    passage._.discourse_relations = passage._.discourse_relations
    for key, group in span.doc.spans.items():
        passage.spans[key] = [
            Span(passage, inner.start - span.start, inner.end - span.start, label=inner.label)
            for inner in group
            if span.start <= inner.start and inner.end <= span.end
        ]
    return passage
