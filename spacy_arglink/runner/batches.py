"""Grouping the input, without holding documents back while a pipe is silent."""

from __future__ import annotations

import multiprocessing
from collections.abc import Iterator
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from multiprocessing.pool import ThreadPool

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
    with ThreadPool(1) as pool:  # unlike concurrent.futures, it never waits for a blocked thread
        read = partial(pool.apply_async, copy_context().run, (next, items, None))
        arrival, ended = read(), False
        while not ended:
            batch: Batch = []
            with suppress(multiprocessing.TimeoutError):
                while len(batch) < BATCH_DOCS and (item := arrival.get(_PATIENCE_SECONDS)):
                    batch.append(item)
                    arrival = read()
                ended = len(batch) < BATCH_DOCS
            yield batch
