"""The sense hierarchy. The network scores its leaves, and higher levels are their sums."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from . import sense_at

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
