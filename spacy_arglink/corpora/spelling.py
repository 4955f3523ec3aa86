"""Labels that differ only in letter case, width, or an outer space or full stop are one label."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from spacy.tokens import Doc

from ..annotations import DiscourseRelation, Event, update_events
from ..annotations.fields import Layer
from ..annotations.layers import CLAUSE_RELATIONS, EVENTS, PREDICATES, RELATIONS
from ..annotations.results import read_layer, relations_once, write_layer

#: A label is compared with this many of the commonest, so that time stays linear.
_MOST_COMPARED = 200


def label_key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().strip().removesuffix(".")


def labels_in(docs: Iterable[Doc]) -> Iterator[str]:
    """Each use of an event type, a role, an attribute or a sense."""
    for counts in _count_labels(docs).values():
        yield from counts.elements()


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
    """Give each event type, role, attribute and sense its commonest spelling."""
    before = notes.total()
    spell = {kind: _speller(counts, notes) for kind, counts in _count_labels(docs).items()}
    if notes.total() == before:
        return

    def event(old: Event, layer: Layer) -> Event:
        types, roles = spell[f"types of {layer.name}"], spell[f"roles of {layer.name}"]
        arguments = [replace(each, role=roles(each.role)) for each in old.arguments]
        attributes = old.attributes and {
            spell["attributes"](name): spell[_values_of(name)](value)
            for name, value in old.attributes.items()
        }
        return replace(old, type=types(old.type), arguments=arguments, attributes=attributes)

    def relation(old: DiscourseRelation) -> DiscourseRelation:
        senses = old.gold_senses and [spell["senses"](sense) for sense in old.gold_senses]
        return replace(old, sense=old.sense and spell["senses"](old.sense), gold_senses=senses)

    for doc in docs:
        update_events(doc, lambda _, old: event(old, EVENTS))
        if predicates := read_layer(PREDICATES, doc):
            write_layer(PREDICATES, doc, [event(each, PREDICATES) for each in predicates])
        for layer in (RELATIONS, CLAUSE_RELATIONS):
            if relations := read_layer(layer, doc):
                write_layer(layer, doc, map(relation, relations))


def note_lookalikes(docs: Sequence[Doc], notes: Counter[str]) -> None:
    """Types and roles that may be slips for commoner ones. Only a person can tell."""
    labels = _count_labels(docs)
    for counts in (labels["types of events"], labels["roles of events"]):
        ranked = counts.most_common()
        for rank, (label, count) in enumerate(ranked):
            for other, usual in ranked[: min(rank, _MOST_COMPARED)]:
                if _looks_like(label, other, is_rare=count <= 2 and usual >= 3 * count):
                    notes[f"labels {label!r} kept, though they look like {other!r}"] += count
                    break


def _looks_like(label: str, other: str, is_rare: bool) -> bool:
    """The same but for spaces and signs, or a rare label with letters swapped, added or lost."""
    one, two = (re.sub(r"[\W_]", "", label_key(each)) for each in (label, other))
    if one == two or not is_rare or re.findall(r"\d", one) != re.findall(r"\d", two):
        return one == two
    ours, theirs = Counter(one), Counter(two)
    if max((ours - theirs).total(), (theirs - ours).total()) > 1:
        return False
    return SequenceMatcher(None, one, two).ratio() >= (0.6 if ours == theirs else 0.8)


def _count_labels(docs: Iterable[Doc]) -> dict[str, Counter[str]]:
    """By their kind, since a role may be spelt like a type."""
    labels: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for doc in docs:
        for layer in (EVENTS, PREDICATES):
            for event in read_layer(layer, doc) or ():
                labels[f"types of {layer.name}"][event.type] += 1
                labels[f"roles of {layer.name}"].update(each.role for each in event.arguments)
                for attribute, value in (event.attributes or {}).items():
                    labels["attributes"][attribute] += 1
                    labels[_values_of(attribute)][value] += 1
        labels["senses"].update(s for each in relations_once(doc) for s in each.accepted_senses)
    return labels


def _values_of(attribute: str) -> str:
    return f"values of {label_key(attribute)}"


def _speller(counts: Counter[str], notes: Counter[str]) -> Callable[[str], str]:
    usual: dict[str, str] = {}
    for label, count in counts.most_common():
        if (chosen := usual.setdefault(label_key(label), label)) != label:
            notes[f"labels {label!r} read as {chosen!r}"] += count
    return lambda label: usual.get(label_key(label), label)
