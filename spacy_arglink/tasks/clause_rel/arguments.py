"""Pointing from an anchor to the runs of segments that are its arguments: Arg2, then Arg1."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag

from ...pipe.linear import Linear
from ...pipe.network import feed_forward, in_batches
from .items import Anchor, Attachment
from .reader import BiLstm, Layout, LineDropout

_SENTENCES_BEFORE, _SENTENCES_AFTER = 6, 2
#: Distances from Arg2, in segments, are told apart up to this.
_NEAR = 4
_RANK = 32
_BEAM = 3
_BATCH_SEGMENTS = 4096
_IMPOSSIBLE = -1e4


@dataclass(frozen=True)
class Segments:
    starts: Tensor  # (segments,) rows
    ends: Tensor
    of_word: Tensor  # (words,)
    states: Tensor  # (segments, width)


@dataclass(frozen=True)
class Windows:
    """For each anchor, the segments around it. All are (anchors, places, ...)."""

    segments: Tensor
    states: Tensor
    real: Tensor
    connective: Tensor  # whether the segment is a part of the anchor's own


class SpanScorer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.ends = feed_forward(width, width, 2 * (_RANK + 1))

    def forward(self, states: Tensor, allowed: Tensor) -> Tensor:
        """Log probabilities of (first, last) places, flattened to (anchors, places * places)."""
        first, last = self.ends(states).chunk(2, -1)
        logits = first[..., 1:] @ last[..., 1:].mT / _RANK**0.5 + first[..., :1] + last[..., :1].mT
        return logits.where(allowed.triu(), _IMPOSSIBLE).flatten(1).log_softmax(-1)


class ArgumentPointer(nn.Module):
    def __init__(self, n_in: int, width: int, before: int, after: int) -> None:
        super().__init__()
        self.before, self.after = before, after
        self.segment = nn.Sequential(Linear(3 * n_in, width), nn.LayerNorm(width))
        self.anchor = Linear(n_in, width)
        sentences = _SENTENCES_BEFORE + 1 + _SENTENCES_AFTER
        # Rows: whether a segment opens and closes a sentence, its sentence, its role, the kind.
        self.marks = nn.Parameter(0.3 * torch.randn(4 + sentences + 4 + 2, width))
        self.context = BiLstm(width)
        self.dropout = LineDropout()
        self.norm = nn.LayerNorm(width)
        self.sides = nn.Parameter(0.5 * torch.randn(2 * _NEAR + 1, width))
        self.arg2_summary = Linear(2 * width, width)
        self.arg1, self.arg2 = SpanScorer(width), SpanScorer(width)

    def segments(
        self, states: Tensor, edges: Tensor, anchors: Sequence[Anchor], layout: Layout
    ) -> Segments:
        """Cut at the `edges`, at sentences, and around each part of a connective."""
        opens = torch.cat([edges | layout.opens_sentence, edges.new_ones(1)])
        opens[[anchor.parts[0][0] for anchor in anchors]] = True
        opens[[edge for anchor in anchors for part in anchor.connective for edge in part]] = True
        cuts = opens.nonzero()[:, 0]
        starts, ends = cuts[:-1], cuts[1:]
        rows = torch.arange(len(states), device=states.device)
        means = embedding_bag(rows, states, starts, mode="mean")
        features = torch.cat([embedding(starts, states), embedding(ends - 1, states), means], -1)
        closes = torch.cat([layout.opens_sentence, edges.new_ones(1)])[ends]
        marks = embedding(2 * layout.opens_sentence[starts] + closes, self.marks)
        return Segments(starts, ends, opens[:-1].cumsum(0) - 1, self.segment(features) + marks)

    def forward(
        self, states: Tensor, segments: Segments, anchors: Sequence[Anchor], layout: Layout
    ) -> list[Attachment]:
        """An anchor is left out if its passage has no room for two arguments."""
        lengths = [self.before + 1 + self.after] * len(anchors)
        run = partial(self._attach, states, segments, layout)
        found = in_batches(run, anchors, lengths, _BATCH_SEGMENTS, states.device)
        return [attachment for attachment in found if attachment]

    def loss(
        self, states: Tensor, segments: Segments, gold: Sequence[Attachment], layout: Layout
    ) -> Tensor:
        """Summed over the arguments that are within reach."""
        windows = self._windows(states, segments, layout, [each.anchor for each in gold])
        rows = [[a.arg1[0], a.arg1[1] - 1, a.arg2[0], a.arg2[1] - 1] for a in gold]
        places = segments.of_word[torch.tensor(rows, device=states.device)]
        places, size = places - windows.segments[:, :1], windows.real.shape[1]
        reached = ((places >= 0) & (places < size)).unflatten(1, (2, 2)).all(-1)
        places = places.clamp(0, size - 1)
        arg1, arg2 = (places[:, ::2] * size + places[:, 1::2]).T
        scores = torch.stack(
            [
                self._arg1(windows, arg2).gather(1, arg1[:, None])[:, 0],
                self._arg2(windows).gather(1, arg2[:, None])[:, 0],
            ],
            dim=1,
        )
        return -(scores * (reached & (scores > _IMPOSSIBLE / 2))).sum()

    def _attach(
        self, states: Tensor, segments: Segments, layout: Layout, anchors: list[Anchor]
    ) -> list[Attachment | None]:
        windows = self._windows(states, segments, layout, anchors)
        size = windows.real.shape[1]
        arg2_scores, arg2 = self._arg2(windows).topk(min(_BEAM, size))
        best = [self._arg1(windows, choice).max(-1) for choice in arg2.T]
        arg1_scores, arg1 = (torch.stack(column, 1) for column in zip(*best, strict=True))
        has_room = torch.stack([_outside(windows, choice).any(-1) for choice in arg2.T], 1)
        scores, beam = (arg1_scores + arg2_scores).where(has_room, _IMPOSSIBLE).max(-1)
        spans = torch.cat([arg1.gather(1, beam[:, None]), arg2.gather(1, beam[:, None])], 1)
        starts = segments.starts[windows.segments.gather(1, spans // size)].tolist()
        ends = segments.ends[windows.segments.gather(1, spans % size)].tolist()
        return [
            Attachment(anchor, (start[0], end[0]), (start[1], end[1]))
            if score > _IMPOSSIBLE / 2
            else None
            for anchor, start, end, score in zip(
                anchors, starts, ends, scores.tolist(), strict=True
            )
        ]

    def _windows(
        self, states: Tensor, segments: Segments, layout: Layout, anchors: Sequence[Anchor]
    ) -> Windows:
        device = states.device
        words = [[row for part in anchor.parts for row in range(*part)] for anchor in anchors]
        most = max(map(len, words))
        rows = torch.tensor([own + own[:1] * (most - len(own)) for own in words], device=device)
        signalled = torch.tensor([bool(anchor.connective) for anchor in anchors], device=device)
        own, row = segments.of_word[rows], rows[:, 0]
        sentences, passages = layout.sentence[segments.starts], layout.passage[segments.starts]
        sentence, passage = layout.sentence[row], layout.passage[row]
        # An implicit relation stays inside its sentence.
        low = torch.searchsorted(sentences, sentence - _SENTENCES_BEFORE * signalled)
        high = torch.searchsorted(sentences, sentence + _SENTENCES_AFTER * signalled, right=True)
        low = low.maximum(torch.searchsorted(passages, passage)).maximum(own[:, 0] - self.before)
        high = high.minimum(torch.searchsorted(passages, passage, right=True))
        high = high.minimum(own[:, 0] + self.after + 1)
        window = low[:, None] + torch.arange(int((high - low).max()), device=device)
        real, window = window < high[:, None], window.minimum(high[:, None] - 1)
        is_own = (window[..., None] == own[:, None]).any(-1)
        distance = sentences[window] - sentence[:, None] + _SENTENCES_BEFORE
        role = 2 * is_own + (window > own[:, :1])
        inputs = (
            embedding(window, segments.states)
            + embedding(4 + distance, self.marks)
            + embedding(len(self.marks) - 6 + role, self.marks)
            + embedding(len(self.marks) - 2 + signalled.long(), self.marks)[:, None]
            + self.anchor(embedding(row, states))[:, None]
        )
        context = self.norm(0.3 * inputs + 2 * self.context(self.dropout(inputs), high - low))
        return Windows(window, self.dropout(context), real, is_own & signalled[:, None])

    def _arg2(self, windows: Windows) -> Tensor:
        ends = windows.real & ~windows.connective
        return self.arg2(windows.states, ends[:, :, None] & ends[:, None])

    def _arg1(self, windows: Windows, arg2: Tensor) -> Tensor:
        """Arg1 may enclose Arg2, but neither starts nor ends in it."""
        size = windows.real.shape[1]
        places = torch.arange(size, device=arg2.device)
        first, last = (arg2 // size)[:, None], (arg2 % size)[:, None]
        side = (places - first).clamp(-_NEAR, 0) + (places - last).clamp(0, _NEAR) + _NEAR
        lines = torch.arange(len(arg2), device=arg2.device)[:, None]
        summary = self.arg2_summary(windows.states[lines, torch.cat([first, last], 1)].flatten(1))
        states = windows.states + embedding(side, self.sides) + summary[:, None]
        ends = _outside(windows, arg2)
        return self.arg1(states, ends[:, :, None] & ends[:, None])


def _outside(windows: Windows, arg2: Tensor) -> Tensor:
    """The places that are in neither Arg2 nor the connective."""
    size = windows.real.shape[1]
    places = torch.arange(size, device=arg2.device)
    apart = (places < (arg2 // size)[:, None]) | (places > (arg2 % size)[:, None])
    return windows.real & ~windows.connective & apart
