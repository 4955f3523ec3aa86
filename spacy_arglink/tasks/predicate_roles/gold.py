"""The part of a Doc's gold predicates that can be learnt."""

from __future__ import annotations

from collections.abc import Iterable

from spacy.tokens import Doc

from ...annotations import Event
from ...annotations.coverage import annotates
from ...text.words import Extent, Words
from .types import window

#: The span group of the stretches whose predicates the gold does not mark.
UNMARKED = "predicates_unmarked"


def marks_roles(gold: Doc) -> bool:
    return annotates(gold, "predicates.arguments")


def learnable(
    predicate: Event, words: Words, sentences: list[Extent], reach: int
) -> dict[Extent, str]:
    """The role of each argument in the predicate's window that overlaps no earlier one."""
    own = words.extent(predicate.trigger)
    low, high = window(own, sentences, reach)
    roles: dict[Extent, str] = {}
    for argument in predicate.arguments:
        start, end = words.extent(argument.span)
        if low <= start and end <= high and all(end <= a or b <= start for a, b in (own, *roles)):
            roles[start, end] = argument.role
    return roles


def gold_warnings(docs: Iterable[Doc], reach: int) -> list[str]:
    predicates = wide = arguments = kept = 0
    for doc in docs:
        if marked := doc._.predicates:
            sentences = (words := Words(doc)).sentences()
            for predicate in marked:
                start, end = words.extent(predicate.trigger)
                predicates, wide = predicates + 1, wide + (end - start > 1)
                arguments += len(predicate.arguments)
                kept += len(learnable(predicate, words, sentences, reach))
    lines = []
    if wide:
        lines.append(
            f"{wide:,} of {predicates:,} predicates have several words. predicate_roles learns "
            "to find the first."
        )
    if kept < arguments:
        lines.append(
            f"{arguments - kept:,} of {arguments:,} arguments of predicates are not learnt: they "
            "overlap the predicate or another argument, or leave its sentence or the `reach` of "
            f"{reach} words."
        )
    return lines
