"""Reading a pair's connective, which is marked or has to be found."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from ..network import feed_forward, pad_rows, projection
from .pairs import BEFORE, INSIDE, SPELLINGS, Pair

_EMBEDDING_WIDTH = 16
#: Most pairs have no connective, so a new reader leaves nearly all to the arguments.
_FIRST_SCORE = -5.0
#: A spelling is seldom seen, so it is stored scaled down, which makes Adam's steps on it larger.
_SPELLING_SCALE = 100


class ConnectiveReader(nn.Module):
    """Scores each of a pair's cues as its connective, and classifies their weighted mean."""

    def __init__(self, n_in: int, width: int, n_out: int) -> None:
        super().__init__()
        self.project = projection(n_in, width)
        self.spellings = nn.Embedding(SPELLINGS, _EMBEDDING_WIDTH)
        nn.init.normal_(self.spellings.weight, std=0.3 / _SPELLING_SCALE)
        self.places = nn.Embedding(2 * (BEFORE + INSIDE), _EMBEDDING_WIDTH)
        self.layouts = nn.Embedding(4, _EMBEDDING_WIDTH)
        self.score = feed_forward(width + 3 * _EMBEDDING_WIDTH, width // 2, 1)
        self.classify = feed_forward(width + 2 * _EMBEDDING_WIDTH, width, n_out)

    def forward(self, words: Tensor, pairs: Sequence[Pair]) -> tuple[Tensor, Tensor]:
        """From the output of `project`: logits of (pairs, n_out) and of (pairs, cues)."""
        rows, mask = pad_rows([pair.cues for pair in pairs], words.device)
        spellings, _ = pad_rows([pair.spellings for pair in pairs], words.device)
        facts = [(*pair.arg1, pair.arg2[0], pair.one_sentence) for pair in pairs]
        start1, end1, start2, one_sentence = rows.new_tensor(facts).T[..., None]
        layouts = (2 * one_sentence + (start2 < start1)).expand_as(rows)
        places = 2 * (rows - start2 + BEFORE).clamp(0, BEFORE + INSIDE - 1)
        places += (start1 <= rows) & (rows < end1)
        spelt = _SPELLING_SCALE * self.spellings(spellings)
        cues = torch.cat([embedding(rows, words), spelt, self.layouts(layouts)], dim=-1)
        scores = self.score(torch.cat([cues, self.places(places)], dim=-1))[..., 0] + _FIRST_SCORE
        scores = scores.masked_fill(~mask, -torch.inf)
        return self.classify((scores.softmax(-1)[:, None] @ cues)[:, 0]), scores
