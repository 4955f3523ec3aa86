"""Event types, the roles that each permits, and how many arguments a role may have."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from spacy.tokens import Doc

from ..annotations.nesting import merged
from ..corpora.events.glossary import Glossary, is_described, read_described
from ..corpora.events.ontology import Roles, read_ontology
from ..errors import ArglinkError

Multiplicities = Mapping[str, Mapping[str, int]]


class Ontology(Mapping[str, tuple[str, ...]]):
    """Maps each event type to its roles."""

    def __init__(self, multiplicities: Multiplicities) -> None:
        self.multiplicities = {name: dict(roles) for name, roles in multiplicities.items()}
        self.roles = tuple(sorted({role for roles in multiplicities.values() for role in roles}))
        self._ids = {name: i for i, name in enumerate(multiplicities)}

    def __getitem__(self, event_type: str) -> tuple[str, ...]:
        return tuple(self.multiplicities[event_type])

    def __iter__(self) -> Iterator[str]:
        return iter(self.multiplicities)

    def __len__(self) -> int:
        return len(self.multiplicities)

    def __repr__(self) -> str:
        return f"Ontology({dict(self)!r})"

    def type_id(self, event_type: str, place: str) -> int:
        if event_type not in self._ids:
            wanted = event_type.lower()
            nearest = [name for name in self if wanted in name.lower()][:3]
            nearest = nearest or get_close_matches(wanted, list(self), n=3, cutoff=0)
            raise ArglinkError(
                f"Unknown event type {event_type!r} {place}. The nearest known types are "
                f"{', '.join(nearest)}. `arglink labels` lists them all."
            )
        return self._ids[event_type]

    def ancestry(self) -> list[list[int]]:
        """For each type, numbers for `a`, `a.b` and `a.b.c`, so that siblings share weights."""
        numbers = {node: number for number, node in enumerate(self.nodes())}
        return [[numbers[node] for node in _lineage(name)] for name in self]

    def nodes(self) -> list[str]:
        """The types and their ancestors."""
        return list(dict.fromkeys(node for name in self for node in _lineage(name)))

    def extended(self, other: Ontology) -> Ontology:
        """With the other's types and roles after its own, and the higher of two limits."""
        merged = {name: dict(roles) for name, roles in self.multiplicities.items()}
        for name, roles in other.multiplicities.items():
            limits = merged.setdefault(name, {})
            limits.update({role: max(n, limits.get(role, 0)) for role, n in roles.items()})
        return Ontology(merged)

    def role_ids(self) -> list[list[int]]:
        return [[self.roles.index(role) for role in roles] for roles in self.values()]


def load_ontology(
    source: str | Multiplicities | None, docs: Iterable[Doc], base: Multiplicities | None = None
) -> Ontology:
    """From a file, from a mapping, or else `base` and the gold events."""
    if isinstance(source, str):
        types = read_ontology(Path(source))
        seen = _most_seen(docs) if any(isinstance(r, list) for r in types.values()) else {}
        return Ontology({name: _limits(types[name], seen.get(name, {})) for name in types})
    if source:
        return Ontology(source)
    if not (seen := _most_seen(docs)) and not base:
        raise ArglinkError(
            "There are no event types to learn: no example has events in reference._.events, and "
            "no `ontology` is set. To use the shipped weights, do not call nlp.initialize()."
        )
    found = Ontology({name: dict(sorted(seen[name].items())) for name in sorted(seen)})
    return Ontology(base or {}).extended(found)


def load_glossary(source: str | Multiplicities | None, base: Glossary | None) -> Glossary | None:
    """The ontology file's names and definitions if it has any, and else those of `base`."""
    if isinstance(source, str) and is_described(Path(source)):
        return read_described(Path(source)).glossary()
    return base


def _lineage(name: str) -> list[str]:
    path = name.split(".")
    return [".".join(path[: i + 1]) for i in range(len(path))]


def _most_seen(docs: Iterable[Doc]) -> dict[str, Counter[str]]:
    """For each type, the most arguments that one event has in each role."""
    seen: dict[str, Counter[str]] = {}
    for doc in docs:
        for event in merged(doc._.events or ()):
            counts = seen.setdefault(event.type, Counter())
            counts |= Counter(argument.role for argument in event.arguments)
    return seen


def _limits(roles: Roles, seen: Mapping[str, int]) -> dict[str, int]:
    """A list of roles states no limits, and a limit of one would forbid some of the gold."""
    if isinstance(roles, dict):
        return roles
    return {role: max(listed, seen.get(role, 0)) for role, listed in Counter(roles).items()}


def ontology_labels(learnt: Mapping[str, Any]) -> dict[str, list[str]]:
    """What `arglink labels` prints for an event head."""
    lines = [f"{name}: {', '.join(roles)}" for name, roles in learnt["ontology"].items()]
    ontology, glossary = Ontology(learnt["ontology"]), learnt.get("glossary", {})

    def explained(kind: str, labels: Iterable[str]) -> list[str]:
        terms = glossary.get(kind, {})
        return [f"{label}: {'. '.join(terms[label])}" for label in labels if label in terms]

    return {
        "Event types and their roles": lines,
        "What the types mean": explained("types", ontology),
        "What the roles mean": explained("roles", ontology.roles),
    }
