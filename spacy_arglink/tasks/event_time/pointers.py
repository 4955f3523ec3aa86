"""From a trigger to the first word of its time, and from there to the last."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy
import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, max_pool1d, pad

from ...pipe.linear import Linear
from ...pipe.network import feed_forward
from .queries import CONTEXT_SENTENCES, CONTEXT_WORDS, MAX_WIDTH, ROLES, Queries
from .sentences import DISTANCES, WordStates, distance_class

MASKED = -1e4
#: The words outside a trigger's sentence that are scored in full.
_FAR_CANDIDATES = 8
# Added to the logits of the words that are not, and of a role that training has not seen.
_UNLIKELY = -6.0


class Batch:
    """Several `Queries` as one. Column `CONTEXT_WORDS` of a window is its trigger."""

    def __init__(self, vectors: Tensor, items: Sequence[Queries]) -> None:
        def joined(arrays: Sequence[numpy.ndarray]) -> Tensor:
            return torch.as_tensor(numpy.concatenate(arrays), device=vectors.device)

        self.items = items
        bases = numpy.cumsum([0, *(len(item.rows) for item in items)])
        self.vectors = vectors.index_select(0, joined([item.rows for item in items]))
        self.lengths = joined([item.lengths for item in items])
        self.sentence = torch.repeat_interleave(self.lengths)  # (words,)
        self.triggers = joined([item.triggers + bases[i] for i, item in enumerate(items)])
        windows = joined([item.windows + bases[i] for i, item in enumerate(items)])
        self.distances = torch.arange(-CONTEXT_WORDS, CONTEXT_WORDS + 1, device=vectors.device)
        words = self.triggers[:, None] + self.distances
        # These are (triggers, columns).
        self.inside = (words >= windows[:, :1]) & (words < windows[:, 1:])
        self.words = words.where(self.inside, self.triggers[:, None])
        self.sentences_away = self.sentence[self.words] - self.sentence[self.triggers, None]

    @torch.no_grad()
    def echoes(self) -> Tensor:
        """(triggers, columns, 2): the trigger's likeness to a column's sentence and neighbours.

        A time in another sentence mostly belongs to another mention of the same event.
        """
        norms, parts, base = self.vectors.norm(dim=1).clamp(min=1e-12), [], 0
        for item, words in zip(
            self.items, self.words.split([len(i.triggers) for i in self.items]), strict=True
        ):
            own = self.vectors[base : base + len(item.rows)]
            products = self.vectors.index_select(0, words[:, CONTEXT_WORDS]) @ own.T
            parts.append(products.gather(1, words - base))
            base += len(item.rows)
        cosines = torch.cat(parts) / (norms[self.words] * norms[self.triggers, None])
        others = self.inside & (self.distances != 0)
        mean = (cosines * others).sum(1, keepdim=True) / others.sum(1, keepdim=True).clamp(min=1)
        likeness = ((cosines - mean) / (1.001 - mean) * others).clamp(min=0)
        slots = self.sentences_away + CONTEXT_SENTENCES
        best = likeness.new_zeros(len(slots), 2 * CONTEXT_SENTENCES + 1)
        in_sentence = best.scatter_reduce(1, slots, likeness, "amax").gather(1, slots)
        return 4 * torch.stack([in_sentence, max_pool1d(likeness, 13, 1, 6)], dim=-1)


@dataclass(frozen=True)
class Starts:
    """Log-probabilities of where a trigger's time starts. The last column stands for nowhere."""

    setting: Tensor  # (triggers, columns + 1), of a time that places the event in the calendar
    modifier: Tensor  # the same shape, of a temporal modifier in the trigger's sentence
    # The pairs of a trigger and a word of its sentence.
    pairs: tuple[Tensor, Tensor]  # triggers and columns
    roles: Tensor  # (pairs, roles + 1) logits, the last for no role
    attachment: Tensor  # (pairs,) that the trigger is the word's governor

    def either(self) -> Tensor:
        """The setting, or without one the modifier, whose logits get no gradient from here."""
        fallback = self.setting[:, -1:] + self.modifier.detach()
        return torch.logaddexp(pad(self.setting[:, :-1], (0, 1), value=MASKED), fallback)


def role_odds(roles: Tensor) -> Tensor:
    """The log-odds of ARGM-TMP."""
    return roles[:, 0] - roles[:, 1:].logsumexp(1)


