"""The kinds and senses of a network: from gold to its targets, and from its logits to results."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from torch import Tensor

from ...annotations import KINDS, DiscourseRelation
from ...annotations.senses import LEVELS, agreeing, best_sense, leaves
from ...errors import ArglinkError
from ...text.words import describe
from .loss import RelationTarget, sense_weight

#: The network's parameters that have a row for each of `SenseLabels.rows`.
LABELLED_PARAMETERS = tuple(
    f"{layer}.{name}"
    for layer in ("classify.1.3", "connective.classify.3")
    for name in ("weight", "bias")
)


@dataclass(frozen=True)
class SenseLabels:
    kinds: tuple[str, ...]
    senses: tuple[str, ...]
    flat: bool = False  # whether a dot in a sense is just a character

    @classmethod
    def of(cls, learnt: Mapping[str, Any], flat: bool = False) -> SenseLabels:
        return cls(tuple(learnt.get("kinds", ())), tuple(learnt.get("senses", ())), flat)

    @classmethod
    def collect(
        cls, gold: Iterable[DiscourseRelation], known: Mapping[str, Any], flat: bool = False
    ) -> SenseLabels:
        """The labels of the gold, and the `kinds` and `senses` in `known`."""
        kinds, senses = set(known.get("kinds", ())), set(known.get("senses", ()))
        for relation in gold:
            kinds.add(relation.kind)
            senses.update(relation.accepted_senses)
        finest = sorted(senses) if flat else leaves(senses)
        return cls(tuple(kind for kind in KINDS if kind in kinds), tuple(finest), flat)

    @property
    def learnt(self) -> dict[str, Any]:
        return {"kinds": list(self.kinds), "senses": list(self.senses)}

    @property
    def rows(self) -> list[str]:
        return [*(f"kind {kind}" for kind in self.kinds), *self.senses]

    def target(self, relations: Sequence[DiscourseRelation], head: str) -> RelationTarget:
        """For a pair with these gold relations, any of which is right."""
        kinds = [relation.kind for relation in relations]
        senses = tuple(sense for relation in relations for sense in relation.accepted_senses)
        unknown = [kind for kind in kinds if kind not in self.kinds]
        unknown += [sense for sense in senses if not any(_right(self, (sense,))[-1])]
        if unknown:
            raise ArglinkError(
                f"The gold of {describe(relations[0].arg1.doc)} has the label {unknown[0]!r}, "
                f"which {head!r} was not initialized with."
            )
        return RelationTarget(
            [kind in kinds for kind in self.kinds],
            _right(self, senses or self.senses),
            sense_weight(relations),
            implicit="Implicit" in kinds,
        )

    def choose_kind(
        self, logits: Tensor, barred: Container[str] = ()
    ) -> tuple[str, dict[str, float]]:
        scored = zip(self.kinds, logits.tolist(), strict=True)
        kinds = _softmax({kind: logit for kind, logit in scored if kind not in barred})
        return max(kinds, key=kinds.__getitem__), kinds

    def choose_sense(self, logits: Tensor, scale: float) -> tuple[str, dict[str, float]]:
        scored = zip(self.senses, logits.tolist(), strict=True)
        senses = _softmax({sense: logit * scale for sense, logit in scored})
        return max(senses, key=senses.__getitem__) if self.flat else best_sense(senses), senses


@lru_cache(maxsize=1024)
def _right(labels: SenseLabels, senses: tuple[str, ...]) -> list[list[bool]]:
    """For each level, which labels are right for gold with these senses."""
    if labels.flat:
        return [[label in senses for label in labels.senses]]
    return [agreeing(labels.senses, senses, level) for level in LEVELS]


def _softmax(logits: dict[str, float]) -> dict[str, float]:
    """For so few values, Python is faster than PyTorch."""
    highest = max(logits.values())
    odds = {label: math.exp(logit - highest) for label, logit in logits.items()}
    total = sum(odds.values())
    return {label: value / total for label, value in odds.items()}
