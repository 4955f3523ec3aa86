"""Cutting and joining annotated documents, to make training passages of them."""

from __future__ import annotations

import random
import warnings
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from spacy.tokens import Doc, Span

from ..annotations.coverage import coverage, get_partial, inherit_coverage
from ..annotations.dates import get_reference_date, set_reference_date
from ..annotations.groups import MARKED_CONNECTIVES, UNTYPED_TRIGGERS, offered_spans, read_group
from ..annotations.layers import CLAUSE_RELATIONS, EVENT, EVENTS, RELATIONS
from ..annotations.results import annotated_layers, spans_of, write_layer
from ..io.jsonl_reader import SOURCE_KEY
from ..text.sentences import ensure_sentences, sentence_starts

SentenceRange = tuple[int, int]  # of sentences, end exclusive


def crop(doc: Doc, context: Sequence[float], rng: random.Random) -> Doc:
    """Keep the sentences of the events and arguments, and a random number around the triggers.

    `context[n]` is the chance of keeping n sentences on a side. RAMS has nearly every trigger
    in the middle sentence, and a model of whole passages would learn that position.
    """
    layers = annotated_layers(doc)
    events = layers.pop(EVENTS, None)
    if not events or any(layers.values()):
        return doc
    bounds = _bounds(doc)
    first, last = _sentence_range(bounds, [event.trigger for event in events])
    before, after = rng.choices(range(len(context)), weights=context, k=2)
    first, last = max(first - before, 0), min(last + after, len(bounds) - 1)
    needed = _sentence_range(bounds, [span for event in events for span in spans_of(EVENT, event)])
    first, last = min(first, needed[0]), max(last, needed[1])
    return _extract(doc[bounds[first] : bounds[last]])


def split(doc: Doc, max_words: int) -> Iterator[Doc]:
    """Passages of whole sentences, which overlap or grow where an annotation crosses a cut."""
    if len(doc) <= max_words:
        yield doc
        return
    bounds = _bounds(doc)
    layers = annotated_layers(doc)
    if CLAUSE_RELATIONS in layers:  # a passage may hold a connective without its first argument
        relations = (*layers[CLAUSE_RELATIONS], *layers.get(RELATIONS, ()))
        parts = [part for relation in relations for part in relation.connective_parts or ()]
        doc.spans[MARKED_CONNECTIVES] = sorted({*read_group(doc, MARKED_CONNECTIVES), *parts})
    events = [
        (_sentence_range(bounds, [event.trigger]), _sentence_range(bounds, spans_of(EVENT, event)))
        for event in layers.get(EVENTS, ())
    ]
    waiting = sorted(
        _sentence_range(bounds, spans_of(layer.result, result))
        for layer, results in layers.items()
        for result in results
    )
    first = 0
    while first < len(bounds) - 1:
        last = max([first + 1, *(end for start, end in waiting if start == first)])
        while last + 1 < len(bounds) and bounds[last + 1] - bounds[first] <= max_words:
            last += 1
        first, last = _with_arguments(first, last, events)
        yield _extract(doc[bounds[first] : bounds[last]])
        waiting = [(start, end) for start, end in waiting if end > last]
        first = min(waiting[0][0], last) if waiting else last


def join(docs: Sequence[Doc], size: Callable[[], int]) -> Iterator[Doc]:
    """Join `size()` documents at a time, with a space between them and no paragraph break."""
    # A passage without some kind of gold would read as a negative beside one that has it.
    alike: dict[tuple[bool, ...], list[Doc]] = {}
    for doc in docs:
        ensure_sentences(doc)  # or the joins would be its only boundaries
        key = (*coverage(doc).values(), get_partial(doc), UNTYPED_TRIGGERS in doc.spans)
        alike.setdefault(key, []).append(doc)
    for group in alike.values():
        start = 0
        while start < len(group):
            chosen = group[start : start + size()]
            yield chosen[0] if len(chosen) == 1 else _joined(chosen)
            start += len(chosen)


def _joined(docs: Sequence[Doc]) -> Doc:
    if any("candidates" in doc.spans for doc in docs):  # or the others would offer no span
        docs = [doc.copy() for doc in docs]
        for doc in docs:
            doc.spans["candidates"] = offered_spans(doc)
    with warnings.catch_warnings():  # the whole has no one id, so the parts' ids stay behind
        warnings.filterwarnings("ignore", rf"\[W102\].*{SOURCE_KEY}")
        return Doc.from_docs(list(docs))


def _with_arguments(
    first: int, last: int, events: list[tuple[SentenceRange, SentenceRange]]
) -> SentenceRange:
    """Grow a range until no event in it lacks an argument, which would train as an empty role."""
    while True:
        needed = [whole for trigger, whole in events if first <= trigger[0] < last]
        grown = min([first, *(s for s, _ in needed)]), max([last, *(e for _, e in needed)])
        if grown == (first, last):
            return grown
        first, last = grown


def _bounds(doc: Doc) -> list[int]:
    return [*sentence_starts(doc), len(doc)]


def _sentence_range(bounds: list[int], spans: Sequence[Span]) -> SentenceRange:
    start, end = min(span.start for span in spans), max(span.end for span in spans)
    touched = [i for i, (low, high) in enumerate(pairwise(bounds)) if low < end and high > start]
    return touched[0], touched[-1] + 1


def _extract(span: Span) -> Doc:
    passage = span.as_doc(copy_user_data=True)
    # Reading and writing back drops the records from outside the slice.
    for layer, results in annotated_layers(passage).items():
        write_layer(layer, passage, results)
    inherit_coverage(passage, span.doc)
    set_reference_date(passage, get_reference_date(span.doc))
    for key in span.doc.spans:
        passage.spans[key] = [
            Span(passage, inner.start - span.start, inner.end - span.start, label=inner.label)
            for inner in read_group(span.doc, key)
            if span.start <= inner.start and inner.end <= span.end
        ]
    return passage
