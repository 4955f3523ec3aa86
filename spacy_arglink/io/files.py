"""Reading text as people save it, and writing files that are whole or absent."""

from __future__ import annotations

import codecs
import io
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from ..errors import ArglinkError

MAX_FILE_BYTES = 500_000_000
_CHUNK_BYTES = 1 << 16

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
    marked = marked_encoding(data, source)
    try:
        text = data.decode(marked or "UTF-8")
    except UnicodeDecodeError as error:
        if marked or (legacy := as_windows_1252(data)) is None or Evidence().add(data).is_utf8:
            line = data.count(b"\n", 0, error.start) + 1
            raise bad_byte(f"{source}, line {line}", data[error.start], marked) from None
        text = legacy
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise nul_byte(f"{source}, line {line}")
    return text.removeprefix("\ufeff")


def marked_encoding(start: bytes, source: str) -> str | None:
    """The encoding that a file's first bytes announce."""
    if start.startswith(_BINARY_STARTS):
        raise ArglinkError(f"{source}: this is a binary file, not text.")
    return next((name for mark, name in _MARKS if start.startswith(mark)), None)


def as_windows_1252(data: bytes) -> str | None:
    text = data.decode("cp1252", "replace")
    return None if "\ufffd" in text or _CONTROL.search(data) else text


@dataclass
class Evidence:
    """What speaks for and against UTF-8 in the bytes seen so far."""

    valid: int = 0
    invalid: int = 0
    typical: bool = False

    def add(self, data: bytes) -> Evidence:
        if not data.isascii():
            text = data.decode("UTF-8", "replace")
            self.invalid += text.count("\ufffd") - data.count("\ufffd".encode())
            self.valid += len(re.findall("[^\0-\x7f\ufffd]", text))
            self.typical = self.typical or re.search("[à-ÿ\u2000-\u20ff]", text) is not None
        return self

    @property
    def is_utf8(self) -> bool:
        """Whether the valid UTF-8 is more than chance, as the Ã” at the end of “AMANHÃ” is."""
        return self.valid >= self.invalid or self.typical


def bad_byte(place: str, byte: int, marked: str | None) -> ArglinkError:
    return ArglinkError(
        f"{place}: byte {byte:#04x} is not valid {marked or 'UTF-8'}, and the file is not "
        "Windows-1252 either: it is binary, or damaged, or mixes encodings. If this is text, "
        "save it as UTF-8."
    )


def nul_byte(place: str) -> ArglinkError:
    return ArglinkError(
        f"{place}: a NUL byte, so this is binary data or UTF-16 without a byte order mark. "
        "If this is text, save it as UTF-8."
    )


def too_large(place: str, limit: int) -> ArglinkError:
    return ArglinkError(
        f"{place}: it is over the limit of {limit:,} bytes. Split it into several files."
    )


def input_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def is_pipe(path: Path) -> bool:
    """Whether it can be read or written only once, from start to end."""
    return str(path) == "-" or (path.exists() and not path.is_file() and not path.is_dir())


def read_chunks(path: Path) -> Iterator[bytes]:
    """A file's content, or standard input for `-`, as it arrives."""
    try:
        with _unbuffered(path) as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk
    except OSError as error:
        raise ArglinkError(f"{input_name(path)}: {error.strerror}.") from None


def _unbuffered(path: Path) -> AbstractContextManager[BinaryIO]:
    # A buffer would wait to be full, and Python aborts at exit if a thread waits in stdin's.
    if str(path) == "-":
        return nullcontext(getattr(sys.stdin.buffer, "raw", sys.stdin.buffer))
    return path.open("rb", buffering=0)


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """A file's content, or standard input for `-`."""
    limit, data = limit or MAX_FILE_BYTES, io.BytesIO()
    if str(path) != "-" and os.path.isfile(path) and path.stat().st_size > limit:
        raise too_large(str(path), limit)
    for chunk in read_chunks(path):
        data.write(chunk)
        if data.tell() > limit:  # a pipe has no size
            raise too_large(input_name(path), limit)
    return data.getvalue()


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
    scratch = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_native_id()}.part")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
