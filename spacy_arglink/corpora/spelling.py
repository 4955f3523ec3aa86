"""Labels that differ only in letter case are one label."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from spacy.tokens import Doc

from ..annotations import Event, update_events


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
        if (chosen := usual.setdefault(label.casefold(), label)) != label:
            notes[f"labels {label!r} read as {chosen!r}"] += count
    return lambda label: usual.get(label.casefold(), label)
