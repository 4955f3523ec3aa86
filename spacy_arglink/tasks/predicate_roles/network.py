"""The network that finds predicates, and scores the spans around each as its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, islice
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ...errors import ArglinkError
from ...pipe.linear import Linear
from ...pipe.network import InBlocks, Network, feed_forward, in_batches
from ...text.words import Extent
from .lattice import MASKED, Lattice
from .recurrent import Layout, TwoWayLSTM, take
from .types import Frame, Link, Passage, window

#: No span with a lower probability is returned.
LEAST_SCORE = 0.01

_SENTENCE_BATCH, _WINDOW_BATCH = 512, 1280  # padded words
_DISTANCES = 16  # words further from the predicate share an embedding
_OWN_FIT, _SHARED_FIT = 16, 32  # the sizes of the vectors that match a span's two ends


class Losses(NamedTuple):
    """The result for a gold passage."""

    predicates: Tensor  # (words,) logits
    roles: list[Tensor]  # each frame's negative log-likelihood


class _Query(NamedTuple):
    frame: Frame
    window: Extent
    offset: int  # of its Doc among all the words


class RoleNetwork(Network):
    """All predicates share the layers over a sentence, and each has one narrow layer to itself."""

    adjustable = ("reach",)

    def __init__(self, n_in: int, n_roles: int, width: int, depth: int, reach: int) -> None:
        super().__init__()
        if width < 1 or width % 4 or depth < 0 or reach < 1:
            raise ArglinkError(
                "The role model needs a `width` that is a positive multiple of 4, a `depth` of 0 "
                f"or more and a `reach` of 1 or more, not {width}, {depth} and {reach}."
            )
        self.spec = {
            "n_in": n_in,
            "n_roles": n_roles,
            "width": width,
            "depth": depth,
            "reach": reach,
        }
        self.reach, half = reach, width // 2
        self.dropout = nn.Dropout(0.0)
        self.project = InBlocks(Linear(n_in, width), nn.LayerNorm(width))
        self.context = nn.ModuleList(TwoWayLSTM(width) for _ in range(depth))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth))
        self.find = feed_forward(n_in, width, 1)
        self.as_word = Linear(width, width)
        self.as_predicate = Linear(width, width)
        self.as_edge = feed_forward(width, half, 2 * _SHARED_FIT)
        # The two sides, and the predicate itself, start far apart.
        sides = torch.arange(-_DISTANCES, _DISTANCES + 1).sign()
        distances = 0.7 * torch.randn(3, half)[sides] + 0.1 * torch.randn(len(sides), half)
        self.distances = nn.Parameter(distances)
        self.relate = TwoWayLSTM(half)
        self.first, self.last = Linear(width, n_roles), Linear(width, n_roles)
        for ends in (self.first, self.last):  # few spans are arguments
            nn.init.constant_(ends.bias, -3.0)
        self.fit = Linear(width, 2 * _OWN_FIT + 1)

    def forward(self, vectors: Tensor, passages: Sequence[Passage]) -> list[Any]:
        """For each passage its frames, whose links may overlap, or for gold its `Losses`."""
        device, sizes = vectors.device, [passage.sentences[-1][1] for passage in passages]
        offsets = list(accumulate(sizes[:-1], initial=0))
        sentences = [
            (offset + start, offset + end)
            for passage, offset in zip(passages, offsets, strict=True)
            for start, end in passage.sentences
        ]
        vectors = self.dropout(vectors)
        read = partial(self._read, self.project(vectors))
        states = torch.cat(
            in_batches(read, sentences, _lengths(sentences), _SENTENCE_BATCH, device)
        )
        logits = self.find(vectors)[:, 0].split(sizes)

        frames = list(map(_frames, passages, logits))
        queries = [
            _Query(frame, window(frame.predicate, passage.sentences, self.reach), offset)
            for passage, own, offset in zip(passages, frames, offsets, strict=True)
            for frame in own
        ]
        is_gold = passages[0].is_gold
        layers = states, self.as_word(states), self.as_edge(states)
        link: partial[list[Any]] = partial(self._learn if is_gold else self._predict, layers)
        lengths = _lengths([query.window for query in queries])
        results = iter(in_batches(link, queries, lengths, _WINDOW_BATCH, device))
        grouped = [list(islice(results, len(own))) for own in frames]
        return list(map(Losses, logits, grouped)) if is_gold else grouped

    def _read(self, words: Tensor, sentences: list[Extent]) -> list[Tensor]:
        layout = Layout(sentences, words.device)
        states = take(words, layout.words)
        for lstm, norm in zip(self.context, self.norms, strict=True):
            states = norm(states + 2 * lstm(self._drop(states), layout))
        return list(self._drop(states).transpose(0, 1)[layout.real.T].split(_lengths(sentences)))

    def _drop(self, states: Tensor) -> Tensor:
        """One dropout mask for all the words of a stretch."""
        return states * self.dropout(torch.ones_like(states[0]))

    def _learn(self, layers: Sequence[Tensor], queries: list[_Query]) -> list[Tensor]:
        gold = [
            (row, link.start - low, link.end - 1 - low, link.role)
            for row, (frame, (low, _), _) in enumerate(queries)
            for link in frame.links
        ]
        spans = torch.tensor(gold, dtype=torch.long, device=layers[0].device).view(-1, 4)
        return list(self._lattice(layers, queries).nll(spans).unbind())

    def _predict(self, layers: Sequence[Tensor], queries: list[_Query]) -> list[Frame]:
        spans, scores = self._lattice(layers, queries).likely(LEAST_SCORE)
        links: list[list[Link]] = [[] for _ in queries]
        for (row, first, last, role), score in zip(spans.tolist(), scores.tolist(), strict=True):
            low = queries[row].window[0]
            links[row].append(Link(low + first, low + last + 1, role, score))
        return [q.frame._replace(links=own) for q, own in zip(queries, links, strict=True)]

    def _lattice(self, layers: Sequence[Tensor], queries: list[_Query]) -> Lattice:
        states, as_word, as_edge = layers
        layout = Layout([_shifted(q.window, q.offset) for q in queries], states.device)
        predicates = [_shifted(q.frame.predicate, q.offset) for q in queries]
        start, end = torch.tensor(predicates, device=states.device).T
        distances = layout.words - layout.words.clamp(start, end - 1)

        word, word_factor = take(as_word, layout.words).chunk(2, dim=-1)
        own = take(states, torch.stack([start, end - 1])).mean(0)
        predicate, factor = self.as_predicate(own).chunk(2, dim=-1)
        distance = take(self.distances, distances.clamp(-_DISTANCES, _DISTANCES) + _DISTANCES)
        pairs = (word + predicate + word_factor * factor + distance).relu()
        related = torch.cat([pairs, 3 * self.relate(pairs, layout)], dim=-1)
        related = related.transpose(0, 1).contiguous()  # (queries, words, width)

        opens, closes, inside = self.fit(related).split(_OWN_FIT, dim=-1)
        left, right = take(as_edge, layout.words.T).chunk(2, dim=-1)
        fit = torch.cat([opens, left], dim=-1) @ torch.cat([closes, right], dim=-1).mT / 4
        totals = inside.cumsum(1)
        spans = fit + totals.mT - (totals - inside)  # each word inside a span adds its score
        sides = (distances.sign() * layout.real).T
        possible = (sides[:, :, None] * sides[:, None] > 0).triu()  # on one side of the predicate
        return Lattice(
            self.first(related), self.last(related), spans.masked_fill(~possible, MASKED)
        )


def _frames(passage: Passage, logits: Tensor) -> Sequence[Frame]:
    if passage.frames is not None:
        return passage.frames
    scores = enumerate(logits.sigmoid().tolist())
    return [Frame((i, i + 1), score=score) for i, score in scores if score >= passage.threshold]


def _lengths(extents: Sequence[Extent]) -> list[int]:
    return [end - start for start, end in extents]


def _shifted(extent: Extent, offset: int) -> Extent:
    return extent[0] + offset, extent[1] + offset
