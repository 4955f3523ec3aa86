"""The sense hierarchy, and when a relation is right.

The network scores the leaves, and higher levels are their sums.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from .storage import Offsets, offsets
from .types import DiscourseRelation, describe_relation, sense_at

LEVELS = (1, 2, 3)


def leaves(senses: Iterable[str]) -> list[str]:
    """The senses that no other refines. Gold that stops at a higher level stands for its leaves."""
    known = set(senses)
    return sorted(s for s in known if not any(other.startswith(f"{s}.") for other in known))


def agreeing(labels: Sequence[str], senses: Iterable[str], level: int) -> list[bool]:
    """For each label, whether it is right at this level for gold with these senses."""
    wanted = tuple(f"{sense_at(sense, level)}." for sense in senses)
    return [f"{label}.".startswith(wanted) for label in labels]


def best_sense(distribution: Mapping[str, float]) -> str:
    """The likeliest leaf under the likeliest level-2 sense, which its leaves' sum decides."""
    parents = {sense: sense_at(sense, 2) for sense in distribution}
    totals = dict.fromkeys(parents.values(), 0.0)
    for sense, probability in distribution.items():
        totals[parents[sense]] += probability
    return max(distribution, key=lambda sense: (totals[parents[sense]], distribution[sense]))


def is_right(predicted: DiscourseRelation, gold: DiscourseRelation, level: int = 2) -> bool:
    """Whether a relation on the gold's pair has one of its senses, or its kind if it has none."""
    if not gold.accepted_senses or not predicted.accepted_senses:
        return not gold.accepted_senses and predicted.kind == gold.kind
    return agreeing([predicted.sense or predicted.accepted_senses[0]], gold.accepted_senses, level)[
        0
    ]


def pair_of(relation: DiscourseRelation) -> tuple[Offsets, Offsets]:
    return offsets(relation.arg1), offsets(relation.arg2)


def unrepeated(
    relations: Iterable[DiscourseRelation] | None, known: Iterable[DiscourseRelation] | None
) -> list[DiscourseRelation]:
    """Without those that are `known`: gold may hold a relation in both of a Doc's layers."""

    def key(relation: DiscourseRelation) -> tuple[object, ...]:
        connective = map(offsets, relation.connective_parts or ())
        return pair_of(relation), describe_relation(relation), *connective

    keys = set(map(key, known or ()))
    return [relation for relation in relations or () if key(relation) not in keys]


def by_pair(
    relations: Iterable[DiscourseRelation] | None,
) -> dict[tuple[Offsets, Offsets], list[DiscourseRelation]]:
    pairs: dict[tuple[Offsets, Offsets], list[DiscourseRelation]] = {}
    for relation in relations or ():
        pairs.setdefault(pair_of(relation), []).append(relation)
    return pairs
