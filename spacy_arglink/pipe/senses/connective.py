"""Reading a pair's connective, which is marked or has to be found."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from ..network import feed_forward, pad_rows, projection
from .pairs import BEFORE, INSIDE, SPELLINGS, Pair

_SPELLING_WIDTH = 16


class ConnectiveReader(nn.Module):
    """Attention over a pair's cues. At first its output is zero, so it can join trained weights."""

    def __init__(self, n_in: int, width: int, n_out: int) -> None:
        super().__init__()
        self.spellings = nn.Embedding(SPELLINGS, _SPELLING_WIDTH)
        self.places = nn.Embedding(2 * (BEFORE + INSIDE), _SPELLING_WIDTH)
        self.score = feed_forward(width + 2 * _SPELLING_WIDTH, width // 2, 1)
        self.project = projection(n_in, width)
        self.layouts = nn.Embedding(8, _SPELLING_WIDTH)
        self.output = nn.Linear(width + 2 * _SPELLING_WIDTH, n_out, bias=False)
        nn.init.zeros_(self.output.weight)

    def forward(self, vectors: Tensor, summaries: Tensor, pairs: Sequence[Pair]) -> Tensor:
        """(words, n_in) and (words, width) -> (pairs, n_out)."""
        device = vectors.device
        rows, mask = pad_rows([pair.cues for pair in pairs], device)
        spelt = self.spellings(pad_rows([pair.spellings for pair in pairs], device)[0])
        facts = [(p.arg2[0], p.marked, p.one_sentence, p.arg2[0] < p.arg1[0]) for p in pairs]
        start, marked, one_sentence, inverted = torch.tensor(facts, device=device).T
        places = (rows - start[:, None] + BEFORE).clamp(0, BEFORE + INSIDE - 1)
        cues = [summaries[rows], spelt, self.places(2 * places + one_sentence[:, None])]
        scores = self.score(torch.cat(cues, dim=-1))[..., 0]
        weights = scores.masked_fill(~mask, -torch.inf).softmax(-1)
        features = [
            self.project(embedding_bag(rows, vectors, mode="sum", per_sample_weights=weights)),
            (weights[..., None] * spelt).sum(1),
            self.layouts(4 * marked + 2 * one_sentence + inverted),
        ]
        return self.output(torch.cat(features, dim=-1))
