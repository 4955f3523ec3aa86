"""Values that follow from a Doc's tokens, computed once for all components."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

T = TypeVar("T")

#: spaCy's default batch. A corpus that stays in memory must not keep a value for each Doc.
_MAX_DOCS = 1000

# Beside the Docs, so that nothing here is copied or serialized with them.
_cache: WeakKeyDictionary[Doc, tuple[bytes, dict[Callable, Any]]] = WeakKeyDictionary()


def cached(make: Callable[[Doc], T], doc: Doc) -> T:
    """`make(doc)`, which is computed again once the tokens have changed.

    The value must not refer to the Doc, which would then never be freed.
    """
    tokens = doc.to_array([ORTH, SPACY]).tobytes()
    entry = _cache.get(doc)
    if entry is None or entry[0] != tokens:
        if len(_cache) > _MAX_DOCS:
            _cache.clear()
        entry = _cache[doc] = tokens, {}
    values = entry[1]
    if make not in values:
        values[make] = make(doc)
    return values[make]


def drop_cached(doc: Doc) -> None:
    _cache.pop(doc, None)


def text_of(doc: Doc) -> str:
    """`doc.text`, which spaCy joins anew from Token objects each time."""
    return cached(_join_tokens, doc)


def _join_tokens(doc: Doc) -> str:
    strings, rows = doc.vocab.strings, doc.to_array([ORTH, SPACY]).tolist()
    return "".join([strings[orth] + " " if space else strings[orth] for orth, space in rows])
