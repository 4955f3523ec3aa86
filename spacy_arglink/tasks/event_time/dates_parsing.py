"""What an English time expression says, apart from any document.

dateutil reads calendar dates and text2num number words. This module finds a date among the
other words of a span, and reads what is relative: "last May", "two days later", "Friday night".
"""

from __future__ import annotations

import datetime
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from dateutil import parser
from text_to_num import alpha2digit

from ...text.spelling import clean

#: The reference date, the time before this one in the text, or an event that the span names.
Origin = Literal["reference", "previous", "event"]


@dataclass(frozen=True)
class Shift:
    """The day, week, month or year that lies `amount` of them from another time."""

    origin: Origin | Expression
    unit: str = "day"
    amount: int = 0
    #: "In two days" is a duration unless the event lies ahead.
    only_ahead: bool = False


@dataclass(frozen=True)
class Named:
    """Those parts of a date that the text names."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    #: A season's last month.
    season: int | None = None
    #: A word such as "last", which says where to look for the missing parts.
    pointer: str | None = None
    #: "Last year" in "May last year".
    within: Shift | None = None


@dataclass(frozen=True)
class Range:
    """Two ends, or two readings. Only what their dates share is sure."""

    first: Expression
    last: Expression


Expression = Shift | Named | Range

_MAX_CHARS = 200
_NAMES = parser.parserinfo
_WEEKDAYS = {name.lower(): i for i, names in enumerate(_NAMES.WEEKDAYS) for name in names}
_WEEKDAYS |= {"tues": 1, "thur": 3, "thurs": 3}
_SEASONS = {"spring": 5, "summer": 8, "autumn": 11, "fall": 11}
_STEPS = {"last": -1, "past": -1, "previous": -1, "preceding": -1, "prior": -1}
_STEPS |= {"next": 1, "coming": 1, "following": 1, "this": 0, "current": 0, "that": 0, "same": 0}
_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "now": 0, "currently": 0, "tomorrow": 1}

_MONTH = "(?:{})".format("|".join(name.lower() for names in _NAMES.MONTHS for name in names))
_WEEKDAY = f"(?:{'|'.join(_WEEKDAYS)})"
_DAY = r"(?:3[01]|[12][0-9]|0?[1-9])(?:st|nd|rd|th)?"
_YEAR = r"(?:1[0-9]|2[01])[0-9]{2}"
_PART = "(?:morning|afternoon|evening|night)"
_UNIT = "(?:second|moment|minute|hour|day|night|week|fortnight|month|year|decade)"
_TO = "(?:-|to|and|or|until|till|through)"
_ZONE = "(?:gmt|utc|[bi]st|cest?|[ecmp][sd]?t|local time)"
_HOUR = r"[0-2]?[0-9]"

#: In order. They leave lower-case words between single spaces, with "clock" for a time of day.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[–—−]", "-"),
        (r"['’]s\b", ""),
        (rf"\b({_DAY})-({_MONTH})-({_YEAR})\b", r"\1 \2 \3"),
        (rf"\b({_MONTH}\.? (?:{_DAY},? )?{_YEAR}) {_ZONE}\b", r"\1"),
        (r"['’][0-9]{2}\b", "99"),  # a year without its century is no day of the month
        (r"\b([ap])\. ?m\b\.?", r"\1m"),
        (r"(?<=[0-9])([ap])\.m\b", r"\1m"),
        (r"(?<=[0-9])t(?=[0-9]{2}:)", " "),
        (rf"\b{_HOUR}(?:[:.]?[0-5][0-9]){{0,2}} ?(?:[ap]m|o['’]clock|{_ZONE})\b", " clock "),
        (r"\b[0-2][0-9][0-5][0-9] ?h(?:rs|ours)\b", " clock "),
        (rf"\b{_HOUR}(?::[0-5][0-9]){{1,2}}z?\b|(?<=\bat )[0-2][0-9][0-5][0-9]\b", " clock "),
        (rf"\b(?:noon|midday|midnight|dawn|dusk|nightfall|lunchtime|{_ZONE})\b", " clock "),
        (r"(?<![0-9])[./]|[./](?![0-9])|,(?![0-9]{3}\b)|[^\w./,$£€%-]", " "),
        (r"(?<![0-9])-|-(?![0-9])", " - "),
        (r"\s+", " "),
        (r"\b(mid|quarter|half|early|late) -", r"\1"),
        (r"\bchristmas eve\b", "december 24"),
        (r"\bchristmas day\b", "december 25"),
        (r"\bnew year eve\b", "december 31"),
        (r"\bnew year day\b", "january 1"),
        (r"\bthis (past|coming)\b", r"\1"),
    ]
]
#: Matched before the text loses its capitals.
_HOMONYM = re.compile(
    r"\b(?:(?:[Tt]he|[Aa]|that|this) march|may (?:be|have|not)|sun|sat|wed|[Tt]he Sun)\b"
)
_NO_DATE = re.compile(
    rf"\b(?:every|each|daily|weekly|monthly|yearly|annually|anniversary|fiscal|financial|bce?|"
    rf"b c|\w{{3,}}(?<!holi)days|a {_WEEKDAY}(?: {_PART})?$|{_WEEKDAY} of the month)\b"
)
_BOUND = re.compile(r"\b(?:after|before|until|till|prior to|ahead of|pre|post|eve of)\b(?! clock)")
_OFFSET = re.compile(
    rf"(?P<count>.*?)\b(?P<unit>{_UNIT}|shortly|immediately|short time)(?P<plural>s)? "
    r"(?P<way>ago|back|from now|later|on$|earlier|previously|prior(?: to)?|before|"
    r"after(?:wards?)?|thereafter)\b ?(?P<rest>.*)"
)
_COUNT = re.compile(r"(?:(?:on|just|only|exactly|the) )*(?:([0-9]{1,4}) |an? )?")
_IN = re.compile(r"in ([0-9]{1,3}|an?) (day|month|year)s?(?: time)?")
_NUMERIC = re.compile(
    rf"(?<![\w./-])(?:{_YEAR}([./-])[0-9]{{1,2}}\1[0-9]{{1,2}}|"
    rf"[0-9]{{1,2}}([./-])[0-9]{{1,2}}\2{_YEAR})(?![\w./-])"
)
_DAY_RANGE = re.compile(
    rf"\b({_MONTH}) ({_DAY}) ?{_TO} ?({_DAY})\b(?! {_MONTH})|"
    rf"\b({_DAY}) ?{_TO} ?({_DAY}) ({_MONTH})\b"
)
_YEAR_RANGE = re.compile(rf"\b{_YEAR}[/-][0-9]")
_CALENDAR = re.compile(
    rf"\b(?:{_DAY} (?:of )?{_MONTH}|{_MONTH}(?: (?:the )?{_DAY}\b)?)"
    rf"(?: (?:of |in )?{_YEAR})?\b(?! [0-9])"
)
_LONE_YEAR = re.compile(rf"\b{_YEAR}\b(?![.,%]| {_UNIT}s)")
_LONE_WEEKDAY = re.compile(rf"\b{_WEEKDAY}\b")
_LONE_DAY = re.compile(r"\b(?:the )?([0-9]{1,2})(?:st|nd|rd|th)(?: of)? (?=\w+ month)")
_SEASON = re.compile(rf"\b(?:{'|'.join(_SEASONS)})\b")
_DAY_WORD = re.compile(rf"\b(?:{'|'.join(_DAYS)})\b")
_PERIOD = re.compile(
    rf"(?P<the>\b(?:the|his|her|its|their) )?\b(?P<step>{'|'.join(_STEPS)}) "
    rf"(?P<unit>{_PART}|day|week|month|year)\b(?! of\b)"
)
_THE_YEAR = re.compile(r"\b(?:start|beginning|end|rest|remainder) of (?:the )?(month|year)$")
_SAME_DAY = re.compile(
    r"(?:(?:at|in|on|by|the|of|about|around|approximately|just|shortly|after|before|past|early|"
    rf"earlier|late|later|hours|between|from|during|{_TO}|clock|day|{_PART}) )+"
)
#: What may stand before a lone month, weekday or year: not "Theresa" or "Good".
_LEAD = re.compile(
    r"(?:^|\b(?:in|on|of|at|by|for|from|since|during|between|around|about|as|the|a|an|his|her|"
    r"its|their|early|earlier|late|later|mid|overnight|sometime|starting|beginning|effective|"
    rf"throughout|year|week|quarter|half|q[1-4]|winter|christmas|clock|{_PART}|{_WEEKDAY}|"
    rf"{'|'.join([*_STEPS, *_SEASONS, *_DAYS])}) )$"
)
_POINTER = re.compile(
    rf"\b(the next|since|{'|'.join(_STEPS)}) (?:(?:early|late|mid|{_WEEKDAY}) )?$"
)
_SYNONYMS = {"the next": "following", "past": "last", "coming": "next", "current": "this"}
_SYNONYMS |= {"preceding": "previous", "prior": "previous", "same": "that"}


@lru_cache(maxsize=4096)
def parse(spelling: str) -> Expression | None:
    """None for what gives no date in any document, such as "recently" or "for two years"."""
    text = " ".join(clean(spelling).text.split())
    if len(text) > _MAX_CHARS:
        return None
    text = alpha2digit(_HOMONYM.sub("it", text), "en", 0).lower()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = text.strip()
    try:
        return None if _NO_DATE.search(text) else _expression(text)
    except ValueError:  # no such day
        return None


def _expression(text: str) -> Expression | None:
    if (offset := _OFFSET.match(text)) and not offset["rest"].startswith("clock"):
        return _offset(offset)
    if ahead := _IN.fullmatch(text):
        amount = int(ahead[1]) if ahead[1].isdigit() else 1
        return Shift("reference", ahead[2], amount, only_ahead=True)
    text = _DAY_RANGE.sub(_repeat_month, text)
    for link in re.finditer(rf" {_TO} ", text):
        first, last = _point(text[: link.start()]), _point(text[link.end() :])
        if first and last and Shift("previous") not in (first, last):
            if isinstance(first, Named) and isinstance(last, Named) and not first.year:
                first = replace(first, year=last.year, within=first.within or last.within)
            return Range(first, last)
    return _point(text)


def _offset(match: re.Match[str]) -> Expression | None:
    """Read "two days ago", "hours later" or "a year after the 2010 quake"."""
    unit, way, rest = match["unit"], match["way"], match["rest"]
    stated = _point(match.string[: match.end("unit")])
    if stated and stated != Shift("previous") and way not in ("ago", "back", "from now"):
        return stated  # "on Friday night after the match"
    origin: Origin | Expression = "previous"
    if way in ("ago", "back", "from now"):
        origin = "reference"
    elif rest not in ("", "that", "this"):
        if way in ("later", "earlier") and (stated := _point(rest)):
            return stated  # "two days later, on Friday"
        origin = _point(rest) or "event"
    count = _COUNT.fullmatch(match["count"])
    if unit not in ("day", "night", "month", "year"):
        hours = re.search(r"([0-9]+) $", match["count"]) if unit == "hour" else None
        is_brief = unit not in ("week", "fortnight", "decade") and not (hours and int(hours[1]) > 6)
        return Shift(origin) if is_brief else None
    if not count or match["plural"] and not count[1]:
        return None
    sign = 1 if re.search("after|later|now|^on", way) else -1
    return Shift(origin, unit.replace("night", "day"), sign * int(count[1] or 1))


def _repeat_month(match: re.Match[str]) -> str:
    month, first, last = match.group(1, 2, 3) if match[1] else match.group(6, 4, 5)
    return f"{month} {first} to {month} {last}"


def _point(text: str) -> Expression | None:
    """Read one day, month or year."""
    text = _BOUND.split(text)[0].strip()  # "before Friday" is not on Friday
    if numeric := _NUMERIC.search(text):
        return _numeric(numeric[0])
    if _YEAR_RANGE.search(text):
        return None
    period = _period(text)
    if named := _named(text, period):
        before, date = named
        pointer = _POINTER.search(before)
        word = _SYNONYMS.get(pointer[1], pointer[1]) if pointer else None
        return replace(date, pointer=word)
    if _SAME_DAY.fullmatch(text + " ") and re.search(rf"clock|{_PART}|(?:in|during) the day", text):
        return Shift("previous")
    return period


def _named(text: str, period: Shift | None) -> tuple[str, Named] | None:
    """The most precise date that is named, with the words before it."""
    within = period if period and period.unit != "day" else None
    name = _find(_LONE_WEEKDAY, text)
    weekday = _WEEKDAYS[name[0]] if name else None
    year = _find(_LONE_YEAR, text)
    if calendar := _find(_CALENDAR, text):
        date = _calendar(calendar[0])
        number = date.year or (int(year[0]) if year else None)
        within = within if within and within.unit == "year" else None
        date = replace(date, year=number, weekday=weekday, within=within)
        return text[: calendar.start()], date
    if year:
        return text[: year.start()], Named(int(year[0]))
    if within and (day := _LONE_DAY.search(text)):
        return text[: day.start()], Named(day=int(day[1]), within=within)
    if name:
        return text[: name.start()], Named(weekday=weekday, within=within)
    if not period and (season := _find(_SEASON, text)):
        return text[: season.start()], Named(season=_SEASONS[season[0]])
    return None


def _find(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    for match in pattern.finditer(text):
        if " " in match[0] or _LEAD.search(text, 0, match.start()):
            return match
    return None


def _period(text: str) -> Shift | None:
    """Read "yesterday", "last month" or "the following year"."""
    if word := _DAY_WORD.search(text):
        is_vague = word[0] in ("now", "currently") and len(text.split()) > 2
        return None if is_vague else Shift("reference", "day", _DAYS[word[0]])
    if end := _THE_YEAR.search(text):
        return Shift("reference", end[1])
    if not (match := _PERIOD.search(text)):
        return None
    step = match["step"]
    unit = match["unit"] if match["unit"] in ("week", "month", "year") else "day"
    if step in ("past", "coming") or step == "last" and (match["the"] or match["unit"] == "day"):
        return None  # "in the last year" is a duration
    if step == "next" and match["the"] and re.search(r"\b(?:in|over|for|within) the next", text):
        return None
    is_deictic = step in ("last", "this", "current") or (
        step == "next" and not match["the"] and unit != "day"
    )
    return Shift("reference" if is_deictic else "previous", unit, _STEPS[step])


def _calendar(text: str) -> Named:
    """dateutil fills gaps from a default, so a part is stated if two defaults agree on it."""
    text = re.sub(r" (?:the|of|in) ", " ", text)
    first, second = (
        parser.parse(text, default=datetime.datetime(*default)).timetuple()[:3]
        for default in [(2000, 1, 1), (2004, 3, 3)]
    )
    year, month, day = (a if a == b else None for a, b in zip(first, second, strict=True))
    return Named(year, month, day)


def _numeric(text: str) -> Range:
    """Both readings of "03/04/2021". A date that starts with its year has only one."""
    first, last = sorted(
        parser.parse(text, default=datetime.datetime.min, dayfirst=flag).timetuple()[:3]
        for flag in (False, not text[:4].isdigit())
    )
    return Range(Named(*first), Named(*last))
