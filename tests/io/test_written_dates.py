import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_arglink import ArglinkError
from spacy_arglink.io.written_dates import read_date


@pytest.mark.parametrize(
    "value",
    [
        *("2021-03-07", " 2021-3-7 ", "2021/03/07", "2021.03.07", "20210307", 20210307, 20210307.0),
        *("2021-03-07 23:59", "2021-03-07T23:30:00-08:00", "2021-03-07T00:10:00.123456789Z"),
        *("2021-03-07T00:10:00+01:00[Europe/Paris]", "20210307T101500Z", "20210307101500"),
        *("7 March 2021", "March 7, 2021", "Sunday, 7th of March, 2021", "07-MAR-2021"),
        *("Mar. 7, 2021 at 9:05\N{NARROW NO-BREAK SPACE}PM EST", "10:30 2021/03/07"),
        *("Sun, 07 Mar 2021 23:15:00 -0500", "Sun Mar 07 10:00:00 +0000 2021"),
        "Sun Mar 07 2021 10:00:00 GMT+0100 (Central European Standard Time)",
        *(1615111200, "1615111200000", 1615111200.5, datetime.date(2021, 3, 7)),
    ],
)
@pytest.mark.parametrize("order", [None, "dmy", "mdy"])
def test_spellings_of_one_day(value, order):
    assert read_date(value, "a", order) == "2021-03-07"


@pytest.mark.parametrize(
    ("value", "order", "day"),
    [
        ("25/03/2021", None, "2021-03-25"),
        ("3/25/2021 1:05 PM", None, "2021-03-25"),
        ("04.04.2021", None, "2021-04-04"),
        ("25.03.99", None, "1999-03-25"),
        ("03/04/2021", "dmy", "2021-04-03"),
        ("03/04/2021", "mdy", "2021-03-04"),
        ("03/04/21", "ymd", "2003-04-21"),
        ("07-Mar-21", "dmy", "2021-03-07"),
        ("3/7/70", "mdy", "1970-03-07"),
        *((empty, None, None) for empty in ("", " ", "NA", None, float("nan"))),
    ],
)
def test_the_order_of_the_parts(value, order, day):
    assert read_date(value, "a", order) == day


@pytest.mark.parametrize(
    ("value", "order", "cause"),
    [
        ("03/04/2021", None, "Set --date-order to dmy for 2021-04-03 or mdy for 2021-03-04"),
        ("07-Mar-21", None, "ambiguous.* dmy for 2021-03-07 or ymd for 2007-03-21"),
        ("25/03/2021", "mdy", "not in the order mdy"),
        *(
            (partial, "dmy", "lacks the day, the month or the year")
            for partial in ("2021", "2021-03", "March 2021", "7 March", "03/04", "Monday", "10:30")
        ),
        (44262, None, "serial number"),
        ("202103", None, "spells no day"),
        *(
            (other, None, "is not a date")
            for other in ("yesterday", "2021-02-30", "2021-25-03", "07032021", "0001-01-01", True)
        ),
    ],
)
def test_a_day_is_never_guessed(value, order, cause):
    with pytest.raises(ArglinkError, match=f"a.csv, line 2: '{value}' .*{cause}"):
        read_date(value, "a.csv, line 2", order)


@given(day=st.dates(datetime.date(1969, 1, 1), datetime.date(2068, 12, 31)))
def test_a_numeric_day_is_read_rightly_or_refused(day):
    for order, pattern in (("dmy", "%d.%m.%Y"), ("mdy", "%m/%d/%y %H:%M"), ("ymd", "%y-%m-%d")):
        assert read_date(day.strftime(pattern), "a", order) == day.isoformat()
        try:
            assert read_date(day.strftime(pattern), "a") == day.isoformat()
        except ArglinkError as error:
            assert day.isoformat() in str(error)
