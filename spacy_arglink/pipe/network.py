"""The base of the heads' PyTorch modules, and how they batch their items."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

import torch
from torch import Tensor, nn

from ..backend.devices import batch_budget
from ..backend.lanes import in_lanes

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

_BLOCK_ROWS = 1024


class Network(nn.Module):
    """`forward(vectors, items)` gives one result for each item, which indexes (words, n) vectors.

    `spec` holds the constructor's arguments, which are saved with the weights.
    """

    spec: dict[str, Any]
    #: The settings that trained weights can run with any value of. None stands for their own.
    adjustable: ClassVar[tuple[str, ...]] = ()
    #: The settings that the weights decide, where None stands for their own too.
    inherited: ClassVar[tuple[str, ...]] = ()
    #: Whether `forward` takes `int8=True`, which it gets for vectors that were made in int8.
    takes_int8: ClassVar[bool] = False

    def resized(self, stored: dict[str, Tensor]) -> dict[str, Tensor]:
        """Weights to start training from, adapted to the sizes in which this network may differ."""
        return stored


class InBlocks(nn.Sequential):
    """Layers that treat each row alone. In prediction, a long document takes them in blocks."""

    def forward(self, rows: Tensor) -> Tensor:
        if torch.is_grad_enabled() or len(rows) <= _BLOCK_ROWS:
            return super().forward(rows)
        first = super().forward(rows[:_BLOCK_ROWS])
        outputs = first.new_empty(len(rows), *first.shape[1:])
        for start in range(0, len(rows), _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            outputs[block] = super().forward(rows[block]) if start else first
        return outputs


def projection(n_in: int, width: int) -> nn.Module:
    return InBlocks(nn.Dropout(0.0), nn.Linear(n_in, width), nn.LayerNorm(width))


def feed_forward(n_in: int, hidden: int, n_out: int) -> nn.Module:
    return InBlocks(nn.Linear(n_in, hidden), nn.GELU(), nn.Dropout(0.0), nn.Linear(hidden, n_out))


def with_rows(weights: Tensor, count: int) -> Tensor:
    """The first `count` rows, where the last one stands in for any that are missing."""
    return weights[torch.arange(count).clamp(max=len(weights) - 1)]


def pad_rows(rows: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """Lists of indices as a (lists, longest) tensor, and the mask of its real entries."""
    longest = max(1, *map(len, rows))
    padded = torch.tensor([[*row, *[0] * (longest - len(row))] for row in rows], device=device)
    lengths = torch.tensor([len(row) for row in rows], device=device)
    return padded, torch.arange(longest, device=device) < lengths[:, None]


def in_batches(
    run: Callable[[list[ItemT]], list[ResultT]],
    items: Sequence[ItemT],
    lengths: Sequence[int],
    budget: int,
    device: torch.device,
) -> list[ResultT]:
    """Run items of like length together, at most `budget` padded places at a time on a CPU."""
    budget = batch_budget(budget, device)
    batches: list[list[int]] = []
    for i in sorted(range(len(items)), key=lambda i: -lengths[i]):
        if not batches or (len(batches[-1]) + 1) * lengths[batches[-1][0]] > budget:
            batches.append([])
        batches[-1].append(i)
    results: dict[int, ResultT] = {}
    outputs = in_lanes(run, [[items[i] for i in batch] for batch in batches], device)
    for batch, output in zip(batches, outputs, strict=True):
        results.update(zip(batch, output, strict=True))
    return [results[i] for i in range(len(items))]
