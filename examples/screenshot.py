"""Makes the README's picture. It needs Chromium: python examples/screenshot.py docs/page.png"""

import shutil
import sys

import spacy
from playwright.sync_api import sync_playwright

from spacy_arglink import render

TEXT = (
    "Rebels attacked an airbase in Mali on Monday. Two soldiers were killed in the assault. "
    "Nobody has been arrested. Residents will protest in Bamako on Friday."
)
#: The article above its table, without the controls.
STYLE = """
main { display: flex; flex-direction: column }
main > div { order: -1 }
article { margin: 0; padding-top: 0; border: 0 }
header, form, #caption, td code { display: none !important }
"""

nlp = spacy.load("spacy_arglink")
doc = nlp.make_doc(TEXT)
doc._.reference_date = "2021-03-03"
html = render(nlp(doc))
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 960, "height": 900}, device_scale_factor=1.5)
    page.set_content(html)
    page.add_style_tag(content=STYLE)
    page.locator("main").screenshot(path=sys.argv[1])
