"""The token vectors on their way from the transformer to the heads, under a Doc key of our own.

`doc._.trf_data` stays untouched, so a host pipeline can have its own transformer.
"""

from __future__ import annotations

import zlib
from typing import Any

from spacy.attrs import ORTH
from spacy.tokens import Doc
from thinc.api import get_array_module
from thinc.types import Floats2d

from ..annotations.token_cache import cached, drop_cached
from ..errors import ArglinkError
from ..text.cleaned_words import CleanedWords
from ..text.words import describe

_PREFIX = "spacy_arglink.vectors."


def put_vectors(doc: Doc, source: str, vectors: Floats2d, precision: str) -> None:
    """Only the rows of words are kept, as the heads read them. The others are zeros."""
    rows = _word_rows(doc)
    vectors = vectors if len(rows) == len(doc) else vectors[rows]
    stored = {"tokens": _checksum(doc), "vectors": vectors, "precision": precision}
    doc.user_data[_PREFIX + source] = stored


def get_vectors(doc: Doc, source: str) -> Floats2d:
    """One for each token."""
    words = get_word_vectors(doc, source)
    if len(words) == len(doc):
        return words
    vectors = get_array_module(words).zeros((len(doc), words.shape[1]), dtype=words.dtype)
    vectors[_word_rows(doc)] = words
    return vectors


def get_word_vectors(doc: Doc, source: str) -> Floats2d:
    stored = doc.user_data.get(_PREFIX + source)
    if stored is None:
        raise ArglinkError(
            f"The transformer {source!r} has not run on {describe(doc)}. It must be enabled and "
            "come before the components that listen to it, with 'arglink_cleaner' after them. "
            "In training, list it in annotating_components if it is frozen or a listener annotates."
        )
    if stored["tokens"] != _checksum(doc):
        raise ArglinkError(
            f"The tokens of {describe(doc)} changed after {source!r} ran. Merge or split tokens "
            "before the transformer, or after the last component that listens to it."
        )
    return stored["vectors"]


def get_precision(doc: Doc, source: str) -> str:
    """That in which `get_vectors`' result was made."""
    return doc.user_data[_PREFIX + source]["precision"]


def drop_vectors(doc: Doc) -> Doc:
    """The `arglink_cleaner` component."""
    for key in [key for key in doc.user_data if isinstance(key, str) and key.startswith(_PREFIX)]:
        del doc.user_data[key]
    drop_cached(doc)
    return doc


def _word_rows(doc: Doc) -> Any:
    return cached(CleanedWords, doc).first_tokens


def _checksum(doc: Doc) -> int:
    return zlib.crc32(doc.to_array(ORTH).tobytes())
