"""From a score for each candidate and role to an event's links."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..words import Extent


class Link(NamedTuple):
    span: Extent
    role: int
    score: float


def choose_links(
    spans: Sequence[Extent],
    scores: Sequence[Sequence[float]],
    multiplicities: Sequence[int],
    *,
    threshold: float,
    second_role_threshold: float,
    link_all: bool,
) -> list[Link]:
    """Take links from the best down, and return them in text order.

    A role gets no more arguments than the ontology allows, and no two that overlap. Words
    that are linked already need `second_role_threshold` for another role. With `link_all`,
    each candidate keeps its best role whatever that scores.
    """
    ranked = sorted(
        (
            Link(span, role, score)
            for span, row in zip(spans, scores, strict=True)
            for role, score in enumerate(row)
        ),
        key=lambda link: (-link.score, link.span, link.role),
    )
    chosen: list[Link] = []
    filled: Counter[int] = Counter()
    for link in ranked:
        start, end = link.span
        overlapping = [other for other in chosen if start < other.span[1] and other.span[0] < end]
        needed = max(threshold, second_role_threshold) if overlapping else threshold
        if (link_all and all(other.span != link.span for other in chosen)) or (
            link.score >= needed
            and filled[link.role] < multiplicities[link.role]
            and all(other.role != link.role for other in overlapping)
        ):
            chosen.append(link)
            filled[link.role] += 1
    return sorted(chosen)


def likeliest_roles(
    spans: Sequence[Extent], scores: Sequence[Sequence[float]], *, link_all: bool
) -> list[Link]:
    """The paper's decoding: each candidate alone takes its best role, the last being none."""
    links = []
    for span, (*roles, empty) in zip(spans, scores, strict=True):
        if roles and (link_all or max(roles) > empty):
            links.append(Link(span, roles.index(max(roles)), max(roles)))
    return sorted(links)
