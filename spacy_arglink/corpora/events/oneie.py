"""ACE 2005 as OneIE (Lin et al., 2020) prepares it: one sentence a line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from .mentions import read_mentions, read_records


def read_oneie(path: Path, vocab: Vocab, notes: Counter[str]) -> Iterator[Doc]:
    """One Doc a sentence, named by its `sent_id`, which some copies call `wnd_id`."""
    for record in read_records(path, notes):
        id_key = "wnd_id" if record["wnd_id"] and not record["sent_id"] else "sent_id"
        yield read_mentions(record, vocab, notes, id_key=id_key, starts={0})
