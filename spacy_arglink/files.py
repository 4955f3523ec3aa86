"""Reading text as people save it, and writing files that are whole or absent."""

from __future__ import annotations

import codecs
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from .errors import ArglinkError

MAX_FILE_BYTES = 500_000_000

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
    (codecs.BOM_UTF8, "UTF-8"),
)
_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f]")


def decode(data: bytes, source: str) -> str:
    """Decode by the byte order mark, or as UTF-8, or else as Windows-1252. Line ends stay.

    The order is fixed because statistical detectors misread short valid UTF-8, such as "€5".
    """
    marked = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if data.startswith(_BINARY_STARTS):
        raise ArglinkError(f"{source}: this is a binary file, not text.")
    try:
        text = data.decode(marked or "UTF-8")
    except UnicodeDecodeError as error:
        text = data.decode("cp1252", "replace")
        if marked or "\ufffd" in text or _CONTROL.search(data) or _has_utf8(data):
            line = data.count(b"\n", 0, error.start) + 1
            raise ArglinkError(
                f"{source}, line {line}: byte {data[error.start]:#04x} is not valid "
                f"{marked or 'UTF-8'}, and the file is not Windows-1252 either: it is binary, or "
                "damaged, or mixes encodings. If this is text, save it as UTF-8."
            ) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ArglinkError(
            f"{source}, line {line}: a NUL byte, so this is binary data or UTF-16 without a "
            "byte order mark. If this is text, save it as UTF-8."
        )
    return text.removeprefix("\ufeff")


def _has_utf8(data: bytes) -> bool:
    """Whether its valid UTF-8 is more than chance, as the Ã” at the end of “AMANHÃ” is."""
    text = data.decode("UTF-8", "replace")
    invalid, valid = text.count("\ufffd"), len(re.findall("[^\0-\x7f\ufffd]", text))
    return valid >= invalid or re.search("[à-ÿ\u2000-\u20ff]", text) is not None


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """A file's content, or standard input for `-`."""
    limit, piped = limit or MAX_FILE_BYTES, str(path) == "-"
    name = "standard input" if piped else path
    try:
        if not piped and path.is_file():
            data = None if path.stat().st_size > limit else path.read_bytes()
        else:  # a pipe has no size
            with nullcontext(sys.stdin.buffer) if piped else path.open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise ArglinkError(f"{name}: {error.strerror}.") from None
    if data is None or len(data) > limit:
        raise ArglinkError(
            f"{name}: it is over the limit of {limit:,} bytes. Split it into several files."
        )
    return data


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def visible_files(folder: Path) -> list[Path]:
    """A folder's files at any depth, apart from hidden ones."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if not file.is_dir() and not any(p.startswith(".") for p in file.relative_to(folder).parts)
    ]


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after its place for error messages."""
    return split_lines(read_text(path), path)


def split_lines(text: str, path: str | Path) -> Iterator[tuple[str, str]]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        if line.strip():
            yield f"{path}, line {number}", line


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
