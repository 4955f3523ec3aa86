"""The pairs that gold relations are learnt on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from ...annotations import DiscourseRelation
from ...pipe.senses.pairs import BEFORE
from ...text.words import Extent, Words

Arguments = tuple[Extent, Extent]

#: The chances that an explicit relation is also seen with its connective marked, or inside Arg2.
_MARKED, _INSIDE = 0.5, 0.4


class View(NamedTuple):
    arguments: Arguments
    relations: Sequence[DiscourseRelation]  # any of which is right
    connective: Sequence[Extent] = ()


def plain_views(words: Words, relations: Sequence[DiscourseRelation]) -> list[View]:
    """The gold pairs, and the adjacent sentences that gold relations join.

    Gold arguments leave the connective out, and raw text has whole sentences with it.
    """
    gold: dict[Arguments, list[DiscourseRelation]] = {}
    for relation in relations:
        for arguments in _forms(words, relation):
            gold.setdefault(arguments, []).append(relation)
    return [View(*each) for each in gold.items()]


def connective_views(words: Words, plain: Sequence[View]) -> Iterator[View]:
    """A random choice of other ways in which a connective reaches the network."""
    taken = {view.arguments for view in plain}
    for view in plain:
        for relation in view.relations:
            if relation.kind != "Explicit" or not relation.connective_parts:
                continue
            parts = [words.extent(part) for part in relation.connective_parts]
            (arg1, arg2), start = view.arguments, parts[0][0]
            mark, widen, both = torch.rand(3).tolist()
            wide = view.arguments
            if arg2[0] - BEFORE <= start < arg2[0] and start not in range(*arg1):
                wide = arg1, (start, arg2[1])
            if mark < _MARKED:
                yield View(wide if both < _INSIDE else view.arguments, [relation], parts)
            # Gold can have another relation there, such as an implicit "then" beside an "and".
            if widen < _INSIDE and wide not in taken:
                yield View(wide, [relation])


def _forms(words: Words, relation: DiscourseRelation) -> list[Arguments]:
    own = words.extent(relation.arg1), words.extent(relation.arg2)
    left, right = words.sentence[own[0][1] - 1], words.sentence[own[1][0]]
    if right != left + 1:
        return [own]
    start, middle, end = words.bounds[left : left + 3].tolist()
    return list(dict.fromkeys([own, ((start, middle), (middle, end))]))
