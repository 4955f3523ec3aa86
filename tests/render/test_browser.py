"""The pages in headless Chromium. `.ci/run` installs it; without it these tests are skipped."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from spacy.training import Example

from spacy_arglink import ArglinkError, Argument, DiscourseRelation, Event, render
from spacy_arglink.io.jsonl_reader import set_source
from spacy_arglink.render.errors import render_errors

TEXT = "Raiders came at dawn. They burnt the old mill of Varn. Nobody was hurt. Grain ran out."


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, tmp_path):
    page, complaints = browser.new_page(), []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda r: r.url.startswith("file:") or complaints.append(r.url))

    def load(html):
        (tmp_path / "page.html").write_bytes(html.encode())
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield load
    page.close()
    assert not complaints


@pytest.fixture
def doc(blank):
    doc = blank(TEXT)
    roles = {"attacker": doc[0:1], "target": doc[7:10], "place": doc[9:12]}
    arguments = [Argument(role=role, span=span, score=0.75) for role, span in roles.items()]
    doc._.events = [
        Event(trigger=doc[6:7], type="burn", score=0.9, arguments=arguments),
        Event(trigger=doc[6:7], type="destroy", arguments=[Argument(role="thing", span=doc[6:10])]),
    ]
    doc._.discourse_relations = [
        DiscourseRelation(arg1=doc[0:5], arg2=doc[5:13], kind="EntRel", kind_score=0.6),
        DiscourseRelation(arg1=doc[5:13], arg2=doc[17:21], kind="Implicit", sense="Result"),
    ]
    return doc


def lit(root):
    roles = [role.get_attribute("data-label") for role in root.locator(".role:visible").all()]
    return "".join(root.locator("[data-argument].lit").all_text_contents()), roles


def test_choosing_a_trigger_lights_its_arguments(show, doc):
    page = show(render(doc))
    raiders = page.get_by_text("Raiders", exact=True)
    plain = raiders.evaluate("node => getComputedStyle(node).backgroundColor")
    assert lit(page) == ("", [])
    page.get_by_text("burnt", exact=True).click()
    assert lit(page) == ("Raidersthe old mill of Varn", ["attacker", "target", "place"])
    assert raiders.evaluate("node => getComputedStyle(node).backgroundColor") != plain
    page.get_by_text("burnt", exact=True).click()
    assert lit(page) == ("burnt the old mill", ["thing"])
    page.get_by_text("burnt", exact=True).click()
    assert lit(page) == ("", [])


def test_the_keyboard(show, doc):
    page = show(render(doc))
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert lit(page) == (doc[:13].text.replace(". T", ".T"), ["arg1", "arg2"])
    page.keyboard.press("ArrowRight")
    assert "attacker 0.75: Raiders" in page.get_by_role("tooltip").inner_text()
    page.keyboard.press("Space")
    assert page.get_by_role("button", pressed=True).get_attribute("data-label") == "burn"
    page.keyboard.press("Escape")
    assert lit(page) == ("", [])


def test_scores_show_on_hover(show, doc):
    page = show(render(doc))
    for words, expected in (("burnt", "burn 0.90"), ("Raiders", "attacker 0.75, of “burnt”")):
        page.get_by_text(words, exact=True).hover()
        assert expected in page.get_by_role("tooltip").inner_text()
    page.locator(".hint").hover()
    assert page.locator("#tip").is_hidden()


def test_a_relation_is_drawn_from_one_sentence_to_the_other(show, doc):
    page = show(render(doc))
    sentences = [sentence.bounding_box() for sentence in page.locator(".sentence").all()]
    for bracket, ends in zip(page.locator(".bracket").all(), [(0, 1), (1, 3)], strict=True):
        box = bracket.bounding_box()
        for y, sentence in zip((box["y"], box["y"] + box["height"]), ends, strict=True):
            assert 0 < y - sentences[sentence]["y"] < sentences[sentence]["height"]


def test_a_hundred_documents(show, doc):
    page = show(render([doc] * 100))
    page.get_by_text("100 documents").click()
    page.get_by_role("link", name="Document 100").click()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert lit(page) == lit(page.locator("#doc-100")) and "attacker" in lit(page)[1]


def test_markup_stays_text(show, blank):
    markup = '"><img src=x><script>document.title="ran"</script>&amp;'
    doc = set_source(blank(f"{markup}\r\n{'z' * 3000}"), markup, {})
    argument = Argument(role=markup, span=doc[0:2])
    doc._.events = [Event(trigger=doc[1:3], type=markup, arguments=[argument])]
    page = show(render([doc, blank("")], title=markup))
    page.get_by_role("button").click()
    assert "".join(page.locator(".sentence").all_text_contents()) == doc.text
    assert (page.title(), lit(page)[1], page.locator("img").count()) == (markup, [markup], 0)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_in_a_notebook(show, doc):
    page = show(f"<body>{render(doc)._repr_html_() * 2}")
    first, second = (page.frame_locator("iframe").nth(i) for i in (0, 1))
    second.get_by_text("burnt", exact=True).click()
    assert (len(lit(first)[1]), len(lit(second)[1])) == (0, 3)
    assert page.locator("iframe").first.bounding_box()["height"] < 400


def test_the_errors_stand_side_by_side(show, doc):
    predicted = doc.copy()
    burn = predicted._.events[0]
    predicted._.events = [Event(trigger=burn.trigger, type="burn", arguments=burn.arguments[1:])]
    page = show(render_errors([Example(predicted, doc)], "Errors"))
    gold, ours = page.locator("section").all()
    wrong = [node.get_attribute("data-label") for node in gold.locator(".wrong:visible").all()]
    assert (wrong, ours.locator(".wrong").count()) == (["attacker", "destroy", "thing"], 0)
    assert gold.bounding_box()["y"] == ours.bounding_box()["y"]


def test_text_is_no_doc():
    with pytest.raises(ArglinkError, match="takes Docs"):
        render("Some text.")
