"""Prediction on a CPU in two lanes, each with half of torch's threads and its own batches.

Between the matrix products lie many short operations. Threads that share one wait for each
other, and for Python, which only one of them runs.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

BatchT = TypeVar("BatchT")
ResultT = TypeVar("ResultT")

#: With fewer batches, a lane that is idle at the end costs more than the two gain.
_LEAST_BATCHES = 4


def in_lanes(
    run: Callable[[BatchT], ResultT], batches: Sequence[BatchT], device: torch.device
) -> Iterator[ResultT]:
    """`map(run, batches)`. Of the caller's modes, such as autocast, `run` can count on none."""
    if len(batches) < _LEAST_BATCHES or not _has_lanes(device):
        return map(run, batches)
    try:
        return _lanes.pool(torch.get_num_threads()).map(torch.no_grad()(run), batches)
    except RuntimeError:  # Python is shutting down, or may start no more threads
        return map(run, batches)


def _has_lanes(device: torch.device) -> bool:
    return (
        device.type == "cpu"
        and not torch.is_grad_enabled()
        and torch.get_num_threads() > 1
        and torch.backends.openmp.is_available()  # other backends have one count for all threads
    )


class _Lanes:
    """Each calling thread has its own, so that callers do not queue for them."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._own, self._starting = threading.local(), threading.Lock()

    def pool(self, threads: int) -> ThreadPoolExecutor:
        if getattr(self._own, "threads", None) != threads:
            shares = [threads // 2, threads - threads // 2]
            self._own.pool = ThreadPoolExecutor(2, "arglink", self._start, (shares,))
            self._own.threads = threads
        return self._own.pool

    def _start(self, shares: list[int]) -> None:
        """Setting this thread's count also sets that of all later ones, so another sets it back."""
        with self._starting:
            usual = torch.get_num_threads()
            torch.set_num_threads(shares.pop())
            other = threading.Thread(target=torch.set_num_threads, args=(usual,))
            other.start()
            other.join()


_lanes = _Lanes()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_lanes.forget)
