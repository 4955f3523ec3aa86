"""The layout of DyGIE++ (Wadden et al., 2019): one document a line, annotated by sentence.

Offsets count the document's tokens, ends inclusive.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator
from spacy.tokens import Doc, Span

from ...annotations import Argument, Event
from ...annotations.groups import set_candidates
from ...errors import ArglinkError
from ...io.jsonl_reader import set_source
from ...io.validation import Id, Integer, JsonObject, Label, listing, placed, requiring
from ..reading import ReadRequest, Sample, read_records
from .tokens import Word, join_words, token_span

T = TypeVar("T")

_NOT_READ = ("relations", "clusters", "event_clusters", "predicted_events")

#: A trigger of one token is written `[token, type]`.
Labelled = Annotated[
    tuple[Integer, Integer, Label],
    BeforeValidator(lambda item: [item[0], *item] if len(item) == 2 else item),
    listing("[first, last, label] or [token, label]", 2, 3),
]
Entry = Annotated[list[Labelled], requiring(bool, "expected a trigger, then its arguments.")]


class Document(JsonObject, extra="allow"):
    doc_key: Id
    dataset: Any = None
    sentences: list[list[Word]]
    events: list[list[Entry]]
    ner: list[list[Labelled]] | None = None


def recognise(sample: Sample) -> bool:
    return sample.keys >= {"doc_key", "sentences"} and sample.has_any("events", "ner")


def read(request: ReadRequest) -> Iterator[Doc]:
    for place, record in read_records(request.path, Document):
        lengths = [len(sentence) for sentence in record.sentences]
        words = [word for sentence in record.sentences for word in sentence]
        doc = join_words(words, request.nlp.vocab, lengths)
        sentences = [range(*ends) for ends in pairwise(accumulate(lengths, initial=0))]
        doc._.events = [
            _event(doc, *item) for item in _by_sentence(record.events, sentences, f"{place}.events")
        ]
        if record.ner and any(record.ner):
            entities = _by_sentence(record.ner, sentences, f"{place}.ner")
            set_candidates(doc, [_span_in(doc, *item) for item in entities])
        for key in _NOT_READ:
            if (value := (record.model_extra or {}).get(key)) and value != [[]] * len(lengths):
                request.notes[f"documents whose `{key}` were not read"] += 1
        meta = {} if record.dataset is None else {"dataset": record.dataset}
        yield set_source(doc, record.doc_key, meta)


def _by_sentence(
    lists: list[list[T]], sentences: list[range], place: str
) -> Iterator[tuple[range, str, T]]:
    """Each item, after its sentence's token numbers and its place."""
    if len(lists) != len(sentences):
        raise ArglinkError(f"{place}: {len(lists)} lists, but {len(sentences)} sentences.")
    for sentence, (where, items) in zip(sentences, placed(lists, place), strict=True):
        yield from ((sentence, at, item) for at, item in placed(items, where))


def _span_in(doc: Doc, sentence: range, place: str, item: Labelled) -> Span:
    first, last, _ = item
    if first not in sentence:
        raise ArglinkError(
            f"{place}: token {first} is not in its sentence, which has {sentence.start}-"
            f"{sentence.stop - 1}. Offsets count from the start of the document."
        )
    return token_span(doc, first, last, place)


def _event(doc: Doc, sentence: range, place: str, entry: Entry) -> Event:
    (start, trigger), *links = placed(entry, place)
    arguments = [Argument(role=role, span=token_span(doc, a, b, at)) for at, (a, b, role) in links]
    span = _span_in(doc, sentence, start, trigger)
    return Event(trigger=span, type=trigger[2], arguments=arguments)
