"""The pages in headless Chromium. `.ci/run` installs it; without it these tests are skipped."""

import os
import shutil
from itertools import count

import pytest
from playwright.sync_api import sync_playwright

from spacy_arglink import Argument, DiscourseRelation, Event

from ..support import fact_gold

TEXT = "Raiders came at dawn. They burnt the old mill of Varn. Nobody was hurt. Grain ran out."
DEVICES = {
    "desktop": {"viewport": {"width": 1280, "height": 720}},
    "phone": {"viewport": {"width": 375, "height": 720}, "has_touch": True, "is_mobile": True},
}


@pytest.fixture(scope="package")
def tabs():
    """One tab for each device, since opening a tab takes longer than most tests."""
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield {name: browser.new_page(**options) for name, options in DEVICES.items()}


@pytest.fixture
def show(tabs, tmp_path):
    """Opens a page from a file. It must raise no error and ask for nothing from elsewhere."""
    complaints, numbers = [], count()
    listeners = {
        "pageerror": lambda error: complaints.append(error),
        "console": lambda message: complaints.append(message.text),
        "request": lambda r: r.url.startswith("file:") or complaints.append(r.url),
    }
    hooks = [(tab, *listener) for tab in tabs.values() for listener in listeners.items()]
    for tab, event, listener in hooks:
        tab.on(event, listener)

    def load(html, device="desktop", address=""):
        path = tmp_path / f"{next(numbers)}.html"
        path.write_bytes(html.encode())
        tabs[device].mouse.move(0, 0)
        tabs[device].goto(path.as_uri() + address)
        return tabs[device]

    yield load
    for tab, event, listener in hooks:
        tab.remove_listener(event, listener)
    assert not complaints


@pytest.fixture
def doc(blank):
    """As a pipeline without statuses, dates or incidents leaves it."""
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


@pytest.fixture
def facts(blank):
    return fact_gold(blank.vocab)
