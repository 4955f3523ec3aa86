import pytest

from spacy_arglink.tasks.arg_linker.quantity import read_quantity

STATED = {
    "twenty-three": 23,
    "Twenty-three miners": 23,
    "1,200": 1200,
    "at least 1,200 workers": 1200,
    "At least\n30": 30,
    "Up to 3,200 jobs": 3200,
    "as many as two hundred and five homes": 205,
    "no fewer than nine guards": 9,
    "an estimated 1.2 million people": 1.2e6,
    "two of the guards": 2,
    "\ufb01ve wor-\nkers": 5,
    "one man": 1,
    "his two sons": 2,
    "Norvo's 300 stores": 300,
    "12 Taliban": 12,
    "12 Afghan Children": 12,
    "2000 troops": 2000,
    "two dozen homes": 24,
    "a dozen men": 12,
    "a hundred men": 100,
    "half a million cars": 5e5,
    "one and a half million cars": 1.5e6,
    "30 to 40 people": 30,
    "between 30 and 40 people": 30,
    "30-40 people": 30,
    "100-plus staff": 100,
    "5m people": 5e6,
    "$340m": 340e6,
    "$340m in cash": 340e6,
    "£1.1bn": 1.1e9,
    "US$4.35 billion": 4.35e9,
    "about $ 4 million": 4e6,
    "$3 to $4 billion": 3e9,
    "$5-million fine": 5e6,
    "EUR 20 million": 20e6,
    "two trillion yen": 2e12,
    "$2000": 2000,
    "4.5 percent": 4.5,
    "4.5%": 4.5,
}


@pytest.mark.parametrize("text", STATED)
def test_a_stated_count_or_amount_is_read(text):
    assert read_quantity(text) == STATED[text]


@pytest.mark.parametrize(
    "text",
    [
        *("", "miners", "a man", "no one", "someone", "first two-storey house", "9" * 400),
        *("hundreds of homes", "tens of thousands", "several hundred people", "dozens"),
        *("23-year-old man", "23 year old man", "twenty-year-old", "men in two cars"),
        *("Flight 370", "Boeing 737", "F-16", "A320", "9mm pistol", "100m sprint", "9/11"),
        *("2016 election", "10 Mill Lane", "21st Brigade", "second man", "two-thirds", "10:30"),
    ],
)
def test_other_numbers_are_no_quantity(text):
    assert read_quantity(text) is None
