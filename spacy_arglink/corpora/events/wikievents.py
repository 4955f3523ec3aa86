"""WikiEvents (Li et al., 2021): one whole document a line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...io.jsonl_reader import Node
from .mentions import read_mentions, read_records


def read_wikievents(path: Path, vocab: Vocab, notes: Counter[str]) -> Iterator[Doc]:
    """The text is `tokens` joined by spaces, since the character offsets do not index `text`."""
    for record in read_records(path, notes):
        yield read_mentions(record, vocab, notes, id_key="doc_id", starts=_starts(record))


def _starts(record: Node) -> set[int]:
    sentences, starts, position = record["sentences"], set(), 0
    sentences.expect(list)
    for sentence in sentences:
        pair = sentence.expect(list)
        if not pair or not isinstance(pair[0], list):
            raise sentence.error("expected a list of its tokens, then its text.")
        starts.add(position)
        position += len(pair[0])
    if position != (length := len(record["tokens"].value)):
        raise sentences.error(f"they hold {position} tokens, but `tokens` has {length}.")
    return starts
