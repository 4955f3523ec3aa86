"""The frame of a page, and markup in which text cannot be mistaken for more markup."""

from __future__ import annotations

import base64
import hashlib
import html
from collections.abc import Iterable
from importlib.resources import files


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
        f' {key.rstrip("_").replace("_", "-")}="{_escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    parts = (p for child in children for p in ([child] if isinstance(child, str) else child))
    content = "".join(part if isinstance(part, Markup) else _escape(part) for part in parts)
    return Markup(f"<{name}{written}>{content}</{name}>")


def page(title: str, *body: str | Iterable[str]) -> Page:
    style, script = (
        files(__package__).joinpath(f"page.{e}").read_text("utf-8") for e in ("css", "js")
    )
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
    content = element("body", element("main", *body), tip, element("script", Markup(script)))
    return Page(f"<!DOCTYPE html>\n{element('html', head, content, lang='en')}\n")


def _escape(text: str) -> str:
    # A parser would turn a bare carriage return into a line feed.
    return html.escape(text).replace("\r", "&#13;").replace("\0", "\ufffd")
