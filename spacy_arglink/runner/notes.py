"""What `arglink extract` says about input that it reads, but perhaps not as it was meant."""

from __future__ import annotations

import sys

from tqdm import tqdm


def note(message: str) -> None:
    tqdm.write(f"note: {message}", sys.stderr)
