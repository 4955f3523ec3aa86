"""The layout of the TextEE benchmark: one window of text a line, with no sentence boundaries."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from .mentions import read_mentions, read_records

#: How every `doc_key` of RAMS begins. Nothing else in a record names its corpus.
_RAMS_PREFIX = "nw_RC"


def read_textee(path: Path, vocab: Vocab, notes: Counter[str]) -> Iterator[Doc]:
    """One Doc a window, named by its `wnd_id`."""
    for record in read_records(path, notes):
        doc = read_mentions(record, vocab, notes, id_key="wnd_id", starts=None)
        if str(record["doc_id"].value).startswith(_RAMS_PREFIX):
            doc._.triggers_partial = True
            notes["RAMS passages whose triggers were marked as partial"] += 1
        yield doc
