"""The day on which a document was written, from the spellings that people's tables have."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, date, datetime
from enum import StrEnum

from dateutil import parser

from ..errors import ArglinkError


class DateOrder(StrEnum):
    dmy = "dmy"
    mdy = "mdy"
    ymd = "ymd"


#: How spreadsheets, R, pandas and databases write that there is no value.
_EMPTY = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "nat", "none", "null"})
_MAX_CHARACTERS = 100
_YEARS = range(1000, 3000)
#: Seconds or milliseconds from 2001 to 2030. Larger numbers could be a date with its hour.
_UNIX_TIME = re.compile(r"(1[0-8]\d{8})(\d{3}|\.\d+)?")
_NUMBER = re.compile(r"\d+(\.\d+)?")
_YEAR_FIRST = re.compile(r"\D*(\d\d?:[\d:]+\D+)?\d{4}")
_THREE_NUMBERS = re.compile(r"(?<![\d:])(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d?)(?![\d:])")
_ZONE_NAME = re.compile(r"(?<=[\dZ]) ?[(\[][A-Za-z][A-Za-z /_]*[)\]]$")
#: They differ in every part, so a text that lacks one gives two different days.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 15)


class _FixedCentury(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """As in POSIX, 69 is 1969 and 68 is 2068. dateutil would ask the clock."""
        return year if century_specified or year > 99 else year + (1900 if year > 68 else 2000)


_PARSER = parser.parser(_FixedCentury())


def read_date(
    value: object, place: str, order: str | None = None, order_option: str = "--date-order"
) -> str | None:
    """The day as it is written, whatever the time zone, or None for an empty value."""
    text = " ".join(str(value).split())
    if text.lower() in _EMPTY:
        return None
    try:
        return _day(text, order, order_option).isoformat()
    except ValueError as error:
        raise ArglinkError(f"{place}: {text[:_MAX_CHARACTERS]!r} {error}") from None


def _day(text: str, order: str | None, order_option: str) -> date:
    if seconds := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(seconds[1]), UTC).date()
    text = text.removesuffix(".0")  # a data frame makes floats of numbers among empty cells
    if _NUMBER.fullmatch(text) and len(text) not in (4, 8, 12, 14):
        raise ValueError(
            "is a number that spells no day. If it is a spreadsheet's serial number, format "
            "the column as dates. Write a day as 2021-03-07."
        )
    readings = {one: days for one in DateOrder if (days := _reading(text, one))}
    if not readings:
        raise ValueError("is not a date. Write a day as 2021-03-07 or 7 March 2021.")
    if any(len(days) > 1 for days in readings.values()):
        raise ValueError("lacks the day, the month or the year. Complete it, or leave it empty.")
    orders: dict[date, str] = {}
    for one, (day,) in readings.items():
        orders.setdefault(day, one)
    if order and order not in readings:
        raise ValueError(f"is not in the order {order}, which {order_option} gives.")
    if not order and len(orders) > 1:
        choices = " or ".join(f"{one} for {day}" for day, one in orders.items())
        raise ValueError(
            f"is ambiguous: the order of its day, month and year is not known. Set {order_option} "
            f"to {choices}."
        )
    return min(readings[DateOrder(order)] if order else orders)


def _reading(text: str, order: str) -> set[date]:
    """One day if the text is whole, two if it lacks a part, and none if it does not fit."""
    if len(text) > _MAX_CHARACTERS:
        return set()
    text = _ZONE_NAME.sub("", text)
    if year_first := _YEAR_FIRST.match(text):
        order = DateOrder.ymd
    flags = {"dayfirst": order == DateOrder.dmy, "yearfirst": order == DateOrder.ymd}
    days = set()
    with suppress(ValueError, ArithmeticError):
        days = {
            _PARSER.parse(text, default, ignoretz=True, **flags).date() for default in _DEFAULTS
        }
    # dateutil tries another order where the numbers do not fit this one.
    if not year_first and (numbers := _THREE_NUMBERS.search(text)):
        given = dict(zip(order, map(int, numbers.groups()), strict=True))
        days = {day for day in days if (day.day, day.month) == (given["d"], given["m"])}
    return {day for day in days if day.year in _YEARS}
