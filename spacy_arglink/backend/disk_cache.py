"""Tensors that are slow to compute, kept in the user's cache folder. Any fault costs only time."""

from __future__ import annotations

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import torch
from platformdirs import user_cache_path
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from ..errors import ArglinkError
from ..io.files import replacing
from .environment import CACHE_VARIABLE
from .stored import checksum

#: Beyond this, the files that were used longest ago are deleted.
MAX_BYTES = 500_000_000
#: It also matches the scratch file of a writer that was killed.
_OWN_FILES = f"*arglink-{'[0-9a-f]' * 32}.safetensors*"
_FAULTS = (OSError, RuntimeError, SafetensorError, ArglinkError)


def read_cached(key: str) -> dict[str, Tensor] | None:
    """The tensors, mapped into memory. `key` must describe all that they were computed from."""
    with suppress(*_FAULTS), torch.device("cpu"):
        if (path := _path(key)) is None:
            return None
        with safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            if file.metadata() != _seal(tensors):
                return None
        with suppress(OSError):
            os.utime(path)
        return tensors
    return None


def write_cached(key: str, tensors: dict[str, Tensor]) -> None:
    with suppress(*_FAULTS):
        size = sum(tensor.nbytes for tensor in tensors.values())
        if (path := _path(key)) is None or size > MAX_BYTES:
            return
        _shrink(path.parent, MAX_BYTES - size)
        with replacing(path) as scratch:
            save_file(tensors, scratch, metadata=_seal(tensors))


def _path(key: str) -> Path | None:
    if (chosen := os.environ.get(CACHE_VARIABLE)) == "off":
        return None
    folder = Path(chosen).expanduser() if chosen else user_cache_path("spacy_arglink", False)
    if not chosen and not folder.is_absolute():  # a user without a home folder
        return None
    return folder / f"arglink-{hashlib.sha256(key.encode()).hexdigest()[:32]}.safetensors"


def _seal(tensors: dict[str, Tensor]) -> dict[str, str]:
    return {name: f"{t.dtype} {list(t.shape)} {checksum([t])}" for name, t in tensors.items()}


def _shrink(folder: Path, room: int) -> None:
    for path in sorted(folder.glob(_OWN_FILES), key=os.path.getmtime, reverse=True):
        if (room := room - path.stat().st_size) < 0:
            path.unlink(missing_ok=True)
