import random

import pytest

from spacy_arglink.annotations.timeline import timeline


@pytest.mark.parametrize(
    ("dates", "links", "order"),
    [
        (["2021-03-05", None, "2021-02", None], [], [2, 0]),
        (["2021-03-05", None, "2021-02", None], [(1, 0), (2, 3)], [2, 3, 1, 0]),
        (["2021", "2021-06-01", "2021-03-01"], [(1, 0)], [2, 1, 0]),
        (["2021", None, "2021", None], [(0, 1), (3, 2)], [3, 0, 2, 1]),
        ([None, None, "2021"], [(1, 0)], [2, 1, 0]),
        ([None, None, None], [(2, 0), (0, 1), (1, 2)], [0, 1, 2]),
        (["2022", "2021"], [(0, 1)], [1, 0]),
    ],
    ids=["dates", "links", "vague date", "one date", "no date near", "cycle", "contradiction"],
)
def test_the_order(dates, links, order):
    places = timeline(dates, links)
    assert sorted(places, key=lambda node: places[node].order) == order


def test_the_bounds_are_the_tightest_dates_along_the_links():
    dates = ["2021", "2021-02-03", None, None, "2021-03", "2021-03-04", None]
    places = timeline(dates, [(0, 2), (1, 2), (2, 3), (3, 4), (4, 5), (5, 6)])
    assert places[2][1:] == places[3][1:] == ("2021-02-03", "2021-03-04")
    assert (places[4][1:], places[6][1:]) == ((None, None), ("2021-03-04", None))
    assert timeline(["2022", None, "2021"], [(0, 1), (1, 2)])[1][1:] == (None, None)


def test_a_consistent_story_keeps_all_its_links_and_dates():
    rng = random.Random(0)
    for _ in range(200):
        days = [f"2021-0{rng.randint(1, 3)}-0{rng.randint(1, 3)}" for _ in range(8)]
        dates = [day[: rng.choice([0, 0, 4, 7, 10])] or None for day in days]
        links = [sorted(rng.sample(range(8), 2), key=lambda i: (days[i], -i)) for _ in range(7)]
        places = timeline(dates, links)
        assert all(places[source].order < places[target].order for source, target in links)
        exact = [dates[i] for i in sorted(places, key=places.get) if dates[i] == days[i]]
        assert exact == sorted(exact)
        for i, (_, start, end) in places.items():
            assert (start or "") <= days[i] and (not end or days[i][: len(end)] <= end)
