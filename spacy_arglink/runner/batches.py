"""Grouping the input, without holding documents back while a pipe is silent."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from queue import Empty, Queue

from spacy.util import minibatch

from .inputs import InputItem

BATCH_DOCS = 16
_PATIENCE_SECONDS = 0.2

Batch = list[InputItem]


def batches(items: Iterator[InputItem], may_pause: bool) -> Iterator[Batch]:
    """A pause in the input ends a batch early, and empty batches follow while it lasts."""
    if not may_pause:
        yield from minibatch(items, BATCH_DOCS)
        return
    arrivals: Queue[Batch | Exception] = Queue(BATCH_DOCS)
    threading.Thread(target=_read, args=(items, arrivals), daemon=True).start()
    batch: Batch = []
    while True:
        try:
            arrival = arrivals.get(timeout=_PATIENCE_SECONDS)
        except Empty:
            yield batch
            batch = []
            continue
        if isinstance(arrival, Exception):
            raise arrival
        batch += arrival
        if not arrival or len(batch) == BATCH_DOCS:
            yield batch
            batch = []
        if not arrival:
            return


def _read(items: Iterator[InputItem], arrivals: Queue[Batch | Exception]) -> None:
    """Pass on each item in a list of its own, and then an empty list or what went wrong."""
    try:
        for item in items:
            arrivals.put([item])
        arrivals.put([])
    except Exception as error:
        arrivals.put(error)
