"""The text that a browser shows of a web page."""

from __future__ import annotations

import re

from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.html_engine import Inscriptis
from inscriptis.html_properties import Display
from inscriptis.model.config import ParserConfig
from inscriptis.model.html_element import HtmlElement
from inscriptis.model.tag import CustomHtmlTagHandlerMapping
from lxml import etree, html

from ..errors import ArglinkError

MAX_PAGE_BYTES = 20_000_000
MAX_TAGS = 200_000

# Every block is a paragraph, since a single line break ends no sentence. Tables and lists are
# blocks too: laid out, they would put bullets and neighbouring cells into a sentence.
_LAID_OUT = dict.fromkeys(["table", "tr", "td", "th", "ul", "ol", "li"])
_STRICT = CSS_PROFILES["strict"]
_BLOCKS = [tag for tag, style in _STRICT.items() if style.display is Display.block]
_PARAGRAPHS = [
    *_LAID_OUT,
    "center",
    "form",
    "section",
    "dt",
    "dd",
    "caption",
    "summary",
    "option",
    "hr",
]
_CSS = {
    **_STRICT,
    **{
        tag: HtmlElement(
            display=Display.block,
            whitespace=_STRICT.get(tag, HtmlElement()).whitespace,
            margin_before=1,
            margin_after=1,
        )
        for tag in (*_BLOCKS, *_PARAGRAPHS)
    },
}
_CONFIG = ParserConfig(
    _CSS, custom_html_tag_handler_mapping=CustomHtmlTagHandlerMapping(_LAID_OUT, _LAID_OUT)
)


def visible_text(page: str, source: str, max_length: int = 1_000_000) -> str:
    if page.count("<") > MAX_TAGS:
        raise ArglinkError(
            f"{source}: it has over {MAX_TAGS:,} tags, which is the limit. Split it."
        )
    # lxml silently drops what follows </html>, and without `huge_tree` what is over 255 deep.
    page = re.sub(r"(?i)</(html|body)\s*>", "", page)
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    tree = html.document_fromstring(page.encode() + b"<p>", parser)  # it needs one element
    for element in tree.xpath("//*[@hidden]"):
        element.set("style", "display: none")
    etree.strip_elements(tree, "script", "style", "template", "noscript", "svg", with_tail=False)
    # Laying out a paragraph takes time that grows with the square of its length.
    if len(" ".join(tree.text_content().split())) > max_length:
        raise ArglinkError(
            f"{source}: its text is over the limit of {max_length:,} characters. Split it."
        )
    try:
        return Inscriptis(tree, _CONFIG).get_text().strip()
    except RecursionError:
        raise ArglinkError(f"{source}: its tags are nested too deep.") from None
