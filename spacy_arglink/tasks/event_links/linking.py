"""From the logits of pairs of mentions to links between incidents, and the loss for them."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...text.words import Indices
from .gold import BEFORE, CAUSE, PLOT, Story
from .graph import Edge, Paths, without_conflicts
from .link_network import COLUMNS, FORWARD
from .mentions import Mention, Pair

#: The weights of the parts of the loss. Plot links are often marked against the order of time.
_WEIGHTS = {CAUSE: 1.0, BEFORE: 0.5, PLOT: 1.0}
_DIRECTION, _PLOT_DIRECTION = 0.5, 0.3
#: A document with more mentions has more pairs for each, and those then weigh less.
_USUAL_MENTIONS = 12


class Link(NamedTuple):
    kind: str
    mentions: Pair  # the source first
    score: float


class IncidentPairs:
    """Groups pairs of mentions by their two incidents."""

    def __init__(self, pairs: Sequence[Pair] | Indices, incidents: Sequence[int]) -> None:
        first, second = numpy.array(incidents)[numpy.array(pairs)].T
        size = max(incidents) + 1
        codes = numpy.minimum(first, second) * size + numpy.maximum(first, second)
        edges, groups = numpy.unique(codes, return_inverse=True)
        self.groups = torch.from_numpy(groups)
        self.signs = torch.from_numpy(numpy.where(first < second, 1, -1))
        self.edges: list[Edge] = [divmod(code, size) for code in edges.tolist()]

    def pool(self, logits: Tensor, kind: str) -> tuple[Tensor, Tensor, Tensor]:
        """From (..., pairs, outputs): each edge's logits of a link and of its running forward,
        and each pair's share in them. Gold need not say which mentions show a link."""
        groups, signs = self.groups.to(logits.device), self.signs.to(logits.device)
        odds = logits[..., COLUMNS[kind]].clamp(-30, 30).exp()
        zeros = odds.new_zeros(*odds.shape[:-1], len(self.edges))
        totals = zeros.index_add(-1, groups, odds)
        shares = odds / totals.index_select(-1, groups)
        forward = zeros.index_add(-1, groups, shares * signs * logits[..., FORWARD])
        return totals.log(), forward, shares


def propose(
    kind: str, logits: Tensor, pairs: Sequence[Pair] | Indices, incidents: Sequence[int]
) -> tuple[Tensor, Tensor]:
    """For each two incidents, the chance of a link and its (2,) mentions with most evidence."""
    grouped = IncidentPairs(pairs, incidents)
    linked, forward, shares = grouped.pool(logits.cpu(), kind)
    sure = forward.abs().sigmoid()
    # A reversed `before` misplaces every incident on its chain, so a doubtful direction costs more.
    factors = {PLOT: torch.ones_like(sure), CAUSE: sure, BEFORE: (2 * sure - 1) ** 2}
    chances = linked.sigmoid() * factors[kind]
    by_share = shares.argsort(stable=True)
    best = torch.zeros(len(linked), dtype=torch.long)
    best = by_share[
        best.scatter_reduce(0, grouped.groups[by_share], torch.arange(len(pairs)), "amax")
    ]
    mentions = torch.as_tensor(pairs)[best]
    return chances, mentions.where((forward * grouped.signs[best] >= 0)[:, None], mentions.flip(1))


def consistent(
    links: Sequence[Link], incidents: Sequence[int], mentions: Sequence[Mention]
) -> list[Link]:
    """Those that agree with each other and with the dates, less each `before` that follows."""
    dates: list[str | None] = [None] * (max(incidents) + 1)
    negated = set()
    for incident, mention in zip(incidents, mentions, strict=True):
        dates[incident] = max(dates[incident] or "", mention.details.date or "") or None
        negated |= {incident} if mention.status == "negated" else set()
    by_edge: dict[Edge, Link] = {}
    for link in sorted(links, key=_strength):
        edge = incidents[link.mentions[0]], incidents[link.mentions[1]]
        if link.kind == CAUSE or negated.isdisjoint(edge):
            by_edge[edge] = link
    edges = without_conflicts({edge: _strength(link) for edge, link in by_edge.items()}, dates)
    paths = Paths(len(dates), edges)
    return [
        by_edge[e] for e in sorted(edges) if by_edge[e].kind == CAUSE or not paths.has_detour(*e)
    ]


def _strength(link: Link) -> float:
    return link.score + (link.kind == CAUSE)


@dataclass(frozen=True)
class LinkTargets:
    grouped: IncidentPairs
    signs: Mapping[str, Tensor]  # (edges,) for each kind: 1 forward, -1 backward, 0 for no link
    direct: Tensor  # (edges,), whether a `before` link joins the two
    complete: Collection[str]  # the kinds for which 0 means absence
    weight: float

    @classmethod
    def of(cls, story: Story, pairs: Sequence[Pair], complete: Collection[str]) -> LinkTargets:
        grouped = IncidentPairs(pairs, [n for _, n in story.events])

        def signs(kind: str) -> Tensor:
            gold = story.edges(kind)
            return torch.tensor([((a, b) in gold) - ((b, a) in gold) for a, b in grouped.edges])

        if PLOT in complete:
            return cls(grouped, {PLOT: signs(CAUSE)}, signs(BEFORE) != 0, complete, 1.0)
        order = torch.tensor([story.paths.order(*edge) for edge in grouped.edges])
        weight = min(_USUAL_MENTIONS / len(story.events), 1) ** 0.5
        by_kind = {CAUSE: signs(CAUSE), BEFORE: order}
        return cls(grouped, by_kind, signs(BEFORE) != 0, complete, weight)

    def loss(self, logits: Tensor) -> Tensor:
        """Summed over the edges, from (members, pairs, outputs). Each member learns on its own."""
        total = logits.new_zeros(())
        for kind, signs in self.signs.items():
            linked, forward, _ = self.grouped.pool(logits, kind)
            marked, ahead = (signs != 0).to(logits), (signs > 0).to(logits)
            known = _WEIGHTS[kind] * (torch.ones_like(marked) if kind in self.complete else marked)
            directed = marked * (_PLOT_DIRECTION if kind == PLOT else _DIRECTION)
            directed = directed * (1 + self.direct.to(logits))
            for given, gold, weights in ((linked, marked, known), (forward, ahead, directed)):
                total = total + binary_cross_entropy_with_logits(
                    given, gold.expand_as(given), weights, reduction="sum"
                )
        return self.weight * total / len(logits)
