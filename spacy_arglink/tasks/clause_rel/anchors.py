"""Tagging the words: connectives, the starts of implicit relations, and those of segments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, embedding

from ...pipe.linear import Linear
from ...pipe.network import feed_forward
from ...text.words import Extent
from .items import IGNORED, SIGNALLED, Anchor, Gold
from .reader import Layout

#: Outside, and for each signalled kind the beginning and the inside of a part.
_TAGS = 1 + 2 * len(SIGNALLED)
#: How many parts back the earlier part of a connective may be.
_REACH = 6


@dataclass(frozen=True)
class WordScores:
    tags: Tensor  # (2, words, tags) logits: from the states, and from the vectors
    implicit: Tensor  # (words,) logits
    edges: Tensor  # (words,) logits


class AnchorTagger(nn.Module):
    """Two taggers vote on connectives: one reads the states, and one each word's own vector."""

    prior: Tensor

    def __init__(self, n_in: int, width: int) -> None:
        super().__init__()
        self.tag_vector = feed_forward(n_in, width // 8 * 3 + 4, _TAGS)
        self.tag = feed_forward(width, width // 2, _TAGS + 2)
        self.register_buffer("prior", torch.tensor([0.0] + [-3.0] * (_TAGS + 1)), persistent=False)
        self.part = Linear(width, 32)
        self.join = feed_forward(2 * 32 + 2, 64, 1)

    def forward(self, vectors: Tensor, states: Tensor) -> WordScores:
        logits = self.tag(states) + self.prior
        tags = torch.stack([logits[:, :_TAGS], self.tag_vector(vectors) + self.prior[:_TAGS]])
        return WordScores(tags, logits[:, -2], logits[:, -1])

    def connectives(
        self, states: Tensor, scores: WordScores, layout: Layout, threshold: float
    ) -> list[Anchor]:
        parts = _parts(scores.tags.softmax(-1).mean(0), layout, threshold)
        if not parts:
            return []
        steps = self._joins(states, [part.parts[0] for part in parts], layout).argmax(-1).tolist()
        groups: dict[int, list[Anchor]] = {}
        firsts: list[int] = []
        for i, (part, step) in enumerate(zip(parts, steps, strict=True)):
            firsts.append(firsts[i - step] if step else i)
            groups.setdefault(firsts[i], []).append(part)
        return [
            Anchor(group[0].kind, tuple(part.parts[0] for part in group), group[0].score)
            for group in groups.values()
        ]

    @staticmethod
    def implicit(scores: WordScores, threshold: float) -> list[Anchor]:
        chances = scores.implicit.sigmoid()
        rows = (chances > threshold).nonzero()[:, 0]
        return [
            Anchor("Implicit", ((row, row + 1),), chance)
            for row, chance in zip(rows.tolist(), chances[rows].tolist(), strict=True)
        ]

    def loss(
        self, states: Tensor, scores: WordScores, layout: Layout, gold: Sequence[Gold]
    ) -> Tensor:
        """Summed over the words."""
        anchors = [attachment.anchor for each in gold for attachment in each.attachments]
        tags, implicit, edges = [0] * len(states), *torch.zeros_like(scores.edges).repeat(2, 1)
        for row in (row for each in gold for row in each.masked):
            tags[row] = IGNORED
        earlier: dict[Extent, Extent | None] = {}
        for anchor in anchors:
            for i, (start, end) in enumerate(anchor.connective):
                begin = 1 + 2 * SIGNALLED.index(anchor.kind)
                tags[start:end] = [begin] + [begin + 1] * (end - start - 1)
                earlier[start, end] = anchor.parts[i - 1] if i else None
        implicit[[anchor.parts[0][0] for anchor in anchors if not anchor.connective]] = 1
        edges[[row for each in gold for row in each.edges]] = 1
        loss = cross_entropy(
            scores.tags.flatten(0, 1), torch.tensor(2 * tags, device=states.device), reduction="sum"
        )
        for logits, wanted in ((scores.implicit, implicit), (scores.edges, edges)):
            loss = loss + 0.5 * binary_cross_entropy_with_logits(logits, wanted, reduction="sum")
        if not earlier:
            return loss
        places = {part: i for i, part in enumerate(sorted(earlier))}
        steps = [i - places[earlier[part] or part] for part, i in places.items()]
        wanted = torch.tensor([s if s <= _REACH else 0 for s in steps], device=states.device)
        joins = self._joins(states, list(places), layout)
        return loss + cross_entropy(joins, wanted, reduction="sum")

    def _joins(self, states: Tensor, parts: Sequence[Extent], layout: Layout) -> Tensor:
        """(parts, 1 + reach) logits that a part stands alone, or goes on from one so far back."""
        starts = torch.tensor([start for start, _ in parts], device=states.device)
        steps = torch.arange(1, _REACH + 1, device=states.device)
        earlier = torch.arange(len(parts), device=states.device)[:, None] - steps
        others = starts[earlier.clamp(min=0)]
        possible = (earlier >= 0) & (layout.passage[others] == layout.passage[starts, None])
        own = self.part(embedding(starts, states))
        apart = layout.sentence[others] != layout.sentence[starts, None]
        features = [
            own[:, None].expand(-1, _REACH, -1),
            embedding(earlier.clamp(min=0), own),
            torch.stack([4 * apart.to(own), steps.to(own).log().expand_as(apart)], -1),
        ]
        logits = self.join(torch.cat(features, -1))[..., 0] - 3
        return torch.cat([logits.new_zeros(len(parts), 1), logits.where(possible, -1e4)], -1)


def _parts(chances: Tensor, layout: Layout, threshold: float) -> list[Anchor]:
    """The runs of words whose chance of being in a connective is above the threshold."""
    inside = 1 - chances[:, 0]
    rows = (inside > threshold).nonzero()[:, 0]
    columns = (rows, chances[rows, 1:].argmax(-1), inside[rows], layout.opens_sentence[rows])
    parts: list[Anchor] = []
    for row, tag, chance, opens in zip(*(column.tolist() for column in columns), strict=True):
        if tag % 2 and not opens and parts and parts[-1].parts[0][1] == row:
            last = parts.pop()
            parts.append(Anchor(last.kind, ((last.parts[0][0], row + 1),), min(last.score, chance)))
        else:
            parts.append(Anchor(SIGNALLED[tag // 2], ((row, row + 1),), chance))
    return parts
