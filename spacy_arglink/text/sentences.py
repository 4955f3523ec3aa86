"""Sentence boundaries: the Doc's own, or by rule where it has none."""

from __future__ import annotations

import numpy
from spacy.attrs import SENT_START
from spacy.tokens import Doc

from ..annotations.token_cache import cached
from .cleaned_words import CleanedWords
from .sentence_rule import opening_words


def has_sentences(doc: Doc) -> bool:
    return doc.has_annotation("SENT_START")


def sentence_starts(doc: Doc) -> list[int]:
    """The index of each sentence's first token."""
    if not len(doc):
        return []
    if has_sentences(doc):
        return [0, *(numpy.flatnonzero(doc.to_array(SENT_START)[1:] == 1) + 1).tolist()]
    return list(cached(_starts_by_rule, doc))


def _starts_by_rule(doc: Doc) -> list[int]:
    words = cached(CleanedWords, doc)
    return [0, *(_first_token(doc, words, word) for word in opening_words(words))]


def ensure_sentences(doc: Doc) -> None:
    """Write the rule's boundaries to a Doc that has none, so that `doc.sents` agrees with us."""
    if len(doc) and not has_sentences(doc):
        flags = numpy.full(len(doc), -1, dtype="int64")
        flags[sentence_starts(doc)] = 1
        doc.from_array([SENT_START], flags.astype("uint64"))  # type: ignore[arg-type]


def _first_token(doc: Doc, words: CleanedWords, word: int) -> int:
    """Marks that are not read go with the earlier sentence, unless they touch only the later."""
    first = int(words.first_tokens[word])
    for i in range(first - 1, words.last_tokens[word - 1] - 1, -1):
        if doc[i].is_space or doc[i].whitespace_:
            return i + 1
    return first
