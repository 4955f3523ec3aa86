"""CSV and TSV as spreadsheets save them: any separator, blank rows, a title above the header."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ..errors import ArglinkError
from ..files import MAX_FILE_BYTES

SEPARATORS = ",;\t|"
#: The header is one of this many first rows.
HEADER_ROWS = 20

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
        if row.fault:
            raise ArglinkError(f"{row.place}: not CSV ({row.fault}). Is a quotation mark unpaired?")
        if _is_overlong(row, width) or len(row.cells) <= max(needed):
            raise ArglinkError(
                f"{row.place}: {len(row.cells)} cell(s), but the header has {width}. A cell that "
                "holds the separator or a line break needs double quotes around it."
            )
        return [*row.cells, *[""] * width][:width]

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
    tables = []
    # Tab-separated files often have bare quotation marks, which are then part of the text.
    for separator, quoted in [*((s, True) for s in SEPARATORS), ("\t", False)]:
        rows = _rows(text, source, separator, quoted)
        for number, row in enumerate(islice(rows, HEADER_ROWS)):
            if all(names.intersection(map(plain_name, row.cells)) for names in wanted):
                table, width = Table(row, list(rows)), len(row.cells)
                faults = sum(bool(r.fault) or _is_overlong(r, width) for r in table.rows)
                if quoted or width > 1:
                    tables.append(((number, -width, faults), table))
                break
    return min(tables, key=lambda entry: entry[0])[1] if tables else None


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


def _rows(text: str, source: str, separator: str, quoted: bool) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=separator != "\t",
        strict=True,
    )
    while True:
        first = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            lines = (
                f"lines {first}-{reader.line_num}" if reader.line_num > first else f"line {first}"
            )
            yield Row(f"{source}, {lines}", [], str(error))
        else:
            if any(map(str.strip, cells)):
                yield Row(f"{source}, line {first}", cells)
