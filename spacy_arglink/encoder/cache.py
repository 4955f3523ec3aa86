"""The frozen layers' output on disk, so that only the first epoch pays for it."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy
import torch
from torch import Tensor

from ..io.files import replacing
from ..text.words import Indices


class FrozenCache:
    """One half-precision file a window, named after the window and the weights that read it."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self.folder = folder / fingerprint
        self.folder.mkdir(parents=True, exist_ok=True)

    def states(
        self,
        windows: Sequence[Indices],
        compute: Callable[[Sequence[Indices]], Sequence[Tensor]],
        device: torch.device,
    ) -> list[Tensor]:
        """(pieces, width) states for each window. `compute` gets the windows not stored yet."""
        stored = [self._read(ids) for ids in windows]
        missing = [ids for ids, states in zip(windows, stored, strict=True) if states is None]
        fresh = map(self._write, missing, compute(missing) if missing else ())
        return [(next(fresh) if states is None else states).to(device).float() for states in stored]

    def _read(self, ids: Indices) -> Tensor | None:
        try:
            return torch.from_numpy(numpy.load(self._path(ids)))
        except (FileNotFoundError, EOFError, ValueError):  # absent or damaged: compute it again
            return None

    def _write(self, ids: Indices, states: Tensor) -> Tensor:
        """Return the states as rounded, so that the first epoch equals the later ones."""
        rounded = states.half()
        with replacing(self._path(ids)) as path, path.open("wb") as file:
            numpy.save(file, rounded.cpu().numpy())
        return rounded

    def _path(self, ids: Indices) -> Path:
        return self.folder / f"{hashlib.sha256(ids.tobytes()).hexdigest()[:32]}.npy"
