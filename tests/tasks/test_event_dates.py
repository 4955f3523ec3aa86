import calendar
import datetime
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from dateutil import parser
from hypothesis import given
from hypothesis import strategies as st

from spacy_arglink.annotations import Event
from spacy_arglink.tasks.event_time import dates
from spacy_arglink.tasks.event_time.dates import resolve_dates
from spacy_arglink.tasks.event_time.dates_parsing import parse

WEDNESDAY = "2021-03-10"
MONTHS = calendar.month_name[1:]
WEEKDAYS = calendar.day_name
DAYS = st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1))
NLP = spacy.blank("en")

STATED = {
    "4 March 2021": "2021-03-04",
    "on Thursday, March 4th, 2021": "2021-03-04",
    "the twenty-first of May 1999": "1999-05-21",
    "Sept. 3, 1987": "1987-09-03",
    "4-Mar-2019": "2019-03-04",
    "4 March 2019 UTC": "2019-03-04",
    "4\u00a0Ma\u00adrch\n２０１９": "2019-03-04",
    "MARCH 4, 2019": "2019-03-04",
    "2021-03-04": "2021-03-04",
    "2021-03-04T23:10:00Z": "2021-03-04",
    "25/12/2020": "2020-12-25",
    "12/25/2020": "2020-12-25",
    "03/04/2021": "2021",
    "04.03.2021": "2021",
    "at 9:40 p.m. on June 2, 2015": "2015-06-02",
    "Christmas Eve 2018": "2018-12-24",
    "August of 2015": "2015-08",
    "mid-June 2015": "2015-06",
    "March 3–5, 2019": "2019-03",
    "between 3 and 5 March 2019": "2019-03",
    "from April to June 2019": "2019",
    "since 2019": "2019",
    "by 2050": "2050",
    "the summer of 2014": "2014",
    "when she was mayor in 1998": "1998",
    "a year after the 2010 quake": "2011",
    "two days before 1 March 2020": "2020-02-28",
}
#: From Wednesday 10 March 2021: the date of a past event, and of a plan.
BY_TENSE = {
    "on Tuesday": ("2021-03-09", "2021-03-16"),
    "Wednesday": ("2021-03-10", "2021-03-10"),
    "Friday night": ("2021-03-05", "2021-03-12"),
    "early Sunday": ("2021-03-07", "2021-03-14"),
    "Tues.": ("2021-03-09", "2021-03-16"),
    "shortly after 8:30pm Thursday": ("2021-03-04", "2021-03-11"),
    "on Friday night after the match": ("2021-03-05", "2021-03-12"),
    "two days later, on Friday": ("2021-03-05", "2021-03-12"),
    "hours after Monday’s vote": ("2021-03-08", "2021-03-15"),
    "in May": ("2020-05", "2021-05"),
    "a Tuesday in May": ("2020-05", "2021-05"),
    "in March": ("2021-03", "2021-03"),
    "late January": ("2021-01", "2022-01"),
    "January 4": ("2021-01-04", "2022-01-04"),
    "March 4": ("2021-03-04", "2021-03-04"),
    "11 March": ("2020-03-11", "2021-03-11"),
    "in two days": (None, "2021-03-12"),
}
RELATIVE = {
    "yesterday": "2021-03-09",
    "yesterday after the vote": "2021-03-09",
    "the day before yesterday": "2021-03-08",
    "late last night": "2021-03-09",
    "about 10am today": "2021-03-10",
    "this morning": "2021-03-10",
    "two hours ago": "2021-03-10",
    "tomorrow": "2021-03-11",
    "last Wednesday": "2021-03-03",
    "next Wednesday": "2021-03-17",
    "since Friday": "2021-03-05",
    "Thursday last week": "2021-03-04",
    "Friday, March 12": "2021-03-12",
    "twenty-one days ago": "2021-02-17",
    "the 5th of last month": "2021-02-05",
    "last month": "2021-02",
    "earlier this month": "2021-03",
    "by the end of the month": "2021-03",
    "three months ago": "2020-12",
    "last May": "2020-05",
    "last March": "2020-03",
    "next March": "2022-03",
    "October of last year": "2020-10",
    "this year": "2021",
    "next year": "2022",
    "two years ago": "2019",
    "last summer": "2020",
    "this autumn": "2021",
}
UNSETTLED = [
    *("last week", "two weeks ago", "at the weekend", "recently", "several days ago"),
    *("nearly two years ago", "five or six years ago", "for two years", "in the last year"),
    *("over the past month", "over the next year", "for 2000 years", "every Monday", "on Mondays"),
    *("on a Friday", "the 1990s", "1982-83", "from 1998 to 2003", "December to January 2020"),
    *("before 2019", "until Friday", "after the vote", "at 10:30 p.m.", "at 1353", "1023 GMT"),
    *("the next day", "3/4", "03/04/21", "March '19", "March 32", "30 February 2021", "1200 BC"),
    *("Monday, March 4", "during the march", "when Theresa May left", "Good Friday", "fiscal 2020"),
    *("when the sun rose", "when 2000 people left", "9999 years ago", "the September 11 attacks"),
    "about 1100 hrs",
]


