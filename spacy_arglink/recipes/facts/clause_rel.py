"""What `clause_rel` learns from: GDTB's relations, with all of GUM's discourse segments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from spacy.language import Language

from ...corpora.discourse.gum import read_gum
from ...corpora.discourse.treebank import read_sentences
from ...io.jsonl import source_of
from ...tasks.clause_rel.gold import SEGMENTS
from . import Dataset


def datasets(assets: Path, corpus: Path, nlp: Language) -> Iterator[Dataset]:
    root = assets / "gum"
    for split in ("train", "dev"):
        notes = Counter[str]()
        docs = list(read_gum(root, split, nlp.vocab, notes))
        for doc in docs:
            sentences = read_sentences(root / "dep" / f"{source_of(doc)['id']}.conllu")
            words = [word for each in sentences for word in each if isinstance(word["id"], int)]
            starts = [i for i, word in enumerate(words) if "Discourse" in (word["misc"] or {})]
            doc.spans[SEGMENTS] = [doc[start:end] for start, end in pairwise([*starts, len(doc)])]
            notes["segments"] += len(starts)
        yield f"gum-clauses-{split}", docs, notes
