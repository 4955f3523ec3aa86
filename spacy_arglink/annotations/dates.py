"""Dates as results hold them: ISO 8601 strings."""

from __future__ import annotations

import datetime
import re
from contextlib import suppress

from spacy.tokens import Doc

from .storage import SpanStore

_REFERENCE_DATE = "arglink_reference_date"
_YEAR_OR_MONTH = re.compile(r"[0-9]{4}(-(0[1-9]|1[0-2]))?")


def event_date(value: object) -> str:
    """A year, a month or a day."""
    if isinstance(value, str) and _YEAR_OR_MONTH.fullmatch(value):
        return value
    if (day := _day(value)) is None:
        raise ValueError(
            f"An event's date must be written as 2021-03-04, 2021-03 or 2021, not {value!r}."
        )
    return day


def get_reference_date(doc: Doc) -> str | None:
    """After `Doc.from_docs`, there is none if the parts' dates differ."""
    dates = {header["date"] for header in SpanStore(doc, _REFERENCE_DATE).headers()}
    return dates.pop() if len(dates) == 1 else None


def set_reference_date(doc: Doc, value: object) -> None:
    store = SpanStore(doc, _REFERENCE_DATE)
    if value is None:
        store.clear()
    elif day := _day(value):
        store.write({}, date=day)
    else:
        raise ValueError(f"Expected a date, or a day written as 2021-03-07, not {value!r}.")


def _day(value: object) -> str | None:
    """A timestamp gives the day in its own time zone, which is the writer's."""
    if isinstance(value, (str, datetime.date)):
        with suppress(ValueError):
            return datetime.datetime.fromisoformat(str(value).strip()).date().isoformat()
    return None
