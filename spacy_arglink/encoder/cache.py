"""The frozen layers' output on disk, so that only the first epoch pays for it."""

from __future__ import annotations

import hashlib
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

    def get(self, ids: Indices) -> Tensor | None:
        try:
            return torch.from_numpy(numpy.load(self._path(ids))).float()
        except (FileNotFoundError, EOFError, ValueError):  # absent or damaged: compute it again
            return None

    def put(self, ids: Indices, states: Tensor) -> Tensor:
        """Store (pieces, width) states, and return them rounded as `get` will."""
        rounded = states.half()
        with replacing(self._path(ids)) as path, path.open("wb") as file:
            numpy.save(file, rounded.cpu().numpy())
        return rounded.float()

    def _path(self, ids: Indices) -> Path:
        return self.folder / f"{hashlib.sha256(ids.tobytes()).hexdigest()[:32]}.npy"