class StartPointer(nn.Module):
    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        hidden = 2 * size
        self.timelike = feed_forward(width, size // 2, 1)
        self.word = Linear(width + size, hidden)
        self.trigger = Linear(width, hidden)
        self.pair = Linear(2 * size + 4, hidden, bias=False)
        self.distance = nn.Parameter(0.1 * torch.randn(DISTANCES, hidden))
        self.sentences_away = nn.Parameter(0.1 * torch.randn(2 * CONTEXT_SENTENCES + 1, hidden))
        self.output = Linear(hidden, 2 + len(ROLES))
        # Until gold with roles moves these weights, no word is a modifier.
        nn.init.zeros_(self.output.weight[1:])
        nn.init.zeros_(self.output.bias)

    def forward(self, batch: Batch, read: WordStates, nearness: Tensor, scale: float) -> Starts:
        coarse = self.timelike(read.states)[:, 0][batch.words].masked_fill(~batch.inside, MASKED)
        own = batch.inside & (batch.sentences_away == 0)
        far = coarse.masked_fill(own, MASKED).topk(_FAR_CANDIDATES).indices
        triggers, columns = (own.scatter(1, far, True) & batch.inside).nonzero(as_tuple=True)
        words, is_own = batch.words[triggers, columns], own[triggers, columns]
        distance = distance_class(batch.distances)[columns]

        def of_word(values: Tensor) -> Tensor:
            return values.index_select(0, words)

        def of_trigger(values: Tensor) -> Tensor:
            return values.index_select(0, batch.triggers).index_select(0, triggers)

        match = of_word(read.queries) * of_trigger(read.keys)
        attachment = match.sum(1) * scale + nearness[distance] - of_word(read.normalizers)[:, 0]
        attached = attachment.where(is_own, MASKED).clamp(min=-8)[:, None]
        features = [
            match,
            of_word(read.governors) * of_trigger(read.values),
            attached / 2 + 4,
            4 * attached.exp(),
            batch.echoes()[triggers, columns],
        ]
        away = batch.sentences_away[triggers, columns] + CONTEXT_SENTENCES
        places = (self.sentences_away[:, None] + self.distance).flatten(0, 1)
        hidden = (
            of_word(self.word(torch.cat([read.states, read.governors], dim=1)))
            + self.trigger(read.states.index_select(0, batch.triggers)).index_select(0, triggers)
            + self.pair(torch.cat(features, dim=1))
            + places.index_select(0, away * DISTANCES + distance)
        )
        logits = self.output(gelu(hidden))
        fine = torch.full_like(coarse, _UNLIKELY).index_put((triggers, columns), logits[:, 0] - 4)
        pairs = triggers[is_own], columns[is_own]
        roles = logits[is_own, 1:] + logits.new_tensor([_UNLIKELY, *[-4] * (len(ROLES) - 1), 0])
        modifier = torch.full_like(coarse, MASKED).index_put(pairs, role_odds(roles))
        setting, modifier = (pad(x, (0, 1)).log_softmax(1) for x in (coarse + fine, modifier))
        return Starts(setting, modifier, pairs, roles, attachment[is_own])


class EndPointer(nn.Module):
    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.first = Linear(2 * width, 2 * size)
        self.last = Linear(width, 3 * size)
        self.match = Linear(size, size, bias=False)
        self.length = nn.Parameter(0.1 * torch.randn(DISTANCES, size))
        self.distance = nn.Parameter(0.1 * torch.randn(DISTANCES, size))
        self.output = Linear(size, 1, bias=False)

    def forward(self, batch: Batch, states: Tensor, triggers: Tensor, starts: Tensor) -> Tensor:
        """For (spans,) positions of triggers and first words, (spans, MAX_WIDTH) logits."""
        ends = batch.lengths.cumsum(0)[batch.sentence]
        possible = torch.arange(MAX_WIDTH, device=ends.device) < (ends[starts] - starts)[:, None]
        spans, extra = possible.nonzero(as_tuple=True)
        lasts = starts[spans] + extra
        given = torch.cat([states.index_select(0, starts), states.index_select(0, triggers)], dim=1)
        first, query = (part.index_select(0, spans) for part in self.first(given).chunk(2, dim=1))
        last, key, following = self.last(states).chunk(3, dim=1)
        continues = torch.arange(1, len(ends) + 1, device=ends.device) < ends
        last = last + following.roll(-1, 0) * continues[:, None]
        hidden = (
            first
            + last.index_select(0, lasts)
            + self.match(query * key.index_select(0, lasts))
            + self.length.index_select(0, distance_class(extra))
            + self.distance.index_select(0, distance_class(lasts - triggers[spans]))
        )
        logits = self.output(gelu(hidden))[:, 0]
        return logits.new_full(possible.shape, MASKED).index_put((spans, extra), logits)
