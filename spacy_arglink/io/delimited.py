"""CSV and TSV as spreadsheets save them: any separator, blank rows, a title above the header."""

from __future__ import annotations

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, tee

from ..errors import ArglinkError
from .files import as_lines, check_text, first_line

SEPARATORS = ",;\t|"
#: The header is one of this many first rows.
HEADER_ROWS = 20
#: How many lines are read ahead, to find the header or the kind of quoting.
_AHEAD = 1000
_WRAPPED_LINES = 100
MAX_CELL_CHARACTERS = 20_000_000
MAX_COLUMNS = 100_000
_UNPAIRED = f"a quotation mark is not paired, or a cell has over {MAX_CELL_CHARACTERS:,} characters"
#: A cell that is a number or a sentence, and so hardly a column's name.
_VALUE = re.compile(r"\W*\d|\S+\s.*[.!]$", re.DOTALL)
# Both are for tab-separated text, and start at the quotation mark that opens a cell.
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"([^"]*(?:""[^"]*)*)"(?![^\t\r\n])')
_CUT_LAST_CELL = re.compile(r'(?<![^\t\r\n])"[^"\t]*(?:""[^"\t]*)*\Z')

Names = Sequence[str]  # what one column may be called


def plain_name(name: str) -> str:
    """A header without its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()


def best_matches(name: str, names: Collection[str]) -> list[str]:
    """The names that are spelled like `name`, or else differ only in case, or else in signs."""
    for simplify in (str.strip, lambda one: one.strip().casefold(), plain_name):
        if found := [other for other in names if simplify(other) == simplify(name)]:
            return found
    return []


@dataclass(frozen=True)
class TableRow:
    place: str
    cells: list[str]
    fault: str | None = None

    @property
    def width(self) -> int:
        """The number of cells up to the last one that is filled."""
        return max((number for number, cell in enumerate(self.cells, 1) if cell.strip()), default=0)

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


@dataclass(frozen=True)
class DelimitedTable:
    header: TableRow
    rows: Iterator[TableRow]
    titles: int  # how many rows are above the header

    def column(self, names: Names) -> int | None:
        """The column that has the first of these names to occur."""
        for name in names:
            if len(found := best_matches(name, self.header.cells)) > 1:
                raise ArglinkError(
                    f"{self.header.place}: two columns are called {name!r}: {found[0]!r} and "
                    f"{found[1]!r}. Rename one."
                )
            if found:
                return self.header.cells.index(found[0])
        return None

    def cells(self, row: TableRow, needed: Sequence[int]) -> list[str]:
        """One cell for each column. A row may leave out empty cells after the needed ones."""
        check_text("".join(row.cells), row.place)
        width = len(self.header.cells)
        if row.fault or row.width > width or len(row.cells) <= max(needed):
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


def find_table(
    text: str | Iterable[str], source: str, columns: Sequence[Names]
) -> DelimitedTable | None:
    """The table in a text or in its lines. Its rows are read on demand, and only once.

    The header is the widest row that names all the columns, and has only titles above it.
    """
    (lines,) = tee(as_lines(text), 1)
    wanted, found = [set(map(plain_name, names)) for names in columns], []
    for separator in SEPARATORS:
        first = list(islice(_rows(islice(copy(lines), _AHEAD), source, separator), HEADER_ROWS))
        for number, row in enumerate(first):
            named = all(names.intersection(map(plain_name, row.cells)) for names in wanted)
            if named and (len(row.cells) == 1 or all(_is_title(a, row) for a in first[:number])):
                found.append((row, number, separator))
    if not found:
        return None
    header, number, separator = max(found, key=lambda one: len(one[0].cells))
    check_text("".join(header.cells), header.place)
    if (width := len(header.cells)) == 1:
        separator = "\x1f"  # none, so that a comma is part of the text
    rows = _rows(_fully_quoted(lines, header) if separator == "\t" else lines, source, separator)
    return DelimitedTable(header, _mark_wraps(islice(rows, number + 1, None), width), number)


def _is_title(above: TableRow, header: TableRow) -> bool:
    """Otherwise `above` is the real header, and `header` is data that holds a column's name."""
    divided = above.width > 1 or any(sign in "".join(above.cells) for sign in SEPARATORS)
    if divided and any(_VALUE.match(cell.strip()) for cell in header.cells):
        return False
    # pandas and R leave the first column's name empty.
    unnamed_index = above.filled > 1 and not above.cells[0].strip()
    return above.filled + unnamed_index < header.filled


def read_table(
    text: str | Iterable[str], source: str, columns: Sequence[Names], advice: str
) -> DelimitedTable:
    """As `find_table`, but there must be a header and a row."""
    line, lines = first_line(text)
    if (table := find_table(lines, source, columns)) is None:
        wanted = ", ".join(repr(names[0]) for names in columns)
        raise ArglinkError(
            f"{source}: none of the first {HEADER_ROWS} rows is a header with {wanted}. "
            f"The first is {line[:100]!r}. {advice}"
        )
    if (row := next(table.rows, None)) is None:
        raise ArglinkError(f"{source}: there are no rows below the header.")
    return replace(table, rows=chain([row], table.rows))


def _fully_quoted(lines: Iterator[str], header: TableRow) -> Iterator[str]:
    """In many tab-separated files, quotation marks are part of the text. Escape those."""
    for line in lines:
        if not line.startswith('"') and '\t"' not in line:  # both readings are the same
            yield line
            continue
        sample = [line, *islice(lines, _AHEAD)]
        rest = chain(sample, lines)
        yield from rest if _uses_quoting(sample, header) else map(_escaped, rest)


def _escaped(line: str) -> str:
    return re.sub(r"[^\t\r\n]+", lambda cell: '"' + cell[0].replace('"', '""') + '"', line)


def _uses_quoting(sample: list[str], header: TableRow) -> bool:
    """Whether the rows fit the header as well with quoting as without it.

    Plain quotation marks make any damaged row fit, so each sure sign of quoting excuses one row.
    """

    def misfit(lines: Iterable[str]) -> tuple[int, int]:
        width = len(header.cells)
        fits = Counter(row.width <= width <= len(row.cells) for row in _rows(lines, "", "\t"))
        return fits[False], -fits[True]

    signs = _QUOTED_CELL.findall(text := "".join(sample))
    quoted_header = next(_rows(sample[:1], "", "\t"), TableRow("", [])).cells == header.cells
    if not quoted_header and not _CUT_LAST_CELL.search(text):
        signs = [cell for cell in signs if '""' in cell or ("\n" in cell and "\t" not in cell)]
    quoted, plain = misfit(sample), misfit(map(_escaped, sample))
    return quoted <= plain or (bool(signs) and quoted[0] <= plain[0] + len(signs))


def _mark_wraps(rows: Iterator[TableRow], width: int) -> Iterator[TableRow]:
    """Short rows that add up to one may be one, with a line break in a cell without quotes."""
    run: deque[TableRow] = deque()
    for row in rows:
        run.append(row)
        most = _WRAPPED_LINES if 0 < len(row.cells) < width else 0
        while len(run) > most or _joined_width(run) > width:
            yield run.popleft()
        if run and _joined_width(run) == width:
            fault = "too few cells, as if a row were broken over several lines"
            yield from (TableRow(part.place, [], fault) for part in run)
            run.clear()
    yield from run


def _joined_width(rows: Iterable[TableRow]) -> int:
    return 1 + sum(len(row.cells) - 1 for row in rows)


def _rows(lines: Iterable[str], source: str, separator: str) -> Iterator[TableRow]:
    (lines,), number, spaced = tee(lines, 1), 1, separator != "\t"
    while True:
        reader = csv.reader(copy(lines), delimiter=separator, skipinitialspace=spaced, strict=True)
        host_limit = csv.field_size_limit(MAX_CELL_CHARACTERS)
        try:
            row, used = TableRow(f"{source}, line {number}", next(reader)), reader.line_num
        except StopIteration:
            return
        except csv.Error:  # an open quote must not take the following rows with it
            row, used = TableRow(f"{source}, line {number}", [], _UNPAIRED), 1
        finally:
            csv.field_size_limit(host_limit)
        if len(row.cells) > MAX_COLUMNS:
            row = TableRow(row.place, [], f"it has over {MAX_COLUMNS:,} cells, which is the limit")
        if row.fault or row.width:
            yield row
        number += len(list(islice(lines, used)))
