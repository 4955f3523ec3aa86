"""Docs and spans for the corpora that come as lists of tokens."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Annotated

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...errors import ArglinkError
from ...io.validation import requiring

Word = Annotated[str, requiring(lambda word: word != "", "a token cannot be empty.")]


def join_words(words: list[str], vocab: Vocab, lengths: Sequence[int] | None) -> Doc:
    """`lengths` has each sentence's number of tokens, where the corpus states them."""
    return Doc(
        vocab,
        words=words,
        spaces=[i + 1 < len(words) for i in range(len(words))],
        sent_starts=None if lengths is None else [i == 0 for n in lengths for i in range(n)],
    )


def token_span(doc: Doc, start: int, end: int, place: str, *, inclusive: bool = True) -> Span:
    if not 0 <= start < end + inclusive <= len(doc):
        ends = "inclusive" if inclusive else "exclusive"
        raise ArglinkError(
            f"{place}: {start}-{end} is no range in {len(doc)} tokens. Ends are {ends}."
        )
    return doc[start : end + inclusive]
