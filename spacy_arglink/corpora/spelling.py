"""Labels that differ only in letter case, width, or an outer space or full stop are one label."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from spacy.tokens import Doc

from ..annotations import Event, update_events


def label_key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().strip().removesuffix(".")


def labels_in(docs: Iterable[Doc]) -> Iterator[str]:
    """Each use of an event type, a role or a sense."""
    for doc in docs:
        for event in doc._.events or ():
            yield from (event.type, *(argument.role for argument in event.arguments))
        for relation in doc._.discourse_relations or ():
            yield from relation.accepted_senses


def near_misses(gold: Iterable[str], predicted: Iterable[str]) -> Counter[str]:
    """Notes on predicted labels that score as wrong only because of their spelling."""
    known = set(gold)
    by_key = {label_key(label): label for label in sorted(known)}
    return Counter(
        f"predicted labels {label!r} counted as wrong: the gold writes {by_key[key]!r}"
        for label in predicted
        if label not in known and (key := label_key(label)) in by_key
    )


def unify_labels(docs: Sequence[Doc], notes: Counter[str]) -> None:
    """Give each event type, role and sense its commonest spelling."""
    events = [doc._.events or () for doc in docs]
    relations = [doc._.discourse_relations or () for doc in docs]
    before = notes.total()
    types = _speller((e.type for group in events for e in group), notes)
    roles = _speller((a.role for group in events for e in group for a in e.arguments), notes)
    senses = _speller((s for group in relations for r in group for s in r.accepted_senses), notes)
    if notes.total() == before:
        return

    def respelt(_: int, event: Event) -> Event:
        arguments = [replace(argument, role=roles(argument.role)) for argument in event.arguments]
        return replace(event, type=types(event.type), arguments=arguments)

    for doc, its_relations in zip(docs, relations, strict=True):
        update_events(doc, respelt)
        if its_relations:
            doc._.discourse_relations = [
                replace(
                    relation,
                    sense=relation.sense and senses(relation.sense),
                    gold_senses=relation.gold_senses and list(map(senses, relation.gold_senses)),
                )
                for relation in its_relations
            ]


def _speller(labels: Iterable[str], notes: Counter[str]) -> Callable[[str], str]:
    usual: dict[str, str] = {}
    for label, count in Counter(labels).most_common():
        if (chosen := usual.setdefault(label_key(label), label)) != label:
            notes[f"labels {label!r} read as {chosen!r}"] += count
    return lambda label: usual.get(label_key(label), label)