def resolve(marked, reference=WEDNESDAY, status="actual"):
    """Each *trigger* takes the [time] of the same rank, or else the last one."""
    doc = NLP(re.sub(r"[][*]", "", marked))
    doc._.reference_date = reference
    triggers, times = [], []
    for n, match in enumerate(re.finditer(r"\*[^*]+\*|\[[^]]+]", marked)):
        span = doc.char_span(
            match.start() - 2 * n, match.end() - 2 * n - 2, alignment_mode="expand"
        )
        (triggers if match[0][0] == "*" else times).append(span)
    times += times[-1:] * len(triggers)
    events = [
        Event(trigger=trigger, type="event", time=time, status=status)
        for trigger, time in zip(triggers, times, strict=False)
    ]
    return resolve_dates(doc, events)


def date_of(time, reference=WEDNESDAY, status="actual"):
    return resolve(f"A *strike* [{time}]", reference, status)[0]


@pytest.mark.parametrize("time", STATED)
def test_a_stated_date_needs_no_reference_date(time):
    assert date_of(time) == date_of(time, None, "possible") == STATED[time]


@pytest.mark.parametrize("time", BY_TENSE)
def test_a_plan_lies_ahead_and_a_past_event_behind(time):
    assert (date_of(time), date_of(time, status="possible")) == BY_TENSE[time]
    assert date_of(time, None) is None


@pytest.mark.parametrize("time", RELATIVE)
def test_a_relative_time_counts_from_the_reference_date(time):
    assert date_of(time) == date_of(time, status="possible") == RELATIVE[time]
    assert date_of(time, None) is None


@pytest.mark.parametrize("time", UNSETTLED)
def test_a_time_that_settles_no_date(time):
    assert date_of(time) is None


@pytest.mark.parametrize(
    ("text", "status", "ahead"),
    [
        ("They will *vote* [Friday].", None, True),
        ("They’ll *vote* [Friday].", "actual", True),
        ("She is due to be *sentenced* [Friday].", None, True),
        ("She will not *resign* [Friday].", "negated", True),
        ("She did not *resign* [Friday].", "negated", False),
        ("Ten may have *drowned* [Friday].", "possible", False),
        ("He will appeal after he *lost* [Friday].", None, False),
        ("They will mourn the victims of [Friday]'s *crash*.", "actual", False),
        ("The *vote* was [Friday].", None, False),
        ("The *vote* is [Friday].", "possible", True),
        ("The *vote* will be held [Friday].", None, True),
        ("The *trial* is scheduled for [Friday].", None, True),
    ],
)
def test_tense(text, status, ahead):
    assert resolve(text, status=status) == ["2021-03-12" if ahead else "2021-03-05"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("31 December 2019", "the next day", "2020-01-01"),
        ("31 December 2019", "two days later", "2020-01-02"),
        ("31 December 2019", "the night before", "2019-12-30"),
        ("31 December 2019", "the following Monday", "2020-01-06"),
        ("31 December 2019", "later that day", "2019-12-31"),
        ("31 December 2019", "at about 7 p.m.", "2019-12-31"),
        ("31 December 2019", "minutes later", "2019-12-31"),
        ("31 December 2019", "36 hours later", None),
        ("31 December 2019", "days later", None),
        ("August 2015", "five months earlier", "2015-03"),
        ("August 2015", "the next day", None),
        ("2015", "in May of that year", "2015-05"),
        ("2015", "the following year", "2016"),
        ("2015", "in May", None),
        ("last week", "the next day", None),
    ],
)
def test_a_time_counts_from_the_one_before(first, second, expected):
    assert resolve(f"He *fled* [{first}] and was *held* [{second}].", None)[1] == expected


def test_a_month_in_an_old_story_gets_no_year():
    assert resolve("He *won* [in 1998]. He *left* [in May].") == ["1998", None]
    assert resolve("He *won* [in 1998]. He *left* [last May].") == ["1998", "2020-05"]


