"""Choosing and pointing in the text."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from spacy_arglink import Argument, DiscourseRelation, Event, render
from spacy_arglink.io.sense_names import relation_name, side_names

from .reading import details, fits, in_sight, lit, middle, shapes, with_events, word


@pytest.fixture
def long_doc(blank):
    """Two events that share an argument, which is screens above them."""
    doc = blank(f"Raiders came. {'Time passed. ' * 40}They burnt and looted it.")
    doc._.events = [
        Event(
            trigger=doc[i : i + 1],
            type=name,
            arguments=[Argument(role="by", span=doc[:1], score=s)],
        )
        for i, name, s in [(len(doc) - 5, "burn", 0.81), (len(doc) - 3, "loot", 0.33)]
    ]
    return doc


def test_events_that_share_a_trigger_take_turns(show, doc):
    page = show(render(doc))
    colour = "node => getComputedStyle(node).backgroundColor"
    plain = word(page, "Raiders").evaluate(colour)
    assert lit(page) == ("", [])
    word(page, "burnt").click()
    assert lit(page) == ("Raidersthe old mill of Varn", ["Attacker", "Target", "Place"])
    assert word(page, "Raiders").evaluate(colour) != plain
    word(page, "burnt").click()
    assert lit(page) == ("burnt the old mill", ["Thing"])
    word(page, "burnt").click()
    assert lit(page) == ("", []) and page.locator("#panel").is_hidden()


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_choosing_moves_nothing_so_a_second_click_clears(show, facts, device):
    page = show(render(facts[1]), device)
    press = page.touchscreen.tap if device == "phone" else page.mouse.click
    boxes = "nodes => nodes.map(node => JSON.stringify(node.getBoundingClientRect()))"
    nodes = page.locator(".sentence span, [data-key]")
    for target in (word(page, "meet"), word(page, "bombed"), page.locator("[data-key]").last):
        target.evaluate("node => node.scrollIntoView(false)")  # where the panel would be
        before, point = nodes.evaluate_all(boxes), middle(target)
        press(*point)
        assert lit(page)[1] and nodes.evaluate_all(boxes) == before and fits(page)
        press(*point)
        assert lit(page) == ("", [])


def test_the_names_of_roles_do_not_cover_each_other(show, blank):
    doc = blank("They hit it.")
    roles = [Argument(role=role, span=doc[2:3]) for role in ("target", "instrument", "place")]
    doc._.events = [Event(trigger=doc[1:2], type="hit", arguments=roles)]
    page = show(render(doc), "phone")
    word(page, "hit").tap()
    boxes = [role.bounding_box() for role in page.locator(".role:visible").all()]
    assert len(boxes) == 3 and fits(page)
    assert all(a["x"] + a["width"] <= b["x"] for a, b in combinations(boxes, 2))


def test_a_tap_shows_the_scores(show, doc):
    page = show(render(doc), "phone")
    word(page, "burnt").tap()
    assert "Burn 0.90" in details(page) and "Target the old mill 0.75" in details(page)
    page.get_by_role("button", name="Close").tap()
    assert lit(page) == ("", [])


def test_the_keyboard(show, doc):
    page = show(render(doc), address="#doc-1")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert lit(page) == (doc[:13].text.replace(". T", ".T"), ["First", "Second"])
    assert "Same entity 0.60" in details(page)
    page.keyboard.press("ArrowRight")
    assert "Attacker 0.75: Raiders" in page.get_by_role("tooltip").inner_text()
    page.keyboard.press("Enter")
    assert "Burn 0.90" in details(page) and "Attacker Raiders 0.75" in details(page)
    page.keyboard.press("Tab")
    assert page.locator("#panel :focus").count() == 1
    page.keyboard.press("Escape")
    assert lit(page) == ("", []) and page.locator(":focus").inner_text() == "Burn"


def test_scores_show_on_hover(show, doc):
    page = show(render(doc))
    for text, expected in (("burnt", "Burn 0.90"), ("Raiders", "Attacker 0.75, of “burnt”")):
        word(page, text).hover()
        assert expected in page.get_by_role("tooltip").inner_text()
    page.locator("h1").hover()
    assert page.locator("#tip").is_hidden()


def test_no_tooltip_follows_the_reader_to_another_article(show, doc, blank):
    page = show(render([doc, blank("Time passed. " * 60)]))
    page.locator("[data-key=e0]").click()
    word(page, "Raiders").hover()
    expect(page.locator("#tip")).to_be_visible()
    page.mouse.wheel(0, 1000)
    expect(page.locator("#tip")).to_be_hidden()


def test_an_argument_off_the_screen_has_a_cue_and_its_own_score(show, long_doc):
    page = show(render(long_doc))
    word(page, "looted").click()
    assert "By Raiders ↑ above 0.33" in details(page) and "0.81" not in details(page)
    page.locator("#panel .row").click()
    assert in_sight(word(page, "Raiders")) and "above" not in details(page)
    word(page, "Raiders").hover()
    assert page.get_by_role("tooltip").inner_text() == "By 0.33, of “looted”"


def test_a_chosen_event_shows_its_time_and_referents(show, facts):
    page = show(render(facts[1]))
    word(page, "meet").click()
    names = ["Participant", "“She” is", "Participant", "When", "Earlier"]
    assert lit(page) == ("Ada OkaforShethe judgetomorrow", names)
    for expected in ("status: possible", "date: 2021-06-02", "“She” is Ada Okafor"):
        assert expected in details(page)


def test_statuses_and_weak_guesses_differ_in_more_than_colour(show, blank):
    kinds = [("actual", 0.88), ("actual", 0.22), ("negated", 0.88), ("possible", 0.88)]
    fields = [{"status": status, "score": score, "date": "2021"} for status, score in kinds]
    page = show(render(with_events(blank, *fields)))
    for selector in (".sentence .trigger", "td.type a", "#timeline .type"):
        assert len(set(shapes(page.locator(selector)))) == 4
    labels = ["Burn", "Burn weak", "Burn did not happen", "Burn possible"]
    assert [label.strip() for label in page.locator("[data-key]").all_inner_texts()] == labels


def test_cause_and_effect_are_named(show, blank):
    doc = blank("It closed. Grain ran out. People left.")
    doc._.discourse_relations = [
        DiscourseRelation(arg1=a, arg2=b, kind="Implicit", sense=f"Contingency.Cause.{sense}")
        for a, b, sense in [(doc[:3], doc[3:7], "Reason"), (doc[3:7], doc[7:], "Result")]
    ]
    page = show(render(doc))
    page.get_by_role("button", name="Cause and effect").first.click()
    assert lit(page) == ("It closed.Grain ran out.", ["Effect", "Cause"])
    page.get_by_role("button", name="Cause and effect").last.click()
    assert lit(page) == ("Grain ran out.People left.", ["Cause", "Effect"])


@pytest.mark.parametrize(
    ("sense", "name", "sides"),
    [
        ("Temporal.Asynchronous.Succession", "One after the other", ("Later", "Earlier")),
        ("Contingency.Purpose.Arg1-as-goal", "Purpose", ("Goal", "Action")),
        ("Expansion.Level-of-detail.Arg2-as-detail", "Detail", ("Statement", "Detail")),
        ("Contingency.Cause", "Cause and effect", ("First", "Second")),
        ("mine", "mine", ("First", "Second")),
    ],
)
def test_senses_in_plain_words(doc, sense, name, sides):
    relation = DiscourseRelation(arg1=doc[:5], arg2=doc[5:13], kind="Implicit", sense=sense)
    assert (relation_name(relation), side_names(relation)) == (name, sides)


def test_a_relation_is_drawn_from_one_sentence_to_the_other(show, doc):
    page = show(render(doc))
    sentences = [sentence.bounding_box() for sentence in page.locator(".sentence").all()]
    for bracket, ends in zip(page.locator(".bracket").all(), [(0, 1), (1, 3)], strict=True):
        box = bracket.bounding_box()
        for y, sentence in zip((box["y"], box["y"] + box["height"]), ends, strict=True):
            assert 0 < y - sentences[sentence]["y"] < sentences[sentence]["height"]


def test_the_browser_finds_labels_and_phrases(show, facts):
    page = show(render(facts))
    page.add_style_tag(content="#table { display: none }")
    for sought in ("Discussion in person", "Rebels shelled a farm in 2019"):
        assert page.evaluate("text => find(text, true, false, true)", sought)


def test_the_browser_finds_a_type_that_is_not_among_the_first_rows(show, blank):
    doc = with_events(blank, *[{}] * 25, {"type": "life.die.n/a"})
    # A text fragment is the one way in which a test can start the browser's own search.
    page = show(render(doc), address="#:~:text=life.die")
    expect(page.locator("[data-key=e25] code")).to_be_visible()
    expect(page.locator("[data-key=e25]")).to_be_in_viewport()
