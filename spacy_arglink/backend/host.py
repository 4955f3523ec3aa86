"""PyTorch's state belongs to the host program. It must not reach our results, nor we change it."""

from __future__ import annotations

import ctypes
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

#: Held while weights load at first use, so that no other thread finds them half filled.
LOADING = threading.RLock()

_OMP_PAUSE_SOFT = 1
#: In a forked process, the number of torch's threads that it began with.
_inherited_threads: int | None = None


@contextmanager
def building() -> Iterator[None]:
    """New modules get float32 weights on the CPU, whatever the host's defaults are."""
    with LOADING, torch.device("cpu"):
        usual = torch.get_default_dtype()
        torch.set_default_dtype(torch.float32)
        try:
            yield
        finally:
            torch.set_default_dtype(usual)


@contextmanager
def loading() -> Iterator[None]:
    """`building`, for modules whose random first weights are replaced by stored ones."""
    with building(), torch.random.fork_rng(devices=[]):
        yield


@contextmanager
def one_thread_if_forked() -> Iterator[None]:
    """Forked workers share the processor, unless the host has chosen their number of threads."""
    threads = torch.get_num_threads()
    if threads == 1 or threads != _inherited_threads:
        yield
        return
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _before_fork() -> None:
    """End OpenMP's idle threads, for which a child would wait forever. They restart on demand."""
    LOADING.acquire()
    if _pause_openmp:
        _pause_openmp(_OMP_PAUSE_SOFT)


def _in_child() -> None:
    global _inherited_threads
    LOADING.release()
    if not _pause_openmp:
        torch.set_num_threads(1)
    _inherited_threads = torch.get_num_threads()


if hasattr(os, "register_at_fork"):
    # From OpenMP 5 on. It is looked up among the libraries that torch is linked with.
    _pause_openmp = getattr(ctypes.CDLL(torch._C.__file__), "omp_pause_resource_all", None)
    os.register_at_fork(
        before=_before_fork, after_in_parent=LOADING.release, after_in_child=_in_child
    )
