"""CSV and TSV as spreadsheets save them: any separator, blank rows, a title above the header."""

from __future__ import annotations

import csv
import io
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from typing import TypeVar

from ..errors import ArglinkError
from .files import MAX_FILE_BYTES
from .lines import BadLine, Lines

SEPARATORS = ",;\t|"
#: The header is one of this many first rows.
HEADER_ROWS = 20
_WRAPPED_LINES = 100
#: A quotation mark that is still open after this many characters is not paired.
_QUOTED_CHARACTERS = 20_000_000

Names = Sequence[str]  # what one column may be called
T = TypeVar("T")


def plain_name(name: str) -> str:
    """A header without its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()


@dataclass(frozen=True)
class TableRow:
    place: str
    cells: list[str]
    fault: str | None = None
    undecodable: ArglinkError | None = None


@dataclass(frozen=True)
class DelimitedTable:
    header: TableRow
    rows: list[TableRow]

    def column(self, names: Names) -> int | None:
        """The column that has the first of these names to occur."""
        header = [plain_name(cell) for cell in self.header.cells]
        for name in names:
            if header.count(plain_name(name)) > 1:
                raise ArglinkError(f"{self.header.place}: two columns are called {name!r}.")
            if plain_name(name) in header:
                return header.index(plain_name(name))
        return None

    def cells(self, row: TableRow, needed: Sequence[int]) -> list[str]:
        """One cell for each column. A row may leave out empty cells after the needed ones."""
        if row.undecodable:
            raise row.undecodable
        width = len(self.header.cells)
        if row.fault or _is_overlong(row, width) or len(row.cells) <= max(needed):
            cause = row.fault or f"{len(row.cells)} cell(s), but the header has {width}"
            raise ArglinkError(
                f"{row.place}: {cause}. A cell that holds the separator or a line break needs "
                "double quotes around it, and those inside it doubled."
            )
        return [*row.cells, *[""] * width][:width]

    @cached_property
    def names(self) -> list[str]:
        """The header, with a column's number where its name is missing or repeated."""
        names = [cell.strip() for cell in self.header.cells]
        counts = Counter(names)
        return [
            name if name and counts[name] == 1 else f"{name or 'column'} {number}"
            for number, name in enumerate(names, 1)
        ]


@dataclass(frozen=True)
class _Layout:
    """One way to read a file as a table."""

    separator: str
    quoted: bool
    header: TableRow
    rows_above: int

    def rows(self, lines: Iterable[str], source: str) -> Iterator[TableRow]:
        rows = _rows(lines, source, self.separator, self.quoted)
        return _mark_wraps(islice(rows, self.rows_above + 1, None), len(self.header.cells))


def find_table(text: str, source: str, columns: Sequence[Names]) -> DelimitedTable | None:
    """The table whose header names all these columns."""
    lines = io.StringIO(text, newline="").readlines()
    if (layout := _find_layout(partial(iter, lines), source, columns)) is None:
        return None
    return DelimitedTable(layout.header, list(layout.rows(lines, source)))


def read_table(text: str, source: str, columns: Sequence[Names], advice: str) -> DelimitedTable:
    if (table := find_table(text, source, columns)) is None:
        raise _no_header(text, source, columns, advice)
    if not table.rows:
        raise _no_rows(source)
    return table


def stream_table(
    lines: Lines, columns: Sequence[Names], advice: str
) -> tuple[DelimitedTable, Iterator[TableRow]]:
    """As `read_table`, but the rows come apart from the table, and are read on demand."""
    if (layout := _find_layout(lines.preview, lines.name, columns)) is None:
        first = list(islice(filter(str.strip, lines.preview()), HEADER_ROWS))
        errors = (line.error for line in first if isinstance(line, BadLine))
        raise next(errors, _no_header("".join(first), lines.name, columns, advice))
    if layout.header.undecodable:
        raise layout.header.undecodable
    rows = layout.rows(lines, lines.name)
    if (row := next(rows, None)) is None:
        raise _no_rows(lines.name)
    return DelimitedTable(layout.header, []), chain([row], rows)


