"""The key to the marks in the text."""

from __future__ import annotations

from collections.abc import Collection

from .page import element
from .wording import WEAK_BELOW

#: For each mark: the classes that draw it, and its meaning.
_MARKS = {
    "event": ("trigger", "event"),
    "negated": ("trigger negated", "did not happen"),
    "possible": ("trigger possible", "possible or planned"),
    "weak": ("trigger weak", f"weak guess, under {WEAK_BELOW}"),
    "argument": ("argument", "participant"),
    "connective": ("connective", "connective"),
    "bracket": ("bracketed", "related sentences"),
    "predicate": ("predicate", "predicate"),
    "wrong": ("crossed", "✗ what the other side lacks"),
}
_HINT = "Choose a marked word or a label for its details."
_KEYS = " Keys: Tab or the left and right arrows move, Enter chooses, Escape clears."


def key(marks: Collection[str]) -> str:
    """Only the marks that the page has are explained."""
    samples = [
        element("li", element("span", meaning, class_=classes))
        for mark, (classes, meaning) in _MARKS.items()
        if mark in marks
    ]
    if not samples:
        return ""
    hint = element("p", _HINT, element("span", _KEYS, class_="keys"), class_="hint")
    return element("div", element("ul", samples, aria_label="Key to the marks"), hint, class_="key")
