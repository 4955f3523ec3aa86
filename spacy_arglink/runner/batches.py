"""Grouping the input, without holding documents back while a pipe is silent."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from contextvars import copy_context
from queue import Empty, Queue
from threading import Thread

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
    Thread(target=copy_context().run, args=(_read, items, arrivals), daemon=True).start()
    arrival: Batch | Exception | None = None
    while arrival != []:
        batch: Batch = []
        with suppress(Empty):
            while len(batch) < BATCH_DOCS and (arrival := arrivals.get(timeout=_PATIENCE_SECONDS)):
                if isinstance(arrival, Exception):
                    raise arrival
                batch += arrival
        yield batch


def _read(items: Iterator[InputItem], arrivals: Queue[Batch | Exception]) -> None:
    """Pass on each item in a list of its own, and then an empty list or what went wrong."""
    try:
        for item in items:
            arrivals.put([item])
        arrivals.put([])
    except Exception as error:
        arrivals.put(error)
