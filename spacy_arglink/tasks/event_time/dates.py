"""The date that each event's time span settles. The clock is never consulted."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from dateutil.relativedelta import relativedelta, weekday
from spacy.tokens import Doc, Span

from ...annotations import Event
from ...annotations.dates import get_reference_date
from ...text.spelling import clean
from .dates_parsing import Expression, Named, Range, Shift, parse

#: Year, month and day, as far as they are known.
Parts = tuple[int, ...]

#: Each unit's length, and how many parts of a date it settles.
_UNITS = {
    "year": (relativedelta(years=1), 1),
    "month": (relativedelta(months=1), 2),
    "week": (relativedelta(weeks=1), 3),
    "day": (relativedelta(days=1), 3),
}
#: In tokens: how far "the next day" looks back for a date, and a trigger for its tense.
_ANCHOR_REACH = 150
_TENSE_REACH = 10
#: A plan for a day that has only just passed was not made for next year.
_OVERDUE = relativedelta(months=1)

_CLAUSE_END = re.compile(r'[.!?;:"“”] |\b(?:after|because|since|who|which|when|but)\b')
_FUTURE = re.compile(
    r"(?:\b(?:will|shall|won['’]t|upcoming|forthcoming|(?:is|are)(?: not)? to|"
    r"(?:due|set|going|expected|plans?|planning|scheduled|slated) to)|['’]ll)\b(?P<gap>.*)"
)
#: Between a noun and its time: "the trial is set for Friday".
_PLANNED = re.compile(r"\b(?:will|(?:is|are) (?:due|set|planned|scheduled|slated|expected))\b")
_PAST = re.compile(r"\b(?:have|has|had|was|were|did|didn['’]t)(?: \w+){0,2} ?$")
_CUT_LEAD = {"last", "next", "this", "that", "since", "at", "every"}
#: Here the date is a name, and its year is not the latest one.
_ATTACKS = re.compile(r"(?:sept?\.?|september) 11(?:th)? (?:terror\w* )?(?:attack|hijack)")
_CUT_YEAR = re.compile(
    r",? ?(?:(?:of )?(?:1[89]|20)[0-9]{2}|(?:last|this|next) year)\b(?! (?:people|\w{3,}s)\b)"
)


@dataclass(frozen=True)
class _Context:
    reference: Parts
    #: The date of the time before this one in the text.
    previous: Parts
    #: The date of an event that the span names, as in "a day after the attack".
    event: Parts
    ahead: bool

    @property
    def story_is_old(self) -> bool:
        """After "in 1998", "in May" may be that year's or the latest."""
        return bool(self.previous) and self.previous[0] < self.reference[0] - 1


def resolve_dates(doc: Doc, events: Sequence[Event]) -> list[str | None]:
    """For each event "2021-03-04", "2021-03" or "2021", or None if the text does not settle it.

    Events that share a time span share its date.
    """
    written = get_reference_date(doc)
    reference = _parts(date.fromisoformat(written)) if written else ()
    sharing: dict[tuple[int, int], list[Event]] = {}
    for event in events:
        if event.time is not None:
            sharing.setdefault((event.time.start, event.time.end), []).append(event)
    starts = [event.trigger.start for event in events]
    dates: dict[tuple[int, int], Parts] = {}
    by_type: dict[str, Parts] = {}
    previous: Parts = ()
    previous_end, previous_expression = 0, None
    last_step: tuple[Expression | None, Parts] = None, ()  # the latest step back, and its date
    for (start, end), group in sorted(sharing.items()):
        found: Parts = ()
        expression = parse(_spelling(doc[start:end]))
        # A step is taken once for overlapping spans, and for "the previous day" said twice.
        overlaps = expression == previous_expression and start < previous_end
        repeats = (expression, previous) == last_step and start - previous_end <= _ANCHOR_REACH
        if previous and (overlaps or repeats):
            found = previous
        elif expression:
            i = bisect_left(starts, start)
            context = _Context(
                reference,
                previous if start - previous_end <= _ANCHOR_REACH else (),
                by_type.get(events[i].type, ()) if i < len(starts) and starts[i] < end else (),
                ahead=sum(map(_direction, group)) > 0,
            )
            found = _resolve(expression, context)
        if isinstance(expression, Shift) and expression.amount < 0:
            last_step = expression, found
        dates[start, end] = previous = found
        previous_end, previous_expression = end, expression
        by_type.update((event.type, found) for event in group)
    return [None if e.time is None else _iso(dates[e.time.start, e.time.end]) for e in events]


def _spelling(time: Span) -> str:
    """The span, with a "last" before it or a year after it that would change its date."""
    doc, text = time.doc, time.text
    if _ATTACKS.search(doc[time.start : time.end + 2].text.lower()):
        return ""
    if time.start and doc[time.start - 1].lower_ in _CUT_LEAD:
        text = f"{doc[time.start - 1].text} {text}"
    if year := _CUT_YEAR.match(doc[time.end : time.end + 3].text):
        text = f"{text} {year[0]}"
    return text


