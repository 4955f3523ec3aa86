"""The pairs that gold relations are learnt on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from ...annotations import DiscourseRelation
from ...pipe.senses.pairs import BEFORE, Pair
from ...text.words import Extent, Words

Arguments = tuple[Extent, Extent]

#: The chance that a relation is also seen with its connective inside Arg2.
_INSIDE = 0.35
_REPEATS = 2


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
    """Each relation with its connective marked, and some with it inside Arg2."""
    taken = {view.arguments: view for view in plain}
    for view in plain:
        for relation in view.relations:
            if not (parts := _connective(words, relation)):
                continue
            if view.arguments == _forms(words, relation)[0]:
                yield View(view.arguments, [relation], parts)
            (arg1, arg2), start = view.arguments, parts[0][0]
            if arg2[0] - BEFORE <= start < arg2[0] and start not in range(*arg1):
                wide = arg1, (start, arg2[1])
                if wide not in taken:
                    if torch.rand(()) < _INSIDE:
                        yield View(wide, [relation])
                elif relation not in taken[wide].relations:
                    # Gold has another relation there, such as an implicit "then" beside an "and".
                    # It is repeated, or the made-up pairs with that word would outweigh it.
                    yield from [taken[wide]] * _REPEATS


def right_cues(words: Words, offset: int, pair: Pair, view: View) -> list[int]:
    """The places of the gold connectives among the pair's cues, from 1. Place 0 stands for none."""
    if pair.marked or any(r.kind == "Explicit" and not r.connective_parts for r in view.relations):
        return []
    gold = {i for r in view.relations for part in _connective(words, r) for i in range(*part)}
    return [place for place, row in enumerate(pair.cues, 1) if row - offset in gold] or [0]


def _connective(words: Words, relation: DiscourseRelation) -> list[Extent]:
    return [words.extent(part) for part in relation.connective_parts or ()]


def _forms(words: Words, relation: DiscourseRelation) -> list[Arguments]:
    own = words.extent(relation.arg1), words.extent(relation.arg2)
    left, right = words.sentence[own[0][1] - 1], words.sentence[own[1][0]]
    if right != left + 1:
        return [own]
    start, middle, end = words.bounds[left : left + 3].tolist()
    return list(dict.fromkeys([own, ((start, middle), (middle, end))]))
