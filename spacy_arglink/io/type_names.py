"""Event types and roles in plain words.

`type_names.json` holds the names in data/ontology.yml. tests/io/test_type_names.py writes it.
"""

from __future__ import annotations

import json
import re
from functools import cache
from importlib.resources import files

_WORD_BREAK = re.compile(r"[\s_-]+|(?<=[a-z])(?=[A-Z][a-z])")
#: What ARG2 to ARG5 mean depends on the verb. These are PropBank's commonest uses.
_PROPBANK_ROLES = {
    "ARG0": "Agent",
    "ARG1": "Patient or theme",
    "ARG2": "Recipient or attribute",
    "ARG3": "Start or beneficiary",
    "ARG4": "End point",
    "ARG5": "Other participant",
    "ARGA": "Outside agent",
    "ARGM-ADJ": "Description",
    "ARGM-ADV": "Circumstance",
    "ARGM-CAU": "Cause",
    "ARGM-COM": "Companion",
    "ARGM-CXN": "Part of a construction",
    "ARGM-DIR": "Direction",
    "ARGM-DIS": "Discourse marker",
    "ARGM-DSP": "Quoted words",
    "ARGM-EXT": "Extent",
    "ARGM-GOL": "Goal",
    "ARGM-LOC": "Place",
    "ARGM-LVB": "Light verb",
    "ARGM-MNR": "Manner",
    "ARGM-MOD": "Modal verb",
    "ARGM-NEG": "Negation",
    "ARGM-PNC": "Purpose",
    "ARGM-PRD": "Accompanying state",
    "ARGM-PRP": "Purpose",
    "ARGM-PRR": "Event noun",
    "ARGM-REC": "Reciprocal",
    "ARGM-TMP": "Time",
}
_PROPBANK_PREFIXES = {"R-": "relative word", "C-": "continued"}


def plain_type(name: str) -> str:
    """A shipped type's name, such as "Shooting". Any other is spelt as words."""
    return _shipped()["types"].get(name) or _as_words(name)


def plain_role(event_type: str, role: str) -> str:
    """A role of a user's own type may mean something else than the shipped role so called."""
    remark = _PROPBANK_PREFIXES.get(role[:2])
    if event_type == "predicate" and (name := _PROPBANK_ROLES.get(role[2:] if remark else role)):
        return f"{name}, {remark}" if remark else name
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
