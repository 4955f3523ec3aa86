"""A side task for training: each word's syntactic head and label, which teach clause structure."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding

from ...pipe.linear import Linear
from ...pipe.network import pad_rows
from .items import IGNORED, Passage
from .reader import hashed, split_lines

_RANK = 48
_LABELS = 128


class SyntaxLoss(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.output = Linear(width, 2 * _RANK + _LABELS)

    def forward(self, states: Tensor, passages: Sequence[Passage]) -> Tensor:
        """Summed over the words that have a label. A head counts only if it is on their line."""
        heads, labels = [IGNORED] * len(states), [IGNORED] * len(states)
        lines = [range(*line) for passage in passages for line in split_lines(passage.bounds)]
        arcs = {arc.word: arc for passage in passages if passage.gold for arc in passage.gold.arcs}
        for line in lines:
            for arc in (arcs[word] for word in line if word in arcs):
                heads[arc.word] = arc.head - line.start if arc.head in line else IGNORED
                labels[arc.word] = hashed(arc.label) % _LABELS
        wanted = torch.tensor([heads, labels], device=states.device)
        ends, label_logits = self.output(states).split([2 * _RANK, _LABELS], -1)
        rows, real = pad_rows(lines, states.device)
        dependents, governors = embedding(rows, ends).chunk(2, -1)
        logits = (dependents @ governors.mT / _RANK**0.5).masked_fill(~real[:, None], -1e4)
        loss = cross_entropy(logits[real], wanted[0], reduction="sum")
        return loss + cross_entropy(label_logits, wanted[1], reduction="sum")
