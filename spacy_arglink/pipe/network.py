"""The base of the heads' PyTorch modules, and how they batch their items."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any, ClassVar, TypeVar

import numpy
import torch
from torch import Tensor, nn

from ..backend.devices import batch_budget
from ..backend.lanes import in_lanes
from ..text.words import Extent
from .linear import Linear

ItemT = TypeVar("ItemT")
ResultT = TypeVar("ResultT")

_BLOCK_ROWS = 1024
#: Above this share of the rows, picking them costs more than it saves.
_MOST_ROWS = 0.85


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


def on_extents(layers: nn.Module, vectors: Tensor, extents: Iterable[Extent]) -> Tensor:
    """`layers(vectors)`, for layers that treat each row alone. Other rows may be left as zeros."""
    wanted = numpy.zeros(len(vectors), dtype=bool)
    for start, end in extents:
        wanted[start:end] = True
    if torch.is_grad_enabled() or wanted.mean() > _MOST_ROWS:
        return layers(vectors)
    outputs = None
    for rows in torch.as_tensor(wanted.nonzero()[0], device=vectors.device).split(_BLOCK_ROWS):
        block = layers(vectors.index_select(0, rows))
        outputs = block.new_zeros(len(vectors), block.shape[1]) if outputs is None else outputs
        outputs.index_copy_(0, rows, block)
    assert outputs is not None
    return outputs


def projection(n_in: int, width: int) -> nn.Module:
    return InBlocks(nn.Dropout(0.0), Linear(n_in, width), nn.LayerNorm(width))


def feed_forward(n_in: int, hidden: int, n_out: int) -> nn.Module:
    return InBlocks(Linear(n_in, hidden), nn.GELU(), nn.Dropout(0.0), Linear(hidden, n_out))


def with_rows(weights: Tensor, count: int) -> Tensor:
    """The first `count` rows, where the last one stands in for any that are missing."""
    return weights[torch.arange(count).clamp(max=len(weights) - 1)]


def pad_rows(rows: Sequence[Sequence[int]], device: torch.device) -> tuple[Tensor, Tensor]:
    """Lists of indices as a (lists, longest) tensor, and the mask of its real entries."""
    lengths = numpy.array([len(row) for row in rows])
    mask = numpy.arange(max(lengths.max(), 1)) < lengths[:, None]
    padded = numpy.zeros(mask.shape, dtype="int64")
    padded[mask] = numpy.fromiter(chain.from_iterable(rows), dtype="int64")
    return torch.as_tensor(padded, device=device), torch.as_tensor(mask, device=device)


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
    if torch.is_inference_mode_enabled():  # a lane would not inherit it
        run = torch.inference_mode()(run)
    results: dict[int, ResultT] = {}
    outputs = in_lanes(run, [[items[i] for i in batch] for batch in batches], device)
    for batch, output in zip(batches, outputs, strict=True):
        results.update(zip(batch, output, strict=True))
    return [results[i] for i in range(len(items))]
