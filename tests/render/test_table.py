"""The table of incidents and its timeline."""

import pytest

from spacy_arglink import Event, Incident, render, to_rows

from .reading import column, details, fits, in_sight, middle, with_events, word

DATES = ["1961", "2004-07", "2011", *(f"2011-03-{day:02}" for day in range(1, 11)), "2011-11", None]


def test_a_row_for_each_incident(show, facts):
    page = show(render(facts))
    assert page.locator("#count").inner_text() == "5 incidents"
    assert column(page, "type") == ["Attack", "Death", "Discussion in person", "Attack", "Attack"]
    assert column(page, "status")[:3] == ["Happened", "Did not happen", "Possible"]
    assert column(page, "date") == ["2021-03-05", "", "2021-06-02", "2019", "2020"]
    assert column(page, "mentions") == ["2", "1", "1", "1", "1"]
    assert "Ada Okafor; the judge She will meet the judge" in column(page, "participants")[2]
    assert in_sight(page.locator("td.type a").first)


def test_a_row_has_the_score_and_the_mention_of_the_incidents_table(show, blank):
    doc = blank(f"It burnt. {'So ' * 80}it blazed {'on ' * 80}then.")
    blazed = Event(trigger=doc[84:85], type="burn", score=0.7, time=doc[-2:-1])
    doc._.events = [Event(trigger=doc[1:2], type="burn", score=0.9), blazed]
    doc._.incidents = [Incident(events=doc._.events, score=0.6)]
    page, (row,) = show(render(doc)), to_rows(doc, "incidents")
    assert (column(page, "score"), row["score"]) == (["0.60"], 0.6)
    assert page.locator("td strong").inner_text() == row["trigger"] == "blazed"
    (quote,) = column(page, "participants")
    assert quote.startswith("… So So") and quote.endswith("on on …") and len(quote) < 220


def test_searching(show, facts):
    page = show(render(facts))
    for text, types in [
        ("life.die", ["Death"]),
        ("OKAFÓR", ["Discussion in person"]),
        ("bridge 2020 rebels", ["Attack", "Attack"]),
        ("[", []),
    ]:
        page.get_by_role("searchbox").fill(text)
        assert column(page, "type") == types
    assert page.get_by_text("Nothing matches.").is_visible()
    page.get_by_role("searchbox").press("Enter")
    page.get_by_role("button", name="Clear filters").click()
    assert len(column(page, "type")) == 5


def test_filters_add_up(show, blank):
    kinds = [
        ("life.die.nonviolentdeath", "actual", 0.9),
        ("life.die.deathcausedbyviolentevents", "actual", 0.6),
        ("life.die.deathcausedbyviolentevents", "actual", 0.55),
        ("life.die.n/a", "negated", 0.8),
        ("conflict.attack.n/a", "actual", 0.7),
    ]
    fields = [{"type": name, "status": status, "score": score} for name, status, score in kinds]
    page = show(render(with_events(blank, *fields)))
    page.get_by_label("Type").select_option(label="Death, all kinds (4)")
    assert column(page, "score") == ["0.90", "0.60", "0.55", "0.80"]
    page.get_by_label("Status").select_option(label="Happened")
    page.get_by_label("Score from").fill("0.6")
    assert column(page, "score") == ["0.90", "0.60"]
    page.get_by_label("Type").select_option("type life.die.nonviolentdeath")
    assert column(page, "score") == ["0.90"]
    assert page.locator("#count").inner_text() == "1 of 5 events"


def test_sorting_leaves_missing_values_last(show, facts):
    page = show(render(facts), "phone")
    dates = ["2019", "2020", "2021-03-05", "2021-06-02"]
    for expected in (dates, dates[::-1]):
        page.get_by_role("button", name="Date").tap()
        assert column(page, "date") == [*expected, ""]


def test_more_rows_come_on_request_and_sorting_covers_them_all(show, blank):
    page = show(render(with_events(blank, *({"score": i / 100} for i in range(50, 80)))))
    page.get_by_role("button", name="Score").press("Enter")
    assert len(scores := column(page, "score")) == 20 and scores[0] == "0.79"
    page.get_by_role("button", name="Show 10 more").click()
    assert column(page, "score")[-1] == "0.50" and page.locator("#more").is_hidden()


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_a_row_leads_to_its_mentions_and_back(show, facts, device):
    page = show(render([facts[1]] * 15 + [facts[0]] + [facts[1]] * 5), device)
    page.get_by_role("searchbox").fill("depot")
    cell = page.locator("td.date")
    cell.tap() if device == "phone" else cell.click()
    assert page.locator(".mention").all_text_contents() == ["stormed", "assault"]
    assert in_sight(word(page, "stormed")) and "Mention 1 of 2" in details(page)
    page.get_by_role("button", name="Next mention").press("Enter")
    assert page.locator(".chosen").inner_text() == "assault" and in_sight(word(page, "assault"))
    page.go_back()
    page.wait_for_selector("td.type a:focus")
    assert in_sight(cell) and column(page, "date") == ["2021-03-05"] and fits(page)


def test_a_few_incidents_are_named_on_the_timeline(show, facts):
    page = show(render(facts))
    marks = page.locator("#timeline a")
    names = ["Attack 2019", "Attack 2020", "Attack 5 Mar 2021", "Discussion in person 2 Jun 2021"]
    assert marks.all_text_contents() == names
    lines = marks.locator("i").all()
    assert (places := [middle(line)[0] for line in lines]) == sorted(places)
    assert lines[0].bounding_box()["width"] > 20 * lines[2].bounding_box()["width"]
    assert page.locator("#caption").inner_text() == "1 without a date."
    marks.nth(1).click()
    assert page.locator(".chosen").inner_text() == "bombed"


@pytest.mark.parametrize(("device", "bar"), [("desktop", "2011: 12"), ("phone", "2010s: 12")])
def test_many_are_counted_in_bars_that_narrow_the_table(show, blank, device, bar):
    page = show(render(with_events(blank, *({"date": date} for date in DATES))), device)
    page.get_by_role("button", name=bar).click()
    assert page.get_by_role("button", name="1 sometime in 2011").is_visible() and fits(page)
    page.get_by_role("button", name="Mar 2011: 10").press("Enter")
    assert column(page, "date") == DATES[3:13] and page.locator(".bars button").count() == 10
    page.keyboard.press("Enter")
    assert len(column(page, "date")) == len(DATES)


def test_the_ends_of_the_calendar(show, blank):
    dates = ["0000", "0079-08-24", "9999-12-31"] * 3
    page = show(render(with_events(blank, *({"date": date} for date in dates))), "phone")
    page.get_by_role("button", name="9000–9999: 3").tap()
    assert page.locator("#timeline a").all_text_contents() == ["Burn 31 Dec 9999"] * 3
