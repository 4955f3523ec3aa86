"""CSV and TSV as spreadsheets save them: any separator, blank rows, a title above the header."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from ..errors import ArglinkError
from ..files import MAX_FILE_BYTES

SEPARATORS = ",;\t|"
#: The header is one of this many first rows.
HEADER_ROWS = 20
_WRAPPED_LINES = 100

Names = Sequence[str]  # what one column may be called


def plain_name(name: str) -> str:
    """A header without its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()


@dataclass(frozen=True)
class Row:
    place: str
    cells: list[str]
    fault: str | None = None


@dataclass(frozen=True)
class Table:
    header: Row
    rows: list[Row]

    def column(self, names: Names) -> int | None:
        """The column that has the first of these names to occur."""
        header = [plain_name(cell) for cell in self.header.cells]
        for name in names:
            if header.count(plain_name(name)) > 1:
                raise ArglinkError(f"{self.header.place}: two columns are called {name!r}.")
            if plain_name(name) in header:
                return header.index(plain_name(name))
        return None

    def cells(self, row: Row, needed: Sequence[int]) -> list[str]:
        """One cell for each column. A row may leave out empty cells after the needed ones."""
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


def find_table(text: str, source: str, columns: Sequence[Names]) -> Table | None:
    """The table whose header names all these columns."""
    wanted = [set(map(plain_name, names)) for names in columns]
    lines = io.StringIO(text, newline="").readlines()
    tables = []
    # Tab-separated files often have bare quotation marks, which are then part of the text.
    for separator, quoted in [*((s, True) for s in SEPARATORS), ("\t", False)]:
        rows = _rows(lines, source, separator, quoted)
        first, rest = list(islice(rows, HEADER_ROWS)), None
        for number, row in enumerate(first):
            if not all(names.intersection(map(plain_name, row.cells)) for names in wanted):
                continue
            # Below a row that is as full, this is data that happens to hold a column's name.
            under_title = all(_filled(above) < _filled(row) for above in first[:number])
            if under_title if len(row.cells) > 1 else quoted:
                rest = list(rows) if rest is None else rest
                tables.append(Table(row, _mark_wraps([*first[number + 1 :], *rest], row)))
    return min(tables, key=_misfit, default=None)


def _misfit(table: Table) -> tuple[bool, int, int, int]:
    width = len(table.header.cells)
    broken = sum(bool(row.fault) or _is_overlong(row, width) for row in table.rows)
    short = sum(len(row.cells) < width for row in table.rows)
    divided = any(len(row.cells) > 1 for row in table.rows)
    return width > 1 and not divided, -width, broken + short, -len(table.rows)


def _mark_wraps(rows: list[Row], header: Row) -> list[Row]:
    """Short rows that add up to one may be one, with a line break in a cell without quotes."""
    width = len(header.cells)
    for start, row in enumerate(rows):
        end, cells = start + 1, len(row.cells)
        while 0 < cells < width and end < min(len(rows), start + _WRAPPED_LINES):
            end, cells = end + 1, cells + len(rows[end].cells) - 1
        run = rows[start:end]
        if cells == width and len(run) > 1 and all(0 < len(r.cells) < width for r in run):
            fault = "too few cells, as if a row were broken over several lines"
            rows[start:end] = [Row(part.place, [], fault) for part in run]
    return rows


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def read_table(text: str, source: str, columns: Sequence[Names], advice: str) -> Table:
    if (table := find_table(text, source, columns)) is None:
        first = next(iter(text.strip().splitlines()), "")[:100]
        wanted = ", ".join(repr(names[0]) for names in columns)
        raise ArglinkError(
            f"{source}: none of the first {HEADER_ROWS} rows is a header with {wanted}. The first "
            f"is {first!r}. {advice}"
        )
    if not table.rows:
        raise ArglinkError(f"{source}: there are no rows below the header.")
    return table


def _is_overlong(row: Row, width: int) -> bool:
    return any(map(str.strip, row.cells[width:]))


def _rows(lines: Sequence[str], source: str, separator: str, quoted: bool) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    position = 0

    def unread() -> Iterator[str]:
        nonlocal position
        while position < len(lines):
            position += 1
            yield lines[position - 1]

    while position < len(lines):
        first = position + 1
        reader = csv.reader(
            unread(),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=separator != "\t",
            strict=True,
        )
        try:
            cells = next(reader)
        except csv.Error:
            position = first  # an open quote must not take the following rows with it
            yield Row(f"{source}, line {first}", [], "a quotation mark is not paired")
        else:
            if any(map(str.strip, cells)):
                yield Row(f"{source}, line {first}", cells)
