"""RAMS and GUM to DocBin files."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import spacy
from spacy.tokens import Doc
from wasabi import msg

from ..corpora.discourse.gum import SPLITS, read_gum
from ..corpora.events.rams import read_multiplicities, read_rams
from ..io.docbin import write_docs
from ..io.files import replacing
from .corrections import add_triggers, apply_corrections

ONTOLOGY = Path("scorer/event_role_multiplicities.txt")


def convert(
    assets: Path, corpus: Path, corrections: Path | None = None, triggers: Path | None = None
) -> None:
    """Convert ASSETS/rams and ASSETS/gum to DocBin files in CORPUS.

    CORRECTIONS relabels training events of RAMS, and TRIGGERS marks those of GUM's training
    documents. Dev and test stay as they are.
    """
    vocab = spacy.blank("en").vocab
    ontology = assets / "rams" / ONTOLOGY
    read_multiplicities(ontology)  # a fault is reported at its source, and before training
    with replacing(corpus / "ontology.txt") as copy:
        copy.write_bytes(ontology.read_bytes())
    for split in SPLITS:
        docs = list(read_rams(assets / "rams/data" / f"{split}.jsonlines", vocab))
        notes: Counter[str] = Counter()
        if corrections is not None and split == "train":
            apply_corrections(docs, corrections, notes)
        events = [event for doc in docs for event in doc._.events]
        counts = Counter(events=len(events), links=sum(len(e.arguments) for e in events))
        _write(docs, corpus / f"rams-{split}.spacy", counts + notes)
    for split in SPLITS:
        notes = Counter()
        docs = list(read_gum(assets / "gum", split, vocab, notes))
        if triggers is not None and split == "train":
            add_triggers(docs, triggers, notes)
        kinds = Counter(relation.kind for doc in docs for relation in doc._.discourse_relations)
        _write(docs, corpus / f"gum-{split}.spacy", kinds + notes)


def _write(docs: list[Doc], path: Path, counts: Counter[str]) -> None:
    write_docs(docs, path)
    details = ", ".join(f"{count:,} {what}" for what, count in counts.items())
    msg.good(f"{path}: {len(docs):,} documents, {sum(map(len, docs)):,} words", details)
