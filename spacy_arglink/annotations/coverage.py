"""What a Doc's gold annotates, so that a corpus never teaches the absence of what it left out.

A path names a layer, such as `events`, or a field that a head learns, such as `events.arguments`.
Each kind of link has a path too, such as `event_links.cause`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any

from spacy.tokens import Doc

from .fields import ResultType
from .layers import EVENTS, LAYERS, LINKS
from .results import read_layer
from .storage import SpanStore
from .types import LINK_KINDS

_PARTIAL = "arglink_triggers_partial"
_GOLD_FIELDS = "arglink_gold_fields"


def annotates(doc: Doc, path: str) -> bool:
    """`doc._.gold_fields` decides. Where it is silent, a field is annotated if it has a value."""
    name, *steps = path.split(".")
    layer = LAYERS[name]
    if not SpanStore(doc, layer.stored_as).headers():
        return False
    if not steps:
        return True
    if not annotates(doc, path.rpartition(".")[0]):
        return False
    if (declared := get_gold_fields(doc).get(path)) is not None:
        return declared
    if path in _paths(name, layer.result, nested_only=True):  # a list, even if an empty one
        return True
    results: Any = read_layer(layer, doc)
    if layer is LINKS:
        return any(link.kind == steps[0] for link in results)
    for step in steps[:-1]:
        results = [inner for result in results for inner in getattr(result, step)]
    return any(getattr(result, steps[-1]) is not None for result in results)


def coverage(doc: Doc) -> dict[str, bool]:
    """For each layer and each learnt field, whether the Doc annotates it."""
    return {path: annotates(doc, path) for path in (*LAYERS, *_field_paths())}


def inherit_coverage(part: Doc, whole: Doc) -> None:
    """Let a slice annotate what its Doc does, though it may hold no value of a field."""
    differing = dict(coverage(whole).items() - coverage(part).items())
    set_gold_fields(part, {**get_gold_fields(whole), **differing})


def get_gold_fields(doc: Doc) -> Mapping[str, bool]:
    """After `Doc.from_docs`, a field that one part does not annotate is not annotated."""
    declared: dict[str, bool] = {}
    for header in SpanStore(doc, _GOLD_FIELDS).headers():
        for path, annotated in header["fields"].items():
            declared[path] = declared.get(path, True) and annotated
    return MappingProxyType(declared)


def set_gold_fields(doc: Doc, declared: Mapping[str, bool] | None) -> None:
    store = SpanStore(doc, _GOLD_FIELDS)
    if not declared:
        store.clear()
        return
    known = _field_paths()
    if not isinstance(declared, Mapping) or not all(
        path in known and isinstance(value, bool) for path, value in declared.items()
    ):
        raise ValueError(f"Expected true or false for any of {known}, not {declared!r}.")
    store.write({}, fields=dict(sorted(declared.items())))


def get_partial(doc: Doc) -> bool:
    return bool(SpanStore(doc, _PARTIAL).headers())


def set_partial(doc: Doc, partial: bool) -> None:
    store = SpanStore(doc, _PARTIAL)
    if partial:
        store.write({})
    else:
        store.clear()


def mark_partial(docs: Iterable[Doc]) -> None:
    """Say of each Doc annotated for events that it may have triggers which nobody marked."""
    for doc in docs:
        set_partial(doc, annotates(doc, EVENTS.name))


def _field_paths() -> list[str]:
    fields = [path for layer in LAYERS.values() for path in _paths(layer.name, layer.result)]
    return [*fields, *(f"{LINKS.name}.{kind}" for kind in LINK_KINDS)]


def _paths(prefix: str, result_type: ResultType, nested_only: bool = False) -> Iterator[str]:
    for field in result_type.stored:
        path = f"{prefix}.{field.name}"
        if isinstance(field.holds, ResultType):
            yield path
            yield from _paths(path, field.holds, nested_only)
        elif field.learnt and not nested_only:
            yield path
