"""Events, their arguments and discourse relations for spaCy."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spacy.language import Language

from .annotations import Argument, DiscourseRelation, Event, EventLink, Incident, install_extensions
from .errors import ArglinkError
from .io.jsonl import from_dict, to_dict
from .io.rows import to_rows
from .render import render

__all__ = [
    "ArglinkError",
    "Argument",
    "DiscourseRelation",
    "Event",
    "EventLink",
    "Incident",
    "add_pipes",
    "from_dict",
    "load",
    "render",
    "to_dict",
    "to_rows",
]
__version__ = version("spacy-arglink")

install_extensions()


def load(**overrides: Any) -> Language:
    """The shipped pipeline. It takes the keyword arguments of `spacy.load`."""
    from .pretrained.loader import load_shipped

    return load_shipped(**overrides)


def add_pipes(
    nlp: Language,
    *,
    model: str | Path | Language | None = None,
    components: Iterable[str] | None = None,
) -> Language:
    """Append the heads of the shipped pipeline or of `model`, with the transformer they share.

    `components` names the heads to add; by default all that are not disabled. Returns `nlp`.
    """
    from .pretrained import loader

    loader.add_pipes(nlp, model, components)
    return nlp
