"""Event types and roles in plain words.

`type_names.json` holds the names in data/ontology.yml. tests/io/test_type_names.py writes it.
"""

from __future__ import annotations

import json
import re
from functools import cache
from importlib.resources import files

_WORD_BREAK = re.compile(r"[\s_-]+|(?<=[a-z])(?=[A-Z][a-z])")


def plain_type(name: str) -> str:
    """A shipped type's name, such as "Shooting". Any other is spelt as words."""
    return _shipped()["types"].get(name) or _as_words(name)


def plain_role(event_type: str, role: str) -> str:
    """A role of a user's own type may mean something else than the shipped role so called."""
    names = _shipped()
    return (event_type in names["types"] and names["roles"].get(role)) or _as_words(role)


@cache
def _shipped() -> dict[str, dict[str, str]]:
    return json.loads(files(__package__).joinpath("type_names.json").read_bytes())


def _as_words(label: str) -> str:
    """`Business.ProductRecall.n/a` becomes "Business: product recall". `IPO` stays."""
    levels = [
        " ".join(w.lower() if w.istitle() else w for w in _WORD_BREAK.split(level) if w)
        for level in re.split(r"[.:]", label)
        if level != "n/a"
    ]
    text = ": ".join(filter(None, dict.fromkeys(levels)))
    return text[:1].upper() + text[1:] or label
