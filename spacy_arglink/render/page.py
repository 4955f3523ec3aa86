"""The frame of a page, and markup in which text cannot be mistaken for more markup."""

from __future__ import annotations

import base64
import hashlib
import html
from collections.abc import Iterable
from importlib.resources import files

_STYLES = ("page.css", "table.css", "story.css", "sheet.css")
_SCRIPTS = ("page.js", "sheet.js", "timeline.js", "story.js", "table.js")


class Markup(str):
    """HTML. Any other string is text, and gets escaped."""


class Page(str):
    """A whole page, which a notebook shows in a frame of its own."""

    def _repr_html_(self) -> str:
        style = "width:100%;height:480px;border:0"
        return element("iframe", srcdoc=str(self), title="spacy-arglink", style=style)


def element(name: str, *children: str | Iterable[str], **attributes: object) -> Markup:
    """`class_` and `data_tip` are written `class` and `data-tip`. None leaves an attribute out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_escape(str(value), quote=True)}"'
        for key, value in attributes.items()
        if value is not None
    )
    parts = (p for child in children for p in ([child] if isinstance(child, str) else child))
    content = "".join(part if isinstance(part, Markup) else _escape(part) for part in parts)
    return Markup(f"<{name}{written}>{content}</{name}>")


def page(title: str, opening: Iterable[str], articles: Iterable[str]) -> Page:
    """The script stands before the articles, so the opening works while they still load."""
    style, script = _joined(_STYLES), f'"use strict";\n{_joined(_SCRIPTS)}'
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = element(
        "head",
        Markup('<meta charset="utf-8">'),
        Markup(f'<meta http-equiv="Content-Security-Policy" content="{policy}">'),
        Markup('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        element("title", title),
        element("style", Markup(style)),
    )
    tip = element("div", id="tip", role="tooltip", hidden="")
    panel = element("aside", id="panel", popover="manual", aria_label="Details", aria_live="polite")
    main = element("main", opening, element("script", Markup(script)), element("div", articles))
    content = element("body", tip, panel, main)
    return Page(f"<!DOCTYPE html>\n{element('html', head, content, lang='en')}\n")


def _joined(names: Iterable[str]) -> str:
    return "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in names)


def _escape(text: str, quote: bool = False) -> str:
    # A parser would turn a bare carriage return into a line feed.
    return html.escape(text, quote).replace("\r", "&#13;").replace("\0", "\ufffd")
