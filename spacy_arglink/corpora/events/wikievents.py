"""WikiEvents (Li et al., 2021): one whole document a line."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, Any

from spacy.tokens import Doc

from ...errors import ArglinkError
from ...io.validation import listing, validate
from ..reading import ReadRequest, Sample
from .mentions import read_mentions

Sentence = Annotated[tuple[list[Any], Any], listing("a list of its tokens, then its text", 2)]


def recognise(sample: Sample) -> bool:
    return sample.keys >= {"event_mentions", "sentences"}


def read(request: ReadRequest) -> Iterator[Doc]:
    """The text is `tokens` joined by spaces, since the character offsets do not index `text`."""
    return read_mentions(request, ["doc_id"], _sentence_lengths)


def _sentence_lengths(data: dict[str, Any], record: str) -> list[int]:
    place = f"{record}.sentences"
    lengths = [len(tokens) for tokens, _ in validate(list[Sentence], data.get("sentences"), place)]
    if sum(lengths) != (length := len(data["tokens"])):
        raise ArglinkError(f"{place}: they hold {sum(lengths)} tokens, but `tokens` has {length}.")
    return lengths
