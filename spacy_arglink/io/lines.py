"""Reading a file or a pipe line by line, by the encoding rules of `files.decode`."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain, islice, tee
from pathlib import Path

from ..errors import ArglinkError
from . import files

#: How much of a pipe may be looked at before its records are read.
PREVIEW_LINES = 1000
_LONGEST_MARK = 5

# Like "surrogateescape", which refuses the bytes below 128 that damaged UTF-16 has.
_ESCAPE = "spacy_arglink.escape"
_ESCAPED = re.compile("[\udc00-\udcff]")


def _escape(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return chr(0xDC00 + error.object[error.start]), error.end


codecs.register_error(_ESCAPE, _escape)


class BadLine(str):
    """What can be made out of a line that cannot be decoded."""

    error: ArglinkError


class Lines:
    """An input's lines, with their ends. Iterate once; `preview` as often as needed before."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = files.input_name(path)
        self._evidence = files.Evidence()
        self._piped = files.is_pipe(path)
        if self._piped:
            self._unread = self._decode()
            return
        marked, lines = self._split()
        for line in () if marked else lines:
            self._evidence.add(line.encode("latin-1"))

    def __iter__(self) -> Iterator[str]:
        if not self._piped:
            return self._decode()
        lines, self._unread = self._unread, iter(())
        return lines

    def preview(self) -> Iterator[str]:
        """All of a file, or the start of a pipe."""
        if not self._piped:
            return self._decode()
        self._unread, copy = tee(self._unread)
        return islice(copy, PREVIEW_LINES)

    def whole(self) -> str:
        text = io.StringIO(newline="")
        for line in self:
            if isinstance(line, BadLine):
                raise line.error
            text.write(line)
            if text.tell() > files.MAX_FILE_BYTES:
                raise files.too_large(self.name, files.MAX_FILE_BYTES)
        return text.getvalue()

    def _decode(self) -> Iterator[str]:
        marked, lines = self._split()
        for number, line in enumerate(lines, 1):
            if not marked and not line.isascii():
                line = self._unmarked(line.encode("latin-1"))
            if number == 1:
                line = line.removeprefix("\ufeff")
            if (escaped := _ESCAPED.search(line)) or "\0" in line:
                place = f"{self.name}, line {number}"
                line = BadLine(_ESCAPED.sub("\ufffd", line))
                line.error = (
                    files.bad_byte(place, ord(escaped[0]) & 0xFF, marked)
                    if escaped
                    else files.nul_byte(place)
                )
            yield line

    def _unmarked(self, data: bytes) -> str:
        if self._piped:  # only the lines so far can speak
            self._evidence.add(data)
        legacy = None if self._evidence.is_utf8 else files.as_windows_1252(data)
        return legacy or data.decode("UTF-8", _ESCAPE)

    def _split(self) -> tuple[str | None, Iterator[str]]:
        """The marked encoding and the lines. Without a mark, a character stands for a byte."""
        chunks, start = files.read_chunks(self.path), b""
        while len(start) < _LONGEST_MARK and (chunk := next(chunks, b"")):
            start += chunk
        marked = files.marked_encoding(start, self.name)
        if not marked and b"\0" in start[:2]:  # UTF-16 would fail line after line
            raise files.nul_byte(f"{self.name}, line 1")
        texts = codecs.iterdecode(chain([start], chunks), marked or "latin-1", _ESCAPE)
        return marked, self._cut(texts)

    def _cut(self, texts: Iterator[str]) -> Iterator[str]:
        # It holds back a "\r" until it is known whether "\n" follows.
        newlines = io.IncrementalNewlineDecoder(None, translate=False)
        parts: list[str] = []
        size, number = 0, 1
        for text in chain(texts, [""]):
            for part in io.StringIO(newlines.decode(text, final=not text), newline=""):
                parts.append(part)
                if (size := size + len(part)) > files.MAX_FILE_BYTES:
                    raise files.too_large(f"{self.name}, line {number}", files.MAX_FILE_BYTES)
                if part.endswith(("\r", "\n")):
                    yield "".join(parts)
                    parts, size, number = [], 0, number + 1
        if parts:
            yield "".join(parts)
