"""Naming the file of a model that cannot be loaded."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import ArglinkError

_LFS_POINTER = b"version https://git-lfs"


def damaged(path: Path, cause: Exception | str) -> ArglinkError:
    if not path.is_file():
        return ArglinkError(f"{path}: this file is missing.")
    with path.open("rb") as file:
        start = file.read(len(_LFS_POINTER))
    if start == _LFS_POINTER:
        return ArglinkError(
            f"{path}: this is a Git LFS pointer, not the file itself. Run `git lfs pull`."
        )
    if not start:
        return ArglinkError(f"{path}: this file is empty. Copy or download it again.")
    return ArglinkError(f"{path}: this file is cut short or damaged ({brief(cause)}).")


def brief(cause: Exception | str) -> str:
    """One line of a library's message, which may quote the whole of a binary file."""
    words = " ".join(str(cause).split())
    text = "".join(c if c.isprintable() else "?" for c in words[:200]).rstrip(".")
    if isinstance(cause, KeyError):
        return f"it has no {text}"
    return text or type(cause).__name__


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Blame this file for whatever goes wrong. Parsers raise all kinds of errors on wrong bytes."""
    try:
        yield
    except ArglinkError as error:
        if str(path) in str(error):
            raise
        raise type(error)(f"{path}: {error}") from None
    except (MemoryError, PermissionError):
        raise
    except Exception as error:
        raise damaged(path, error) from error


def check_files(folder: Path, readers: Mapping[str, Callable[[Path], Any]]) -> None:
    """After a library has failed on a folder: raise for the first file that its reader fails on."""
    for pattern, read in readers.items():
        for path in sorted(filter(Path.is_file, folder.glob(pattern))):
            with reading(path):
                read(path)
