"""The network that reads a trigger with the words around it, and scores each status."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from ...errors import ArglinkError
from ...pipe.linear import Linear
from ...pipe.network import Network, feed_forward, in_batches, projection
from ...text.words import Extent

_HEADS = 4
_FORMS = 2048
_FORM_SCALE = 4.0  # a form is in few batches, so it must learn faster
_BATCH_WORDS = 4096


@dataclass(frozen=True)
class Mention:
    trigger: Extent  # in rows of the vectors
    sentence: Extent
    first_word: str = ""  # of the sentence


class StatusNetwork(Network):
    """Attention finds cues such as "nobody", and two GRUs follow their scope to the trigger."""

    def __init__(
        self, n_in: int, n_statuses: int, width: int, before: int, after: int, n_values: int = 0
    ) -> None:
        super().__init__()
        if width < 1 or width % _HEADS or min(before, after) < 0:
            raise ArglinkError(
                f"The status model needs a `width` that is a positive multiple of {_HEADS}, and "
                f"`before` and `after` of 0 or more, not {width}, {before} and {after}."
            )
        self.spec = {
            "n_in": n_in,
            "n_statuses": n_statuses,
            "width": width,
            "before": before,
            "after": after,
            "n_values": n_values,
        }
        self.before, self.after = before, after
        self.dropout = nn.Dropout(0.0)
        self.trigger = projection(n_in, width)
        self.word = nn.Sequential(Linear(n_in, width), nn.LayerNorm(width))
        # The encoder's vector of a text's first word hardly tells "Nobody" from "Somebody".
        self.first_words = nn.Parameter(0.02 * torch.randn(_FORMS, width))
        self.distances = nn.Parameter(0.3 * torch.randn(before + 1 + after, width))
        self.relate = nn.Sequential(Linear(width, width), nn.GELU())
        self.attention = Linear(width, _HEADS, bias=False)
        self.values = Linear(width, width)
        self.from_left = nn.GRU(width, width // 2, batch_first=True)
        self.from_right = nn.GRU(width, width // 2, batch_first=True)
        self.classify = feed_forward(3 * width, width, n_statuses + n_values)

    def forward(self, vectors: Tensor, mentions: Sequence[Mention]) -> list[Tensor]:
        """For each mention, the logits of the statuses and then of the attributes' values."""
        lengths = [len(self.distances)] * len(mentions)
        run = partial(self._classify, vectors)
        return in_batches(run, mentions, lengths, _BATCH_WORDS, vectors.device)

    def _classify(self, vectors: Tensor, mentions: list[Mention]) -> list[Tensor]:
        bounds = torch.tensor([[*m.trigger, *m.sentence] for m in mentions], device=vectors.device)
        start, end, low, high = bounds.T[:, :, None]
        rows = start + torch.arange(-self.before, self.after + 1, device=vectors.device)
        inside = (low <= rows) & (rows < high)  # (mentions, neighbours)
        needed, places = rows.where(inside, start).unique(return_inverse=True)
        trigger = self.trigger(embedding(torch.cat([start, end - 1], dim=1), vectors).mean(1))
        words = embedding(needed, vectors)
        if self.training:  # one mask for all words: drawing one for each would take longest of all
            words = words * self.dropout(torch.ones_like(words[0]))
        words = self.word(words)
        forms = torch.tensor([_form_rows(m.first_word) for m in mentions], device=vectors.device)
        first = _FORM_SCALE * embedding(forms, self.first_words).sum(1, keepdim=True)
        words = (embedding(places, words) + first * (rows == low)[..., None]) * inside[..., None]
        left = self.from_left(words[:, : self.before + 1])[1][0]
        right = self.from_right(words[:, self.before :].flip(1))[1][0]
        related = self.relate(words + self.distances + trigger[:, None])
        weights = self.attention(related).masked_fill(~inside[..., None], -torch.inf).softmax(1)
        # A head's weights add up to 1, so its part of `values` can be applied after the sum.
        cues = self.values(weights.mT @ related).unflatten(-1, (_HEADS, -1)).diagonal(0, 1, 2).mT
        features = torch.cat([trigger, cues.flatten(1), left, right], dim=-1)
        return list(self.classify(self.dropout(features)))


def _form_rows(word: str) -> list[int]:
    """Two hashes, so that no two words are likely to share both."""
    code = zlib.crc32(word.lower().encode(errors="replace"))
    return [code % _FORMS, code // _FORMS % _FORMS]
