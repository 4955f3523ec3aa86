"""Reading text as people save it, and writing files that are whole or absent."""

from __future__ import annotations

import codecs
import io
import os
import shutil
import stat
import sys
import tempfile
import threading
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import tee
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import ArglinkError
from .compression import DAMAGE, decompressed

MAX_FILE_BYTES = 500_000_000

_MAX_LINKS = 40
_ENCODINGS = ["utf-8", "windows-1252"]
_BINARY_STARTS = (b"%PDF-", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"(\xb5/\xfd")
_given_encoding: ContextVar[str | None] = ContextVar("encoding", default=None)

# Undecodable bytes become NUL, so that `check_text` can refuse just the record that has them.
_AS_NUL = "spacy_arglink.nul"
codecs.register_error(_AS_NUL, lambda error: ("\0", error.end))


@contextmanager
def reading_as(encoding: str | None) -> Iterator[None]:
    """Within this block, text without a byte order mark is read in this encoding."""
    try:
        io.TextIOWrapper(io.BytesIO(b"text"), encoding or "utf-8", _AS_NUL).read()
    except LookupError:
        raise ArglinkError(f"--encoding: {encoding!r} is not the name of an encoding.") from None
    except UnicodeError:  # as for "utf-16", which would need a byte order mark
        raise ArglinkError(f"--encoding: add the byte order, as in {encoding}-le.") from None
    token = _given_encoding.set(encoding)
    try:
        yield
    finally:
        _given_encoding.reset(token)


def decode_lines(file: io.BufferedReader, source: str) -> Iterator[str]:
    """The lines as they arrive, with their ends. The caller must `check_text` them."""
    from bs4.dammit import EncodingDetector  # slow to import, and every pipeline imports this file

    if (start := file.peek(4)).startswith(_BINARY_STARTS):
        raise ArglinkError(f"{source}: this is a binary file, not text.")
    known = EncodingDetector.strip_byte_order_mark(start.ljust(4))[1] or _given_encoding.get()
    text = io.TextIOWrapper(file, known or "latin-1", _AS_NUL, newline="")
    for number, line in enumerate(iter(lambda: text.readline(MAX_FILE_BYTES + 1), ""), 1):
        if len(line) > MAX_FILE_BYTES:
            raise too_large(f"{source}, line {number} and what follows", MAX_FILE_BYTES)
        if not known and not line.isascii():
            line = _decode_line(line.encode("latin-1"), source)
        yield line if number > 1 else check_text(line.removeprefix("\ufeff"), f"{source}, line 1")


def _decode_line(line: bytes, source: str) -> str:
    from bs4.dammit import UnicodeDammit

    encoding = UnicodeDammit(line, user_encodings=_ENCODINGS).original_encoding
    if encoding != "windows-1252":
        return line.decode("utf-8", _AS_NUL)
    warnings.warn(
        f"{source}: what is not UTF-8 was read as Windows-1252. --encoding names another.",
        UnicodeWarning,
        stacklevel=1,
    )
    return line.decode(encoding)


def check_text(text: str, place: str) -> str:
    if "\0" in text:
        raise ArglinkError(
            f"{place}: a NUL or undecodable byte, so this is binary, damaged or in another "
            "encoding. If it is text, save it as UTF-8 or name its encoding with --encoding."
        )
    return text


def join_lines(lines: Iterable[str], source: str) -> str:
    text = io.StringIO(newline="")
    for number, line in enumerate(lines, 1):
        text.write(check_text(line, f"{source}, line {number}"))
        if text.tell() > MAX_FILE_BYTES:
            raise too_large(source, MAX_FILE_BYTES)
    return text.getvalue()


def decode(data: bytes, source: str) -> str:
    """The whole text, with its own line ends."""
    return join_lines(decode_lines(io.BufferedReader(io.BytesIO(data)), source), source)


class TooLarge(ArglinkError):
    pass


def too_large(place: str, limit: int) -> TooLarge:
    return TooLarge(
        f"{place}: it is over the limit of {limit:,} bytes. Split it into several files."
    )


def input_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def is_pipe(path: Path) -> bool:
    """Whether the path can be read or written only once, from start to end."""
    special = path.exists() and not path.is_file() and not path.is_dir()
    return str(path) == "-" or special or descriptor(path) is not None


