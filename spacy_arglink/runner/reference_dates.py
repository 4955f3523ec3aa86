"""Where `arglink extract` takes each document's `reference_date` from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import ArglinkError
from ..io.delimited import best_matches
from ..io.written_dates import read_date
from .notes import note


@dataclass
class ReferenceDates:
    """It sees every record, also those that a resumed run passes over."""

    field: str | None = None
    for_all: str | None = None
    order: str | None = None
    undated: int = 0
    field_seen: bool = False
    field_missed: bool = False

    @classmethod
    def from_options(cls, field: str | None, date: str | None, order: str | None) -> ReferenceDates:
        if field is not None and date is not None:
            raise ArglinkError("--date sets one date for all, so leave out it or --date-field.")
        if date is None:
            return cls(field, None, order)
        if (day := read_date(date, "--date", order)) is None:
            raise ArglinkError(f"--date: {date!r} is not a date. Write a day as 2021-03-07.")
        return cls(None, day, order)

    def of(
        self, place: str, fields: Mapping[str, Any] | None = None, own: Any = None
    ) -> str | None:
        """`fields` is None for a whole file. `own` is the `reference_date` that it came with."""
        if self.for_all:
            return self.for_all
        if self.field is None:
            day = read_date(own, f"{place}, reference_date", self.order)
        elif fields is None:
            raise ArglinkError(f"{place}: a whole text has no fields for --date-field. Use --date.")
        elif (key := self._key(self.field, fields, place)) is None:
            day = None
        else:
            day = read_date(fields[key], f"{place}, {key}", self.order)
        self.undated += day is None
        return day

    def report(self, wanted: bool) -> None:
        """`wanted` says that the output is read for its dates, whatever the options."""
        if self.field_missed and not self.field_seen:
            raise ArglinkError(f"--date-field: no record has a field called {self.field!r}.")
        if self.undated and (self.field or wanted):
            cause = f"nothing under {self.field!r}" if self.field else "no --date-field or --date"
            note(f'{self.undated:,} document(s) have {cause}, so their "yesterday" gets no date.')

    def _key(self, name: str, fields: Mapping[str, Any], place: str) -> str | None:
        """JSON often leaves out an empty field, so a record without it is no error."""
        found = [name] if name in fields else best_matches(name, fields)
        if len(found) > 1:
            raise ArglinkError(
                f"{place}: two fields are called {name!r}: {found[0]!r} and {found[1]!r}. "
                "Give --date-field the exact name."
            )
        if not (found or self.field_seen or self.field_missed):
            note(f"{place} has no field {name!r} for --date-field, only: {', '.join(fields)}.")
        self.field_seen |= bool(found)
        self.field_missed |= not found
        return found[0] if found else None
