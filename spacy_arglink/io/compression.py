"""The compressed forms of a file. In each, streams that follow each other are one file."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": partial(gzip.compress, mtime=0),  # without a date, equal results are equal files
    ".bz2": bz2.compress,
    ".xz": lzma.compress,
}
_OPENERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
#: What damaged data raises, besides an OSError.
DAMAGE = (EOFError, zlib.error, lzma.LZMAError)


def ending(path: Path) -> str:
    """The ending that names the format: `.csv` for `A.CSV.gz`."""
    return (Path(path.stem) if path.suffix.lower() in COMPRESSORS else path).suffix.lower()


def decompressed(file: io.BufferedReader) -> io.BufferedReader:
    """The first bytes decide, since a pipe has no ending."""
    start = file.peek(5)
    return next((opener(file) for mark, opener in _OPENERS.items() if start.startswith(mark)), file)