def descriptor(path: Path) -> int | None:
    """The open file that a name such as `/dev/stdout` stands for. The shell may have opened it."""
    for _ in range(_MAX_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def open_stream(path: Path) -> BinaryIO:
    """Open a pipe or device for writing. Opening `/dev/stdout` by name would empty its file."""
    try:
        return (
            path.open("wb") if (number := descriptor(path)) is None else open(os.dup(number), "wb")
        )
    except OSError as error:
        raise ArglinkError(f"{path}: cannot write there: {error.strerror}.") from None


def create_private(new: Path, old: Path) -> None:
    """Make an empty file that will replace `old`, and that others cannot read until then."""
    new.touch(0o600 if old.exists() else 0o666)


def move_over(new: Path, old: Path) -> None:
    """Replace `old`, keeping who may read and write it."""
    if old.exists():
        if os.name == "posix":
            with suppress(PermissionError):  # only the superuser can give a file away
                os.chown(new, -1, old.stat().st_gid)
                os.chown(new, old.stat().st_uid, -1)
        shutil.copymode(old, new)
    new.replace(old)


@contextmanager
def open_input(path: Path) -> Iterator[io.BufferedReader]:
    """A file, or standard input for `-`, decompressed if need be."""
    try:
        # Not stdin's own buffer: Python aborts at exit if a thread is still waiting in that.
        stdin: Any = str(path) == "-" and getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        with io.BufferedReader(stdin) if stdin else path.open("rb") as file:
            yield decompressed(file)
    except (OSError, *DAMAGE) as error:
        cause = getattr(error, "strerror", None) or f"it is cut short or damaged ({error})"
        raise ArglinkError(f"{input_name(path)}: {cause}.") from None


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """A file's content, or standard input for `-`."""
    limit, data = limit or MAX_FILE_BYTES, io.BytesIO()
    with open_input(path) as file:
        check_size(path, limit)
        while data.tell() <= limit:
            if not data.write(file.read1()):
                return data.getvalue()
    raise too_large(input_name(path), limit)


def check_size(path: Path, limit: int) -> None:
    """Refuse a file before it is read, where its size is known."""
    if not is_pipe(path) and path.stat().st_size > limit:
        raise too_large(str(path), limit)


def read_text(path: Path, limit: int | None = None) -> str:
    return decode(read_bytes(path, limit), input_name(path))


def stream_lines(path: Path) -> Iterator[str]:
    """As `decode_lines`, for a file or pipe of any size."""
    with open_input(path) as file:
        yield from decode_lines(file, input_name(path))


def as_lines(text: str | Iterable[str]) -> Iterable[str]:
    return io.StringIO(text, newline="") if isinstance(text, str) else text


def first_line(text: str | Iterable[str]) -> tuple[str, Iterator[str]]:
    """The first line that is not blank, stripped, and all the lines again."""
    lines, ahead = tee(as_lines(text))
    return next(filter(None, map(str.strip, ahead)), ""), lines


def visible_files(folder: Path) -> list[Path]:
    """As `walk`, but what cannot be read is an error."""
    found, faults = walk(folder)
    if faults:
        raise faults[0]
    return found


def walk(folder: Path) -> tuple[list[Path], list[ArglinkError]]:
    """A folder's files at any depth and behind links, apart from hidden ones; and its faults."""
    found, faults, ahead = [], {}, deque([folder])
    seen: set[Path] = set()
    while ahead:
        path = ahead.popleft()
        try:
            if stat.S_ISREG(mode := path.stat().st_mode):
                found.append(path)
            elif not stat.S_ISDIR(mode):
                faults[path] = "this is a pipe or a device, not a file"
            elif (real := path.resolve()) in seen:
                continue
            elif seen and path.parent.resolve().is_relative_to(real):
                faults[path] = "this link leads to a folder above it"
            else:
                seen.add(real)
                for child in sorted(path.iterdir()):
                    if not child.name.startswith("."):
                        # Links come last, so that a file inside the folder keeps its own path.
                        ahead.insert(len(ahead) if os.path.islink(child) else 0, child)
        except OSError as error:
            faults[path] = str(error.strerror)
    return sorted(found), [ArglinkError(f"{path}: {faults[path]}.") for path in sorted(faults)]


def read_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after its place for error messages."""
    return split_lines(read_text(path), path)


def split_lines(text: str | Iterable[str], path: str | Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(as_lines(text), 1):
        if line.strip():
            yield f"{path}, line {number}", line.rstrip("\r\n")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` only if the block succeeds."""
    if path.is_dir():
        raise ArglinkError(f"{path}: this is a folder. Name a file to write.")
    if str(path) != "-" and is_pipe(path):  # it is written to, and must not be replaced
        with tempfile.TemporaryDirectory() as folder:
            yield (scratch := Path(folder, "output"))
            with scratch.open("rb") as file, open_stream(path) as stream:
                shutil.copyfileobj(file, stream)
        return
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.{threading.get_native_id()}.part")
    try:
        create_private(scratch, path)
        yield scratch
        move_over(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)
