"""Parsing JSON that other people wrote, with a place for each error."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from ..errors import ArglinkError
from .files import read_lines, read_text

MAX_NESTING = 64

_TOO_DEEP = f"the JSON is nested more than {MAX_NESTING} deep, which is the limit."
_SURROGATE = re.compile("[\ud800-\udfff]")
_SPACE = re.compile(r"\s*")

T = TypeVar("T")


def parse_line(line: str, place: str) -> Any:
    with _explained(place):
        return checked(json.loads(line), place)


def parse_file(text: str, source: str | Path, **options: Any) -> Any:
    """A text that is one value. `options` are those of `json.loads`."""
    with _explained(str(source), source):
        return checked(json.loads(text, **options), str(source))


def read_json_lines(path: Path) -> Iterator[tuple[str, Any]]:
    return ((place, parse_line(line, place)) for place, line in not_empty(read_lines(path), path))


def read_json_records(path: Path) -> Iterator[tuple[str, Any]]:
    records = not_empty(split_records(read_text(path), path), path)
    return ((place, checked(value, place)) for place, value in records)


def not_empty(records: Iterator[T], source: str | Path) -> Iterator[T]:
    if (first := next(records, None)) is None:
        raise ArglinkError(f"{source}: there are no records in this file.")
    return chain([first], records)


def split_records(text: str, source: str | Path) -> Iterator[tuple[str, Any]]:
    """The items of one list, or values that follow each other, however indented. Not `checked`."""
    text, decoder = re.sub(r"\r\n?", "\n", text).rstrip(), json.JSONDecoder()
    start = len(text) - len(text.lstrip())
    if in_list := text.startswith("[", start):
        start = _skip_space(text, start + 1)
    line, counted, number = 1, 0, 0
    while text[start : start + 2] != ("]" if in_list else ""):
        line, counted, number = line + text.count("\n", counted, start), start, number + 1
        place = f"{source}, line {line}" + (f", item {number}" if in_list else "")
        with _explained(place, source):
            value, end = decoder.raw_decode(text, start)
            yield place, value
            start = _skip_space(text, end)
            if in_list and text.startswith(",", start):
                start = _skip_space(text, start + 1)
            elif in_list and text[start : start + 2] != "]":
                raise json.JSONDecodeError("Expecting ',' or a ']' that ends the file", text, start)


def _skip_space(text: str, position: int) -> int:
    return _SPACE.match(text, position).end()  # type: ignore[union-attr]


@contextmanager
def _explained(place: str, source: str | Path | None = None) -> Iterator[None]:
    """Reword the parser's errors. With `source`, its line numbers are those of that file."""
    try:
        yield
    except json.JSONDecodeError as error:
        place = place if source is None else f"{source}, line {error.lineno}"
        raise ArglinkError(f"{place}: not JSON ({error.msg}, column {error.colno}).") from None
    except RecursionError:
        raise ArglinkError(f"{place}: {_TOO_DEEP}") from None
    except ArglinkError:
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
