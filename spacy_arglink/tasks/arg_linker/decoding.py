"""From a score for each candidate and role to an event's links."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy

from ...text.words import Extent

#: What an argument too many costs, in log odds: more than any scores can make up for.
_OVERFULL = 1e6


class Link(NamedTuple):
    span: Extent
    role: int
    score: float


def choose_links(
    spans: Sequence[Extent],
    scores: Sequence[Sequence[float]],
    multiplicities: Sequence[int],
    *,
    sentences: Mapping[Extent, int],
    threshold: float,
    second_role_threshold: float,
    link_all: bool,
) -> list[Link]:
    """Take links from the best down, and return them in text order.

    A role's arguments in one sentence are a list, which counts once towards the ontology's limit.
    No two of them overlap. Words that are linked already need `second_role_threshold` for
    another role. With `link_all`, each candidate first gets one role, whatever that scores.
    """
    ranked = sorted(
        (
            Link(span, role, score)
            for span, row in zip(spans, scores, strict=True)
            for role, score in enumerate(row)
            if score >= threshold
        ),
        key=lambda link: (-link.score, link.span, link.role),
    )
    chosen = _assign(spans, scores, multiplicities) if link_all else []
    assigned = {link.span: link for link in chosen}
    for link in ranked:
        start, end = link.span
        overlapping = [other for other in chosen if start < other.span[1] and other.span[0] < end]
        lists = {sentences[other.span] for other in chosen if other.role == link.role}
        if (
            (not overlapping or link.score >= second_role_threshold)
            and (sentences[link.span] in lists or len(lists) < multiplicities[link.role])
            and all(other.role != link.role for other in overlapping)
        ):
            chosen.append(link)
            # A list's further members were assigned to whichever roles had room.
            if (forced := assigned.pop(link.span, None)) and forced.score < threshold:
                chosen.remove(forced)
    return sorted(chosen)


def _assign(
    spans: Sequence[Extent], scores: Sequence[Sequence[float]], multiplicities: Sequence[int]
) -> list[Link]:
    """The likeliest way to give each span a role, which overfills as few roles as it can."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and seldom needed
    from scipy.special import logit

    if not spans or not multiplicities:
        return []
    places = [(role, n) for role in range(len(multiplicities)) for n in range(len(spans))]
    odds = logit(numpy.clip(scores, 1e-9, 1 - 1e-9))[:, [role for role, _ in places]]
    odds -= [_OVERFULL * (n >= multiplicities[role]) for role, n in places]
    rows, columns = linear_sum_assignment(odds, maximize=True)
    roles = [places[column][0] for column in columns]
    return [Link(spans[i], role, scores[i][role]) for i, role in zip(rows, roles, strict=True)]


def likeliest_roles(
    spans: Sequence[Extent], scores: Sequence[Sequence[float]], *, link_all: bool
) -> list[Link]:
    """The paper's decoding: each candidate alone takes its best role, the last being none."""
    links = []
    for span, (*roles, empty) in zip(spans, scores, strict=True):
        if roles and (link_all or max(roles) > empty):
            links.append(Link(span, roles.index(max(roles)), max(roles)))
    return sorted(links)
