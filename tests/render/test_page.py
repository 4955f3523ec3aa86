"""Whole pages: their opening, addresses and safety, in a notebook, and the page of errors."""

import pytest
from spacy.training import Example

from spacy_arglink import ArglinkError, Argument, Event, render
from spacy_arglink.io.jsonl_reader import set_source
from spacy_arglink.render.errors import render_errors

from .reading import column, details, fits, in_sight, lit, word


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_the_opening_explains_itself(show, facts, device):
    page = show(render(facts, title="March"), device)
    assert in_sight(page.get_by_role("heading", name="March"))
    key = page.get_by_label("Key to the marks").locator("li")
    assert key.all_inner_texts() == [
        "event",
        "did not happen",
        "possible or planned",
        "participant",
    ]
    assert in_sight(key.last) and in_sight(page.locator("td.type a").first) and fits(page)
    assert page.locator("[data-key]").first.inner_text().strip() == "Attack"


def test_without_incidents_each_event_is_a_row(show, doc):
    page = show(render(doc))
    assert page.locator("th").all_text_contents() == ["Type", "Participants", "Score"]
    assert page.locator("#status, #timeline").count() == 0
    page.get_by_role("link", name="Destroy").click()
    assert lit(page) == ("burnt the old mill", ["Thing"])


def test_without_events_there_is_no_table(show, doc):
    doc._.events = None
    page = show(render(doc))
    assert page.locator("table, form").count() == 0 and in_sight(page.locator(".relation").last)
    doc._.events = []
    assert "No events were found." in render(doc) and "no documents" in render([])


def test_back_returns_to_the_contents(show, doc):
    page = show(render([doc] * 40))
    page.get_by_text("40 documents").click()
    link = page.locator("#contents").get_by_role("link", name="Document 30")
    link.click()
    assert page.url.endswith("#doc-30") and in_sight(page.locator("#doc-30 h2 a"))
    for key in ("Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert lit(page) == lit(page.locator("#doc-30")) and "Attacker" in lit(page)[1]
    page.go_back()
    page.wait_for_selector("#contents a:focus")
    assert in_sight(link)
    page.get_by_role("link", name="Table").click()
    assert in_sight(page.get_by_role("searchbox"))


def test_an_address_opens_its_mention(show, doc):
    page = show(render([doc] * 40), address="#doc-25-e1")
    assert in_sight(page.locator("#doc-25 .chosen")) and "in Document 25" in details(page)
    assert lit(show(render(doc), address='#doc-7-"]')) == ("", [])


def test_markup_stays_text(show, blank):
    markup = '"><img src=x><script>document.title="ran"</script>&amp;'
    doc = set_source(blank(f"{markup}\r\n{'z' * 3000}"), markup, {})
    argument = Argument(role=markup, span=doc[:-2], referent=doc[-1:])
    doc._.events = [Event(trigger=doc[1:3], type=markup, arguments=[argument], date="2021")]
    page = show(render([doc, blank("")], title=markup), "phone")
    page.locator("td.type a").tap()
    assert "".join(page.locator(".sentence").all_text_contents()) == doc.text
    assert (page.title(), column(page, "document")) == (markup, [markup])
    assert details(page).count(markup) == 4
    assert page.locator("img").count() == 0 and fits(page)


def test_in_a_notebook(show, doc):
    page = show(f"<body>{render(doc)._repr_html_() * 2}")
    first, second = (page.frame_locator("iframe").nth(i) for i in (0, 1))
    address = page.url
    second.get_by_role("link", name="Burn").click()
    assert (len(lit(first)[1]), len(lit(second)[1]), page.url) == (0, 3, address)
    height = page.locator("iframe").first.bounding_box()["height"]
    assert height == pytest.approx(first.locator("body").bounding_box()["height"], abs=4)


def test_the_errors_stand_side_by_side(show, doc):
    predicted = doc.copy()
    burn = predicted._.events[0]
    predicted._.events = [Event(trigger=burn.trigger, type="burn", arguments=burn.arguments[1:])]
    page = show(render_errors([Example(predicted, doc)], "Errors"))
    gold, ours = page.locator("section").all()
    flags = [node.get_attribute("data-label") for node in gold.locator(".flag:visible").all()]
    assert (flags, ours.locator(".wrong").count()) == (["attacker", "thing"], 0)
    assert gold.locator("button.wrong").inner_text().split() == ["Destroy", "destroy"]
    assert gold.bounding_box()["y"] == ours.bounding_box()["y"]
    for side in (gold, ours):
        word(side, "burnt").click()
    assert (lit(gold)[1], lit(ours)[1]) == (["Attacker", "Target", "Place"], ["Target", "Place"])


def test_text_is_no_doc():
    with pytest.raises(ArglinkError, match="takes Docs"):
        render("Some text.")