def test_a_step_from_the_previous_time_is_taken_once():
    start = "He *fled* [on 5 May 2020]. "
    back = resolve(start + 2 * "He *won* [the previous day]. ")
    assert back == ["2020-05-05", "2020-05-04", "2020-05-04"]
    apart = resolve(start + 2 * "He *won* [the previous day]. He *left* [hours later]. ")
    assert apart[1:] == 4 * ["2020-05-04"]
    assert resolve(start + 2 * "He *won* [the next day]. ")[-1] == "2020-05-07"
    doc = NLP("He fled on 5 May 2020. The next day he won and left.")
    times = {1: doc[2:6], 11: doc[7:10], 13: doc[8:10]}
    events = [Event(trigger=doc[i : i + 1], type="t", time=time) for i, time in times.items()]
    assert resolve_dates(doc, events) == ["2020-05-05", "2020-05-06", "2020-05-06"]


def test_a_distant_time_is_no_anchor():
    text = "He *fled* [Monday]. " + "Nothing more is known. " * 40 + "He *won* [the next day]."
    assert resolve(text) == ["2021-03-08", None]


def test_a_time_counts_from_the_event_that_it_names():
    doc = NLP("A fire on 2 May 2019. A vote in 2020. They left two days after the fire.")
    events = [
        Event(trigger=doc[1:2], type="fire", time=doc[3:6]),
        Event(trigger=doc[8:9], type="vote", time=doc[10:11]),
        Event(trigger=doc[13:14], type="move", time=doc[14:19]),
        Event(trigger=doc[18:19], type="fire"),
    ]
    assert resolve_dates(doc, events) == ["2019-05-02", "2020", "2019-05-04", None]
    assert resolve_dates(doc, events[:3])[2] is None


def test_events_that_share_a_time_share_its_date():
    assert resolve("They will *meet* for *talks* [Friday].", status=None) == ["2021-03-12"] * 2


def test_words_that_the_span_misses_still_count():
    assert resolve("He *left* on [March 4], 2015.") == ["2015-03-04"]
    assert resolve("He *left* last [Wednesday].") == ["2021-03-03"]
    assert resolve("He *left* on [March 4], 2000 people say.") == ["2021-03-04"]


@given(DAYS, st.sampled_from(["{d} {m} {y}", "{m} {d}, {y}", "{w}, {m} {d} {y}", "{iso}"]))
def test_any_day_reads_back(day, form):
    names = {"m": MONTHS[day.month - 1], "w": WEEKDAYS[day.weekday()]}
    assert date_of(form.format(d=day.day, y=day.year, iso=day, **names), None) == str(day)


@given(DAYS, st.integers(0, 6), st.booleans())
def test_a_weekday_is_the_nearest_in_its_direction(reference, weekday, ahead):
    found = date_of(WEEKDAYS[weekday], reference, "possible" if ahead else "actual")
    day = datetime.date.fromisoformat(found)
    assert day.weekday() == weekday
    assert 0 <= (day - reference).days * (1 if ahead else -1) < 7


@given(DAYS, st.integers(0, 364))
def test_a_past_day_needs_no_year(day, age):
    reference = day + datetime.timedelta(age)
    assert date_of(f"{MONTHS[day.month - 1]} {day.day}", reference) == str(day)


WORDS = sorted({word for time in [*STATED, *RELATIVE, *UNSETTLED] for word in time.split()})


@given(
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6), min_size=1, max_size=8),
    st.none() | st.dates(),
)
def test_any_words_give_a_valid_date_or_none(times, reference):
    found = resolve(" ".join(f"It *hit* [{' '.join(time)}] ." for time in times), reference)
    assert len(found) == len(times)
    for date in filter(None, found):
        assert datetime.date.fromisoformat(f"{date}-01-01"[:10])


def test_the_clock_is_never_consulted(monkeypatch):
    times = [*STATED, *BY_TENSE, *RELATIVE, *UNSETTLED]
    expected = [date_of(time, reference) for time in times for reference in (None, WEDNESDAY)]
    # dateutil notes the year when it is imported, for years of two digits.
    monkeypatch.delattr(parser.DEFAULTPARSER.info, "_year")
    monkeypatch.delattr(parser.DEFAULTPARSER.info, "_century")
    parse.cache_clear()
    calls = set()
    sys.setprofile(lambda _, kind, function: kind == "c_call" and calls.add(function.__name__))
    try:
        found = [date_of(time, reference) for time in times for reference in (None, WEDNESDAY)]
    finally:
        sys.setprofile(None)
    assert found == expected
    assert "isoformat" in calls
    assert not calls & {"now", "utcnow", "today", "time", "time_ns", "localtime", "gmtime"}


def test_threads_agree():
    expected = [parse(time) for time in STATED] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parse.__wrapped__, [*STATED] * 4)) == expected


def test_the_text_read_for_an_event_is_bounded(monkeypatch):
    lengths = []
    clean = dates.clean
    monkeypatch.setattr(dates, "clean", lambda text: lengths.append(len(text)) or clean(text))
    assert resolve("and they *left* [Monday] " * 300) == ["2021-03-08"] * 300
    assert sum(lengths) < 300 * 100
