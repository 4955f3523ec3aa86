"""From vectors to connectives and their arguments."""

from __future__ import annotations

from collections.abc import Sequence

from torch import Tensor, nn

from .anchors import AnchorTagger
from .arguments import ArgumentPointer
from .items import Attachment, Passage
from .reader import Layout, Reader
from .syntax import SyntaxLoss

#: The chance from which a word starts a segment. Training's is low, to meet wrong cuts too.
_EDGE, _TRAINING_EDGE = 0.5, 0.1


class Parser(nn.Module):
    def __init__(
        self, n_in: int, width: int, depth: int, before: int, after: int, syntax: bool
    ) -> None:
        super().__init__()
        self.reader = Reader(n_in, width, depth)
        self.tagger = AnchorTagger(n_in, width)
        self.pointer = ArgumentPointer(width, width // 8 * 4 + 32, before, after)
        self.syntax = SyntaxLoss(width) if syntax else None

    def forward(
        self, vectors: Tensor, passages: Sequence[Passage], threshold: float
    ) -> list[list[Attachment]]:
        """Each passage's, in the order of the text."""
        layout = Layout.of(passages, vectors.device)
        states = self.reader(vectors, passages, layout)
        scores = self.tagger(vectors, states)
        owners = layout.passage.tolist()
        anchors = [
            *(
                anchor
                for anchor in self.tagger.connectives(states, scores, layout, threshold)
                if passages[owners[anchor.parts[0][0]]].connectives is None
            ),
            *(anchor for passage in passages for anchor in passage.connectives or ()),
            *self.tagger.implicit(scores, threshold),
        ]
        anchors.sort(key=lambda anchor: anchor.parts)
        segments = self.pointer.segments(states, scores.edges.sigmoid() > _EDGE, anchors, layout)
        found: list[list[Attachment]] = [[] for _ in passages]
        for attachment in self.pointer(states, segments, anchors, layout):
            found[owners[attachment.arg2[0]]].append(attachment)
        return found

    def loss(self, vectors: Tensor, passages: Sequence[Passage]) -> Tensor:
        layout = Layout.of(passages, vectors.device)
        states = self.reader(vectors, passages, layout)
        scores = self.tagger(vectors, states)
        gold = [passage.gold for passage in passages if passage.gold]
        loss = self.tagger.loss(states, scores, layout, gold)
        if attachments := [a for each in gold for a in (*each.attachments, *each.branches)]:
            edges = scores.edges.sigmoid() > _TRAINING_EDGE
            edges[[row for each in gold for row in each.edges]] = True
            anchors = [attachment.anchor for attachment in attachments]
            segments = self.pointer.segments(states, edges, anchors, layout)
            # Anchors without a connective have short windows, so they are padded apart.
            for signalled in (True, False):
                if group := [a for a in attachments if bool(a.anchor.connective) == signalled]:
                    loss = loss + 0.7 * self.pointer.loss(states, segments, group, layout)
        loss = 30 * loss
        if self.syntax is not None and any(each.arcs for each in gold):
            loss = loss + self.syntax(states, passages)
        return loss / len(states)