def _direction(event: Event) -> int:
    """Positive if the event lies ahead, negative if behind; larger if the words say so."""
    trigger = event.trigger
    before = _clause_before(trigger, 0)
    if _PAST.search(before) and not re.search(r"\b(?:to|will|for)\b", before):
        return -2
    future = _FUTURE.search(before)
    if future and (event.status != "actual" or len(future["gap"].split()) <= 1):
        return 2
    if trigger[0].lower_.endswith("ed") and not re.search(r"\bbe(?:ing)?\b", before):
        return -1
    if event.status == "possible":
        return 1
    if event.time is not None and 0 < event.time.start - trigger.end <= _TENSE_REACH:
        return 1 if _PLANNED.match(_clause_before(event.time, trigger.end)) else -1
    return -1


def _clause_before(span: Span, limit: int) -> str:
    window = span.doc[max(span.start - _TENSE_REACH, limit) : span.start]
    return _CLAUSE_END.split(" ".join(clean(window.text).text.lower().split()) + " ")[-1]


def _resolve(expression: Expression, context: _Context) -> Parts:
    try:
        if isinstance(expression, Range):
            return _range(expression, context)
        if isinstance(expression, Shift):
            return () if expression.unit == "week" else _shift(expression, context)
        return _named(expression, context)
    except (ValueError, OverflowError):  # the calendar has no such day
        return ()


def _range(ends: Range, context: _Context) -> Parts:
    first, last = _resolve(ends.first, context), _resolve(ends.last, context)
    if first > last and isinstance(ends.last, Named):
        return ()  # the range runs over the turn of a year, or over the reference date
    while first != last[: len(first)]:
        first = first[:-1]
    return first


def _shift(shift: Shift, context: _Context) -> Parts:
    if isinstance(shift.origin, str):
        origin = getattr(context, shift.origin)
    else:
        origin = _resolve(shift.origin, context)
    step, precision = _UNITS[shift.unit]
    if len(origin) < precision or shift.only_ahead and not context.ahead:
        return ()
    return _parts(_first_day(origin) + step * shift.amount)[:precision]


def _named(named: Named, context: _Context) -> Parts:
    stated = tuple(part for part in (named.month, named.day) if part)
    if named.year:
        return _checked((named.year, *stated))
    if named.within:
        return _within(named, stated, named.within.unit, _shift(named.within, context))
    pointer = named.pointer
    anchored = pointer in ("that", "following", "previous")
    origin = context.previous if anchored else context.reference
    if len(origin) < (3 if named.day or not (named.month or named.season) else 2):
        return (*origin[:1], *stated) if pointer == "that" and origin and stated else ()
    strict = pointer in ("last", "previous", "next", "following")
    ahead = pointer in ("next", "following") or context.ahead and not strict and pointer != "since"
    sign = 1 if ahead else -1
    if named.season:
        return _season(named.season, origin, pointer)
    if not stated:
        assert named.weekday is not None
        step = relativedelta(days=sign * strict, weekday=weekday(named.weekday, sign))
        return _parts(_first_day(origin) + step)
    if pointer == "that":
        return _checked((origin[0], *stated))
    if not (pointer or ahead or named.weekday is not None) and context.story_is_old:
        return ()
    if named.day and ahead and not strict:
        origin = _parts(_first_day(origin) - _OVERDUE)
    now = origin[1 : 1 + len(stated)]
    this_year = not strict if stated == now else (stated > now) == ahead
    year = origin[0] if this_year else origin[0] + sign
    if named.day and named.weekday is not None:  # the weekday outweighs the tense
        years = [y for y in (year, year - sign) if date(y, *stated).weekday() == named.weekday]
        return (years[0], *stated) if years else ()
    return _checked((year, *stated))


def _within(named: Named, stated: Parts, unit: str, period: Parts) -> Parts:
    """The month of a year, the day of a month or the weekday of a week."""
    if not period:
        return ()
    if unit != "week":
        return _checked((*period, *stated)) if named.month or unit == "month" else period
    day = _first_day(period)
    if named.weekday is None or 6 in (named.weekday, day.weekday()):
        return ()  # Sunday ends one writer's week and starts another's
    return _parts(day + relativedelta(days=named.weekday - day.weekday()))


def _season(last_month: int, origin: Parts, pointer: str | None) -> Parts:
    """The year of a northern spring, summer or autumn."""
    year, month = origin[:2]
    if pointer in ("this", "that"):
        return (year,)
    if pointer in ("last", "previous"):
        return (year if month > last_month else year - 1,)
    if pointer in ("next", "following"):
        return (year if month < last_month - 2 else year + 1,)
    return ()


def _parts(day: date) -> Parts:
    return day.year, day.month, day.day


def _first_day(parts: Parts) -> date:
    return date(*(*parts, 1, 1)[:3])


def _checked(parts: Parts) -> Parts:
    return _parts(_first_day(parts))[: len(parts)]


def _iso(parts: Parts) -> str | None:
    return "-".join(_first_day(parts).isoformat().split("-")[: len(parts)]) if parts else None
