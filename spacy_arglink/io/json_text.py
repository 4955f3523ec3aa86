"""Parsing JSON that other people wrote, with a place for each error."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import ArglinkError
from .files import read_lines, read_text

MAX_NESTING = 64

_TOO_DEEP = f"the JSON is nested more than {MAX_NESTING} deep, which is the limit."
_SURROGATE = re.compile("[\ud800-\udfff]")
_SPACE = re.compile(r"\s*")
_LINE_END = re.compile(r"\r\n?|\n")


def parse_line(line: str, place: str) -> Any:
    try:
        with _within_limits(place):
            return checked(json.loads(line), place)
    except json.JSONDecodeError as error:
        raise ArglinkError(f"{place}: not JSON ({error.msg}, column {error.colno}).") from None


def parse_file(text: str, source: str | Path, **options: Any) -> Any:
    """A text that is one value. `options` are those of `json.loads`."""
    try:
        with _within_limits(str(source)):
            return checked(json.loads(text, **options), str(source))
    except json.JSONDecodeError as error:
        raise _located(error, source) from None


def read_json_lines(path: Path) -> Iterator[tuple[str, Any]]:
    if not (lines := list(read_lines(path))):
        raise ArglinkError(f"{path}: there are no records in this file.")
    for place, line in lines:
        yield place, parse_line(line, place)


def read_json_records(path: Path) -> Iterator[tuple[str, Any]]:
    if not (records := list(split_records(read_text(path), path))):
        raise ArglinkError(f"{path}: there are no records in this file.")
    return ((place, checked(value, place)) for place, value in records)


def split_records(text: str, source: str | Path) -> Iterator[tuple[str, Any]]:
    """The items of one list, or values that follow each other, however indented. Not `checked`."""
    text, decoder = _LINE_END.sub("\n", text), json.JSONDecoder()

    def skip(position: int) -> int:
        return _SPACE.match(text, position).end()  # type: ignore[union-attr]

    def expect(what: str, position: int) -> ArglinkError:
        return _located(json.JSONDecodeError(f"Expecting {what}", text, position), source)

    start = skip(0)
    if in_list := text.startswith("[", start):
        start = skip(start + 1)
    line, counted, number = 1, 0, 0
    while start < len(text) and not (in_list and text[start] == "]"):
        line, counted, number = line + text.count("\n", counted, start), start, number + 1
        place = f"{source}, line {line}" + (f", item {number}" if in_list else "")
        try:
            with _within_limits(place):
                value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise _located(error, source) from None
        yield place, value
        start = skip(end)
        if in_list and not text.startswith("]", start):
            if not text.startswith(",", start):
                raise expect("',' or ']'", start)
            start = skip(start + 1)
    if in_list and text[start:].rstrip() != "]":
        raise expect("the list to end with the file", start)


def _located(error: json.JSONDecodeError, source: str | Path) -> ArglinkError:
    return ArglinkError(
        f"{source}, line {error.lineno}: not JSON ({error.msg}, column {error.colno})."
    )


@contextmanager
def _within_limits(place: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise ArglinkError(f"{place}: {_TOO_DEEP}") from None
    except (json.JSONDecodeError, ArglinkError):
        raise
    except ValueError:
        raise ArglinkError(f"{place}: a number has too many digits.") from None


def checked(value: Any, place: str) -> Any:
    """The value, if it is not too deep and all its strings can be encoded."""
    level = [value]
    for _ in range(MAX_NESTING + 1):
        inner: list[Any] = []
        for item in level:
            if isinstance(item, dict):
                inner += [*item, *item.values()]
            elif isinstance(item, list):
                inner += item
            elif isinstance(item, str) and not item.isascii() and _SURROGATE.search(item):
                raise ArglinkError(f"{place}: {item[:60]!r} holds half of a surrogate pair.")
        if not (level := inner):
            return value
    raise ArglinkError(f"{place}: {_TOO_DEEP}")
