"""Something made from a module's weights, such as an int8 copy, and kept while they stand."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import torch
from torch import nn

from .host import LOADING

T = TypeVar("T")


class WeightCache(Generic[T]):
    def __init__(self) -> None:
        self._kept: tuple[list[tuple[int, int]], T] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """oneDNN's packed weights cannot be pickled or copied, so a copy starts empty."""
        return type(self), ()

    def get(self, source: nn.Module, make: Callable[[], T]) -> T:
        """`make` runs at first use, and again once the weights of `source` have changed."""
        state = [(p.data_ptr(), 0 if p.is_inference() else p._version) for p in source.parameters()]
        with LOADING:
            if self._kept is None or self._kept[0] != state:
                self._kept = None  # so that two are never in memory
                with torch.no_grad(), torch.autocast("cpu", enabled=False):
                    self._kept = state, make()
            return self._kept[1]
