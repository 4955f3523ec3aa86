"""Several processes, each with a pipeline of its own, whose results come back in order.

Each has its own connection, which ends when either side dies. The pools of the standard library
share one queue, and can wait forever on a worker that was killed while it wrote.
"""

from __future__ import annotations

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

from ..errors import ArglinkError
from .batches import Batch
from .extractor import Extractor, Outcome

#: For each worker, how many batches may be under way or waiting for an earlier one.
_BACKLOG = 4


@contextmanager
def start_workers(make: Callable[[], Extractor], count: int) -> Iterator[Extractor | Workers]:
    """One worker is this process. For more, `make` must survive pickling."""
    if count == 1:
        yield make()
        return
    with closing(Workers()) as workers:
        workers.start(make, count)
        yield workers


def thread_share(threads: int, number: int, count: int) -> int:
    return max(1, threads // count + (number < threads % count))


@dataclass
class _Task:
    batch: Batch
    outcomes: list[Outcome] | None = None


class _Worker:
    def __init__(self, make: Callable[[], Extractor], number: int, count: int) -> None:
        # Not forked: torch's thread pool would not survive that.
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, make, number, count))
        self.process.start()
        theirs.close()
        self.task: _Task | None = None

    def send(self, task: _Task) -> None:
        try:
            self.connection.send(task.batch)
        except OSError:
            raise self._death() from None
        self.task = task

    def receive(self) -> Any:
        try:
            message = self.connection.recv()
        except (EOFError, OSError):
            raise self._death() from None
        if isinstance(message, Exception):
            raise message
        return message

    def _death(self) -> ArglinkError:
        self.process.join(5)
        code = self.process.exitcode or 0
        cause = f"was killed by signal {-code}" if code < 0 else f"ended with status {code}"
        batch = self.task.batch if self.task else []
        places = [item.place for item in batch if not isinstance(item, ArglinkError)]
        where = f" on the documents from {places[0]} to {places[-1]}" if places else ""
        advice = " If memory ran out, use fewer --workers." if code == -9 else ""
        return ArglinkError(f"Worker process {self.process.pid} {cause}{where}.{advice}")


class Workers:
    max_length: int

    def __init__(self) -> None:
        self._workers: list[_Worker] = []

    def start(self, make: Callable[[], Extractor], count: int) -> None:
        for number in range(count):
            self._workers.append(_Worker(make, number, count))
        for worker in self._workers:
            self.max_length = worker.receive()

    def run(self, batches: Iterable[Batch]) -> Iterator[tuple[Batch, list[Outcome]]]:
        tasks: deque[_Task] = deque()
        for batch in batches:
            yield from self._collect(tasks, timeout=0)
            if not batch:
                continue
            while len(tasks) >= _BACKLOG * len(self._workers) or not self._idle():
                yield from self._collect(tasks)
            tasks.append(_Task(batch))
            self._idle()[0].send(tasks[-1])
        while tasks:
            yield from self._collect(tasks)

    def close(self) -> None:
        for worker in self._workers:
            worker.process.kill()
            worker.process.join()
            worker.connection.close()

    def _idle(self) -> list[_Worker]:
        return [worker for worker in self._workers if worker.task is None]

    def _collect(
        self, tasks: deque[_Task], timeout: float | None = None
    ) -> Iterator[tuple[Batch, list[Outcome]]]:
        """Take what the workers have ready, and give out the tasks whose turn it is."""
        ready = wait([worker.connection for worker in self._workers], timeout)
        for worker in self._workers:
            if worker.connection in ready:
                outcomes = worker.receive()  # from an idle worker, only its death can come
                assert worker.task is not None
                worker.task.outcomes, worker.task = outcomes, None
        while tasks and (outcomes := tasks[0].outcomes) is not None:
            yield tasks.popleft().batch, outcomes


def _serve(connection: Connection, make: Callable[[], Extractor], number: int, count: int) -> None:
    import torch

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    torch.set_num_threads(thread_share(torch.get_num_threads(), number, count))
    with suppress(EOFError, ConnectionError):  # the parent is gone
        try:
            extractor = make()
        except (ArglinkError, OSError) as error:
            connection.send(ArglinkError(str(error)))
            return
        connection.send(extractor.max_length)
        while True:
            connection.send(extractor(connection.recv()))
