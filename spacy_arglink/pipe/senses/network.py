"""The model of Liu et al. (2020) over vectors from one pass of a shared encoder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, chain

import numpy
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag

from ...text.words import Extent
from ..network import Network, feed_forward, in_batches, on_extents, pad_rows, projection
from .connective import ConnectiveReader
from .layers import Aggregation, BilateralMatching, GatedFusion
from .pairs import Pair

_BATCH_WORDS, _BATCH_CUES = 768, 4096


@dataclass(frozen=True)
class RelationScores:
    kinds: Tensor  # (kinds,) logits
    senses: Tensor  # (senses,) logits
    cues: Tensor | None = None  # log probabilities of no connective, then of each cue being it
    implicit_senses: Tensor | None = None  # logits, if an unmarked pair has no connective


class RelationNetwork(Network):
    adjustable = ("max_words",)
    inherited = ("connectives",)

    def __init__(
        self,
        n_in: int,
        n_kinds: int,
        n_senses: int,
        width: int,
        perspectives: int,
        heads: int,
        filters: int,
        ngrams: int,
        max_words: int,
        connectives: bool | None = None,
    ) -> None:
        super().__init__()
        self.spec = {
            "n_in": n_in,
            "n_kinds": n_kinds,
            "n_senses": n_senses,
            "width": width,
            "perspectives": perspectives,
            "heads": heads,
            "filters": filters,
            "ngrams": ngrams,
            "max_words": max_words,
            "connectives": False,
        }
        self.max_words, self.sizes = max_words, [n_kinds, n_senses]
        fused = width + 5 * perspectives
        self.project = projection(n_in, width)
        self.segments = nn.Parameter(torch.randn(2, width) * 0.3)
        self.matching = BilateralMatching(width, perspectives)
        self.fusion = GatedFusion(fused, width, heads)
        self.aggregation = Aggregation(fused, filters, ngrams)
        # The paper's arguments begin with a special token that sums them up. Ours have none,
        # so the classifier also gets each one's mean and its first word.
        self.summarize = projection(n_in, width)
        self.lead_in = projection(n_in, 2 * width)
        features = 2 * (filters * ngrams + 2 * width) + 2 * width
        self.classify = nn.Sequential(
            nn.Dropout(0.0), feed_forward(features, 2 * width, n_kinds + n_senses)
        )
        self.connective: ConnectiveReader | None = None
        if connectives:
            self.add_connective_reader()

    def add_connective_reader(self) -> None:
        reader = ConnectiveReader(self.spec["n_in"], self.spec["width"], sum(self.sizes))
        self.connective = reader.to(self.segments.device)
        self.spec["connectives"] = True

    def forward(self, vectors: Tensor, pairs: Sequence[Pair]) -> list[RelationScores]:
        if self.connective is None:
            matched = self._match(vectors, pairs)
            return [RelationScores(*row.split(self.sizes)) for row in matched]
        # A marked connective decides alone.
        unmarked = iter(self._match(vectors, [pair for pair in pairs if not pair.marked]))
        items = [(pair, None if pair.marked else next(unmarked)) for pair in pairs]
        cues = ((min(pair.cues), max(pair.cues) + 1) for pair in pairs if pair.cues)
        words = on_extents(self.connective.project, vectors, cues)
        run = partial(self._read, self.connective, words)
        lengths = [len(pair.cues) for pair in pairs]
        return in_batches(run, items, lengths, _BATCH_CUES, vectors.device)

    def _read(
        self, reader: ConnectiveReader, words: Tensor, items: list[tuple[Pair, Tensor | None]]
    ) -> list[RelationScores]:
        """Mix the connective's and the arguments' distributions, by the chance of a connective."""
        read, cues = reader(words, [pair for pair, _ in items])
        rows = [own if row is None else row for own, (_, row) in zip(read, items, strict=True)]
        matched = torch.stack(rows).split(self.sizes, dim=-1)
        # The kinds' softmax ignores their mean, which is so free to score "no connective".
        cues = torch.cat([matched[0].mean(-1, keepdim=True), cues], dim=-1).log_softmax(-1)
        none, some = cues[:, :1], cues[:, 1:].logsumexp(-1, keepdim=True)
        kinds, senses = (
            torch.logaddexp(none + a.log_softmax(-1), some + b.log_softmax(-1))
            for a, b in zip(matched, read.split(self.sizes, dim=-1), strict=True)
        )
        return [RelationScores(*row) for row in zip(kinds, senses, cues, matched[1], strict=True)]

    def _match(self, vectors: Tensor, pairs: Sequence[Pair]) -> list[Tensor]:
        """For each pair, the logits of kinds and senses that its arguments give."""
        if not pairs:
            return []
        arguments = {argument for pair in pairs for argument in (pair.arg1, pair.arg2)}
        words = on_extents(self.project, vectors, chain(*map(self._matched, arguments)))
        run = partial(self._relate, vectors, words, on_extents(self.summarize, vectors, arguments))
        lengths = [min(max(b - a for a, b in (p.arg1, p.arg2)), self.max_words) for p in pairs]
        return in_batches(run, pairs, lengths, _BATCH_WORDS, vectors.device)

    def _relate(
        self, vectors: Tensor, words: Tensor, summaries: Tensor, pairs: list[Pair]
    ) -> list[Tensor]:
        states, masks, features = [], [], []
        sides = [pair.arg1 for pair in pairs], [pair.arg2 for pair in pairs]
        for extents, segment in zip(sides, self.segments, strict=True):
            rows, mask = pad_rows([_rows(self._matched(e)) for e in extents], words.device)
            states.append(embedding(rows, words) + segment)
            masks.append(mask)
            features += [_means(summaries, extents), summaries[rows[:, 0]]]
        matches = self.matching(states[0], masks[0], states[1], masks[1])
        for own, match, mask in zip(states, matches, masks, strict=True):
            fused = self.fusion(torch.cat([own, match], dim=-1), mask)
            features.append(self.aggregation(fused, mask))
        features.append(self.lead_in(vectors[[_lead_in(pair) for pair in pairs]]))
        return list(self.classify(torch.cat(features, dim=-1)))

    def _matched(self, argument: Extent) -> list[Extent]:
        """Matching is quadratic, so a long argument takes part with its two ends."""
        start, end = argument
        if end - start <= self.max_words:
            return [argument]
        half = self.max_words // 2
        return [(start, start + self.max_words - half), (end - half, end)]


def _rows(extents: Sequence[Extent]) -> list[int]:
    return [row for extent in extents for row in range(*extent)]


def _means(vectors: Tensor, extents: Sequence[Extent]) -> Tensor:
    """In one call: the gradient of each slice would be as large as all the vectors."""
    rows = torch.as_tensor(numpy.array(_rows(extents)), device=vectors.device)
    starts = rows.new_tensor([0, *accumulate(end - start for start, end in extents[:-1])])
    return embedding_bag(rows, vectors, starts, mode="mean")


def _lead_in(pair: Pair) -> int:
    """The word before the later argument: its connective, or the one with a sentence's mask."""
    earlier, later = sorted([pair.arg1[0], pair.arg2[0]])
    return max(later - 1, earlier)
