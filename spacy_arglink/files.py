"""Reading text as people save it, and writing files that are whole or absent."""

from __future__ import annotations

import codecs
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import ArglinkError

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def decode(data: bytes, source: str) -> str:
    """Decode by the byte order mark, or else as UTF-8. Line ends stay as they are."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ArglinkError(
            f"{source}, line {line}: byte {data[error.start]:#04x} is not valid "
            f"{encoding.removesuffix('-sig').upper()}. If this is text, save it as UTF-8."
        ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ArglinkError(
            f"{source}, line {line}: a NUL byte, so this is binary data or UTF-16 without a "
            "byte order mark. If this is text, save it as UTF-8."
        )
    return text


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise ArglinkError(f"{path}: {error.strerror}.") from None


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after its place for error messages."""
    return split_lines(read_text(path), path)


def split_lines(text: str, path: Path) -> Iterator[tuple[str, str]]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield f"{path}, line {number}", line


def read_json_lines(path: Path) -> Iterator[tuple[str, Any]]:
    if not (lines := list(read_lines(path))):
        raise ArglinkError(f"{path}: there are no records in this file.")
    for place, line in lines:
        try:
            yield place, json.loads(line)
        except json.JSONDecodeError as error:
            raise ArglinkError(f"{place}: not JSON ({error.msg}, column {error.colno}).") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` only if the block succeeds."""
    if path.is_dir():
        raise ArglinkError(f"{path}: this is a folder. Name a file to write.")
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
