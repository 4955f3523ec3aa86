"""The Doc extensions: one for each layer, the reference date, and two that describe gold."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from spacy.tokens import Doc

from ..errors import ArglinkError
from .coverage import get_gold_fields, get_partial, set_gold_fields, set_partial
from .dates import get_reference_date, set_reference_date
from .fields import Layer
from .layers import LAYERS
from .results import read_layer, write_layer


# These take a layer's name, since spaCy pickles the extensions for the workers of `nlp.pipe`.
def _get_layer(name: str, doc: Doc) -> list[Any] | None:
    return read_layer(LAYERS[name], doc)


def _set_layer(name: str, doc: Doc, results: Any) -> None:
    write_layer(LAYERS[name], doc, results)


@dataclass(frozen=True)
class _Setter:
    """Says whose extension it is, to a program that expected its own under this name."""

    name: str
    write: Callable[[Doc, Any], None]

    def __call__(self, doc: Doc, value: Any) -> None:
        try:
            self.write(doc, value)
        except (ValueError, TypeError) as error:
            raise _AssignmentError(
                f"doc._.{self.name} holds the results of spacy-arglink. {error} To have an "
                "extension of your own under this name, register it with force=True."
            ) from None


class _AssignmentError(ArglinkError, TypeError):
    """A TypeError too, which programs expect for a value that is no list."""


def install_extensions() -> None:
    """Every `spacy.blank()` comes here, so an extension that other code set is left alone."""
    accessors: dict[str, tuple[Any, Any]] = {
        **{name: (partial(_get_layer, name), partial(_set_layer, name)) for name in LAYERS},
        "triggers_partial": (get_partial, set_partial),
        "gold_fields": (get_gold_fields, set_gold_fields),
        "reference_date": (get_reference_date, set_reference_date),
    }
    for name, (getter, write) in accessors.items():
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter, setter=_Setter(name, write))


def add_layer(layer: Layer) -> None:
    """Add a layer from outside this package."""
    LAYERS[layer.name] = layer
    install_extensions()


def claim_extension(name: str, component: str) -> None:
    """Make sure that `doc._.NAME` is ours, before a component writes to it."""
    install_extensions()
    if not isinstance(Doc.get_extension(name)[3], _Setter):
        raise ArglinkError(
            f"Other code has registered doc._.{name}, where {component!r} writes its results. "
            "Give that extension another name."
        )
