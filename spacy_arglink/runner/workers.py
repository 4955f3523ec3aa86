"""Several processes, each with a pipeline of its own, whose results come back in order."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from functools import cache
from multiprocessing.connection import wait
from multiprocessing.queues import SimpleQueue
from threading import Thread

from ..errors import ArglinkError
from .batches import Batch
from .description import PipelineDescription
from .extractor import Extractor, Outcome

#: For each worker, how many batches may be under way or waiting for an earlier one.
_BACKLOG = 4
_extractor: Callable[[], Extractor]  # set in each worker process


def thread_share(threads: int, number: int, count: int) -> int:
    return max(1, threads // count + (number < threads % count))


class Workers:
    """Use it in a `with` block. `make` must survive pickling."""

    def __init__(self, make: Callable[[], Extractor], count: int) -> None:
        context = multiprocessing.get_context("spawn")  # torch's threads do not survive a fork
        numbers, others = context.SimpleQueue(), set(multiprocessing.active_children())
        self.pool = ProcessPoolExecutor(count, context, _start, (make, numbers, count))
        self.pending: deque[tuple[Batch, Future[list[Outcome]]]] = deque()
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)  # the workers inherit this
        for number in range(count):  # each call starts a process
            numbers.put(number)
            self.loaded = self.pool.submit(_describe)
        signal.signal(signal.SIGINT, handler)
        self.processes = set(multiprocessing.active_children()) - others

    def describe(self) -> PipelineDescription:
        return self.loaded.result()

    def run(self, batches: Iterable[Batch]) -> Iterator[tuple[Batch, list[Outcome]]]:
        for batch in batches:
            if batch:
                self.pending.append((batch, self.pool.submit(_extract, batch)))
            yield from self._collect(_BACKLOG * len(self.processes))
        yield from self._collect(0)

    def _collect(self, most: int) -> Iterator[tuple[Batch, list[Outcome]]]:
        """The batches whose turn it is. Waits while more than `most` are pending."""
        sentinels, timeout = [process.sentinel for process in self.processes], 0.0
        while not wait(sentinels, timeout):
            while self.pending and self.pending[0][1].done():
                yield self.pending[0][0], self.pending[0][1].result()
                self.pending.popleft()
            if len(self.pending) <= most:
                return
            timeout = 0.01
        raise BrokenProcessPool

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        for process in self.processes:
            process.terminate()
        # Or the pool would wait forever for the rest of a result that a dead worker was sending.
        self.pool._result_queue._writer.close()  # type: ignore[attr-defined]
        self.pool.shutdown()
        if kind is not BrokenProcessPool:
            return
        process = min(self.processes, key=lambda process: process.exitcode == -signal.SIGTERM)
        code = process.exitcode or 0
        cause = f"was killed by signal {-code}" if code < 0 else f"ended with status {code}"
        items = [i for batch, _ in self.pending for i in batch if not isinstance(i, ArglinkError)]
        where = f" on the documents from {items[0].place} to {items[-1].place}" if items else ""
        advice = " If memory ran out, use fewer --workers." if code == -9 else ""
        raise ArglinkError(f"Worker process {process.pid} {cause}{where}.{advice}") from None


def _start(make: Callable[[], Extractor], numbers: SimpleQueue[int], count: int) -> None:
    import torch

    global _extractor
    _extractor = cache(make)  # loaded by the first task, whose errors reach the parent
    torch.set_num_threads(thread_share(torch.get_num_threads(), numbers.get(), count))
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    multiprocessing.parent_process().join()  # type: ignore[union-attr]
    os._exit(1)


def _describe() -> PipelineDescription:
    return _extractor().describe()


def _extract(batch: Batch) -> list[Outcome]:
    return _extractor()(batch)
