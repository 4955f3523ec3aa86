"""Makes the README's picture. It needs Chromium: python examples/screenshot.py docs/page.png"""

import shutil
import sys

import spacy
from playwright.sync_api import sync_playwright

from spacy_arglink import render

TEXT = (
    "Rebels attacked an airbase in Mali on Monday. Two soldiers were killed. "
    "Hundreds of residents later protested in Bamako."
)

html = render(spacy.load("spacy_arglink")(TEXT))
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 860, "height": 300}, device_scale_factor=1.5)
    page.set_content(html)
    page.get_by_text("killed").click()
    page.get_by_text("Bamako").hover()
    page.screenshot(path=sys.argv[1])