def _no_header(text: str, source: str, columns: Sequence[Names], advice: str) -> ArglinkError:
    first = next(iter(text.strip().splitlines()), "")[:100]
    wanted = ", ".join(repr(names[0]) for names in columns)
    return ArglinkError(
        f"{source}: none of the first {HEADER_ROWS} rows is a header with {wanted}. The first "
        f"is {first!r}. {advice}"
    )


def _no_rows(source: str) -> ArglinkError:
    return ArglinkError(f"{source}: there are no rows below the header.")


def _find_layout(
    from_start: Callable[[], Iterable[str]], source: str, columns: Sequence[Names]
) -> _Layout | None:
    wanted = [set(map(plain_name, names)) for names in columns]
    layouts = []
    # Tab-separated files often have bare quotation marks, which are then part of the text.
    for separator, quoted in [*((s, True) for s in SEPARATORS), ("\t", False)]:
        first = list(islice(_rows(from_start(), source, separator, quoted), HEADER_ROWS))
        for number, row in enumerate(first):
            if not all(names.intersection(map(plain_name, row.cells)) for names in wanted):
                continue
            # Below a row that is as full, this is data that happens to hold a column's name.
            under_title = all(_filled(above) < _filled(row) for above in first[:number])
            if under_title if len(row.cells) > 1 else quoted:
                layouts.append(_Layout(separator, quoted, row, number))
    if len(layouts) < 2:
        return next(iter(layouts), None)
    return min(layouts, key=lambda one: _misfit(one.header, one.rows(from_start(), source)))


def _misfit(header: TableRow, rows: Iterable[TableRow]) -> tuple[bool, int, int, int]:
    width, faults, count, divided = len(header.cells), 0, 0, False
    for row in rows:
        faults += (bool(row.fault) or _is_overlong(row, width)) + (len(row.cells) < width)
        divided = divided or len(row.cells) > 1
        count += 1
    return width > 1 and not divided, -width, faults, -count


def _mark_wraps(rows: Iterator[TableRow], width: int) -> Iterator[TableRow]:
    """Short rows that add up to one may be one, with a line break in a cell without quotes."""
    ahead: deque[TableRow] = deque()
    while row := _next(ahead, rows):
        run, cells = [row], len(row.cells)
        while 0 < cells < width and len(run) < _WRAPPED_LINES and (more := _next(ahead, rows)):
            run.append(more)
            cells += len(more.cells) - 1
        if cells == width and len(run) > 1 and all(0 < len(r.cells) < width for r in run):
            fault = "too few cells, as if a row were broken over several lines"
            yield from (TableRow(part.place, [], fault) for part in run)
        else:
            ahead.extendleft(reversed(run[1:]))
            yield row


def _next(put_back: deque[T], rest: Iterator[T]) -> T | None:
    return put_back.popleft() if put_back else next(rest, None)


def _filled(row: TableRow) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _is_overlong(row: TableRow, width: int) -> bool:
    return any(map(str.strip, row.cells[width:]))


def _rows(lines: Iterable[str], source: str, separator: str, quoted: bool) -> Iterator[TableRow]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    rest, number = iter(lines), 1
    ahead: deque[str] = deque()
    taken: list[str] = []

    def unread() -> Iterator[str]:
        size = 0
        while size < _QUOTED_CHARACTERS and (line := _next(ahead, rest)) is not None:
            taken.append(line)
            size += len(line)
            yield line

    while True:
        reader = csv.reader(
            unread(),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=separator != "\t",
            strict=True,
        )
        try:
            cells, fault = next(reader), None
        except StopIteration:
            return
        except csv.Error:
            cells, fault = [], "a quotation mark is not paired"
            # An open quote must not take the following rows with it.
            ahead.extendleft(reversed(taken[1:]))
            del taken[1:]
        if fault or any(map(str.strip, cells)):
            errors = (line.error for line in taken if isinstance(line, BadLine))
            yield TableRow(f"{source}, line {number}", cells, fault, next(errors, None))
        number += len(taken)
        taken.clear()
