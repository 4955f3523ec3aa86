"""The network that points from each trigger to its time."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from torch import Tensor

from ...pipe.network import Network, in_batches
from .loss import time_loss
from .pointers import Batch, EndPointer, StartPointer
from .queries import CONTEXT_WORDS, Queries
from .sentences import SentenceReader

_BATCH_WORDS = 4096


class Answer(NamedTuple):
    """A trigger's likeliest time."""

    distance: int  # in words, from the trigger's first word to the time's
    width: int
    score: float  # the probability that the trigger has a time


class TimeNetwork(Network):
    def __init__(self, n_in: int, width: int, depth: int) -> None:
        super().__init__()
        self.spec = {"n_in": n_in, "width": width, "depth": depth}
        size = max(2 * width // 5, 16)
        self.reader = SentenceReader(n_in, width, depth, size)
        self.start = StartPointer(width, size)
        self.end = EndPointer(width, size)

    def forward(self, vectors: Tensor, items: Sequence[Queries]) -> list[Any]:
        """For each item an `Answer` for each trigger, or if it has gold, a share of the loss."""
        if items[0].gold is not None:
            return self._run(vectors, items)
        lengths = [len(item.rows) for item in items]
        return in_batches(partial(self._run, vectors), items, lengths, _BATCH_WORDS, vectors.device)

    def _run(self, vectors: Tensor, items: Sequence[Queries]) -> list[Any]:
        batch = Batch(vectors, items)
        read = self.reader(batch.vectors, batch.lengths)
        starts = self.start(batch, read, self.reader.nearness, self.reader.scale)
        ends = partial(self.end, batch, read.states)
        if items[0].gold is not None:
            return [time_loss(batch, starts, ends) / len(items)] * len(items)
        chances = starts.either()
        distances = chances[:, :-1].argmax(1) - CONTEXT_WORDS
        widths = ends(batch.triggers, batch.triggers + distances).argmax(1) + 1
        scores = -chances[:, -1].expm1()
        answers = map(Answer, distances.tolist(), widths.tolist(), scores.tolist())
        return [list(islice(answers, len(item.triggers))) for item in items]
