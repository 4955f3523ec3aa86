"""Connectives, causes, the order of incidents, predicates and attributes."""

from dataclasses import replace
from itertools import pairwise

import pytest

from spacy_arglink import EventLink, render

from ..stories import mill_story
from .reading import column, details, fits, lit, with_events, word

STORY = ["Warning (warned)", "Flood", "Closure (closed)", "Protest (protested)", "Lawsuit (sue)"]


@pytest.fixture
def mill(blank):
    return mill_story(blank)


def chain(doc):
    pairs = pairwise(doc._.events)
    doc._.event_links = [EventLink(source=a, target=b, kind="before") for a, b in pairs]
    return doc


def test_a_connective_names_its_cause_and_effect(show, mill):
    page = show(render(mill))
    assert page.locator(".sentence .connective").all_text_contents() == [
        "because",
        "So",
        "If",
        "then",
    ]
    sides = "nodes => nodes.map(node => getComputedStyle(node, '::after').content)"
    inside, between = page.locator("[data-sides]").evaluate_all(sides)
    assert "Cause: a flood hit it" in inside and "cause above, effect below" in between
    word(page, "because").click()
    assert "Effect The mill closed on Friday arg1 Cause a flood hit it" in details(page)
    word(page, "then").click()
    assert page.locator(".chosen").all_text_contents() == ["If", "then"]
    assert lit(page) == ("nobody paysthey will sue", ["Condition", "Outcome"])


def test_gold_with_every_pair_in_the_first_layer_looks_the_same(show, mill):
    mill._.discourse_relations = [*mill._.discourse_relations, *mill._.clause_relations]
    page = show(render(mill))
    counts = [
        page.locator(s).count() for s in (".between .relation", ".beside .relation", ".bracket")
    ]
    assert counts == [2, 2, 2]


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_each_mention_shows_what_led_to_its_incident_and_what_followed(show, mill, device):
    page = show(render(mill), device, "#doc-1-e4")
    assert page.locator(".far-end").all_text_contents() == ["flood", "protested"]
    led, followed = details(page).split("What led to it")[1].split("What followed")
    assert "Cause flood" in led and "0.90" in led and "Effect protested" in followed
    page.locator("#panel .link").first.click()
    assert page.locator(".chosen").inner_text() == "flood" and fits(page)
    assert "Earlier warned Warning, 2021-02" in details(page) and "0.25" in details(page)
    page.keyboard.press("Escape")
    assert page.locator(".far-end, .role:visible").count() == 0


def test_undated_incidents_take_their_place(show, mill):
    page = show(render(mill))
    assert page.locator("#timeline .type").all_text_contents() == STORY
    when = ["Feb 2021", "Feb 2021 to 5 Mar 2021", "5 Mar 2021", "5 Mar 2021 or later", ""]
    assert page.locator("#timeline .when").all_text_contents() == when
    assert page.locator(".linked .weak").all_text_contents() == ["Warning (warned)"]
    page.get_by_role("button", name="Date").click()
    assert column(page, "type") == [name.split()[0] for name in STORY]
    page.get_by_role("searchbox").fill("caused closure workers")
    assert page.locator("#timeline .type").all_text_contents() == ["Protest (protested)"]
    page.locator("td .linked a").click()
    assert page.locator(".chosen").inner_text() == "closed"


def test_a_long_story_without_dates_or_incidents(show, blank):
    page = show(render(chain(with_events(blank, *[{}] * 20))))
    assert page.locator(".story li").count() == 10
    page.get_by_role("button", name="Show all 20").click()
    assert page.locator(".story .when").all_text_contents() == ["No date", *[""] * 19]


def test_among_several_documents(show, mill, blank):
    other = chain(with_events(blank, {}, {"date": "2020-01-02"}))
    page = show(render([other, mill]))
    marks = page.locator("#timeline a").all_text_contents()
    assert marks[:2] == ["Burn 2 Jan 2020 or earlier", "Burn 2 Jan 2020"] and len(marks) == 7
    page.locator("#doc-2 summary").click()
    page.wait_for_selector("#doc-2 .story")
    assert page.locator("#doc-2 .story .type").all_text_contents() == STORY
    assert page.locator("#doc-2 .story .linked a").last.get_attribute("href") == "#doc-2-e3"
    page = show(render([other, mill, mill]))
    page.get_by_role("button", name="Mar 2021: 2, and 6 placed by links").click()
    assert len(column(page, "type")) == 8


def test_a_predicate_shares_its_word_with_an_event(show, mill):
    page = show(render(mill))
    assert word(page, "closed").get_attribute("class") == "trigger"
    word(page, "closed").click()
    word(page, "closed").click()
    assert lit(page) == ("The millbecause a flood hit it", ["Patient or theme", "Cause"])
    assert "Cause because a flood hit it ARGM-CAU" in details(page)
    word(page, "hit").hover()
    assert "Agent: a flood" in page.get_by_role("tooltip").inner_text()


def test_attributes_are_shown_and_stay_text(show, mill):
    attributes = {"<b>Level": '"><img src=x>'}
    mill._.events = [replace(e, attributes=e.attributes and attributes) for e in mill._.events]
    page = show(render(mill))
    page.get_by_role("searchbox").fill("level")
    page.locator("td.type a").click()
    for text in (details(page), page.locator("[data-key=e2]").inner_text()):
        assert '<b>Level: "><img src=x>' in text
    assert page.locator("img, b").count() == 0
