"""From annotated Docs to encoded sentences, and their folds for cross-validation."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.util import minibatch
from torch import Tensor

from ..annotations.coverage import annotates
from ..annotations.nesting import merged
from ..corpora.conversion import blank
from ..text.words import Extent, Words
from .base import Base, token_vectors

FOLDS = 4

_MOST_WORDS, _MOST_EMPTY_WORDS = 60_000, 15_000
_EVENTS_PER_TYPE = (200, 100, 50, 20)
#: A document with fewer sentences is also encoded among others, in passages of this many.
_SHORT, _PASSAGE = 4, 8


class MarkedEvent(NamedTuple):
    """Extents count from the start of the trigger's sentence, and so may lie outside it."""

    trigger: Extent
    type: str
    links: frozenset[tuple[Extent, str]] | None  # None if the gold does not annotate arguments


@dataclass(frozen=True)
class Sentence:
    texts: Sequence[str]
    #: (words, width) vectors, for each context in which it was encoded.
    views: list[Tensor]
    events: Sequence[MarkedEvent] = ()
    #: Whether a word without a mark is known to be no trigger.
    is_complete: bool = False
    fold: int = -1
    document: int = field(default=-1, repr=False)


def choose_docs(docs: Sequence[Doc]) -> list[Doc]:
    """Of a large corpus, a sample with every type: time and the folder's size have a bound."""
    if sum(map(len, docs)) <= _MOST_WORDS:
        return list(docs)
    shuffled = random.Random(0).sample(list(docs), len(docs))
    for most in _EVENTS_PER_TYPE:
        chosen, counts, empty_words = [], Counter[str](), 0
        for doc in shuffled:
            types = [event.type for event in doc._.events]
            empty_words += 0 if types else len(doc)
            if any(counts[t] < most for t in types) if types else empty_words <= _MOST_EMPTY_WORDS:
                chosen.append(doc)
                counts.update(types)
        if sum(map(len, chosen)) <= _MOST_WORDS:
            break
    return chosen


def encode_examples(docs: Sequence[Doc], base: Base) -> list[Sentence]:
    """A word's vector depends on the sentences around it, so lone ones get a second view."""
    by_doc = list(_encode(docs, base))
    short = [sentences for sentences in by_doc if len(sentences) < _SHORT]
    random.Random(0).shuffle(short)
    passages = list(minibatch((sentence for each in short for sentence in each), _PASSAGE))
    joined = [
        Doc(
            docs[0].vocab,
            words=[text for sentence in passage for text in sentence.texts],
            sent_starts=[i == 0 for sentence in passage for i in range(len(sentence.texts))],
        )
        for passage in passages
    ]
    for passage, vectors in zip(passages, token_vectors(base.layer(), joined), strict=True):
        parts = vectors.split([len(sentence.texts) for sentence in passage])
        for sentence, part in zip(passage, parts, strict=True):
            sentence.views.append(part)
    return _in_folds([sentence for sentences in by_doc for sentence in sentences])


def background_texts() -> list[str]:
    """Invented texts on many subjects, which show the trigger finder what to pass over."""
    return files(__package__).joinpath("background.txt").read_text("utf-8").splitlines()


def encode_background(base: Base) -> list[Sentence]:
    docs = list(map(blank("en").make_doc, background_texts()))
    return [sentence for sentences in _encode(docs, base) for sentence in sentences]


def _encode(docs: Sequence[Doc], base: Base) -> Iterator[list[Sentence]]:
    for number, (doc, vectors) in enumerate(
        zip(docs, token_vectors(base.layer(), docs), strict=True)
    ):
        words = Words(doc)
        events, is_complete = _marked_events(words), _is_complete(doc)
        yield [
            Sentence(
                words.texts[start:end],
                [vectors[words.tokens[start:end]]],
                events.get(start, ()),
                is_complete,
                document=number,
            )
            for start, end in words.sentences()
        ]


def _is_complete(doc: Doc) -> bool:
    return doc._.events is not None and not doc._.triggers_partial


def _marked_events(words: Words) -> dict[int, list[MarkedEvent]]:
    """By the first word of their sentence. A trigger ends with its sentence at the latest."""
    found: dict[int, list[MarkedEvent]] = {}
    has_links = annotates(words.doc, "events.arguments")
    for event in merged(words.doc._.events or ()):
        start, end = words.extent(event.trigger)
        low, high = words.bounds[words.sentence[start] :][:2].tolist()
        extents = [(words.extent(argument.span), argument.role) for argument in event.arguments]
        links = frozenset(((first - low, last - low), role) for (first, last), role in extents)
        trigger = start - low, min(end, high) - low
        found.setdefault(low, []).append(
            MarkedEvent(trigger, event.type, links if has_links else None)
        )
    return found


def _in_folds(sentences: list[Sentence]) -> list[Sentence]:
    """Each type is spread evenly. Equal sentences share a fold, as do a Doc's if there are many."""
    by_document = len({s.document for s in sentences if s.events}) >= 2 * FOLDS
    texts: dict[int, list[str]] = {}
    for sentence in sentences:
        texts.setdefault(sentence.document, []).extend(sentence.texts)
    whole = {number: " ".join(words) for number, words in texts.items()}
    units = [whole[s.document] if by_document else " ".join(s.texts) for s in sentences]
    counts = Counter(event.type for sentence in sentences for event in sentence.events)
    types: dict[str, set[tuple[int, str]]] = {unit: set() for unit in units}
    for unit, sentence in zip(units, sentences, strict=True):
        types[unit].update((counts[event.type], event.type) for event in sentence.events)
    order = random.Random(0).sample(list(types), len(types))
    order.sort(key=lambda unit: min(types[unit], default=(0, "")))  # by the rarest type
    folds = {unit: i % FOLDS for i, unit in enumerate(order)}
    return [replace(s, fold=folds[unit]) for s, unit in zip(sentences, units, strict=True)]
