"""Events, their arguments and discourse relations for spaCy."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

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
    "teach",
    "to_dict",
    "to_rows",
]
__version__ = version("spacy-arglink")

install_extensions()


def load(*, size: str = "base", **overrides: Any) -> Language:
    """The shipped pipeline of a size, "base" or "small". `overrides` are as in `spacy.load`."""
    from .pretrained.loader import load_shipped

    return load_shipped(size, **overrides)


def teach(
    examples: str | Path | Doc | Iterable[str | Path | Doc],
    output: str | Path | None = None,
    *,
    alone: bool = False,
    size: str | None = None,
    weights: str | Path | None = None,
    verbose: bool = True,
    **options: Any,
) -> Language:
    """A pipeline that also finds the event types of `examples`: files, marked text or Docs.

    It is saved in the folder `output`, if that is given. With `alone`, it finds no shipped type.
    It builds on the shipped pipeline of a `size`, "base" by default, or on an export's `weights`.
    `options` are those of `arglink convert`, such as `partial=True`. The cross-validated scores
    are printed if `verbose`, and kept in `nlp.meta["performance"]`.
    """
    from .teaching.pipeline import teach_pipeline

    return teach_pipeline(
        examples,
        None if output is None else Path(output),
        alone=alone,
        size=size,
        weights=None if weights is None else str(weights),
        tell=print if verbose else lambda _: None,
        **options,
    )


def add_pipes(
    nlp: Language,
    *,
    model: str | Path | Language | None = None,
    size: str | None = None,
    components: Iterable[str] | None = None,
) -> Language:
    """Append the heads of the shipped pipeline or of `model`, with the transformer they share.

    `size` is that of the shipped pipeline: "base", the default, or "small". `components` names
    the heads to add; by default all that are not disabled. Returns `nlp`.
    """
    from .pretrained import loader

    loader.add_pipes(nlp, model, size, components)
    return nlp
