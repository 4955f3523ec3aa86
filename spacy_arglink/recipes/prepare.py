"""The fetched corpora to DocBin files."""

from __future__ import annotations

from collections import Counter
from importlib import import_module
from pathlib import Path

from spacy.tokens import Doc
from wasabi import msg

from ..corpora.catalogue import FORMATS, ReadRequest
from ..corpora.conversion import blank
from ..corpora.events.rams import read_multiplicities
from ..corpora.summary import count_contents
from ..errors import ArglinkError
from ..io.docbin import write_docs
from ..io.files import replacing
from .articles import Articles
from .assets import ASSETS, select
from .corrections import add_triggers, apply_corrections
from .facts import FACT_HEADS
from .news import read_news

ONTOLOGY = Path("scorer/event_role_multiplicities.txt")


def convert(
    assets: Path,
    corpus: Path,
    corrections: Path | None = None,
    triggers: Path | None = None,
    only: str = "",
) -> None:
    """Convert RAMS and GUM, or the corpora in ONLY, from ASSETS to DocBin files in CORPUS.

    CORRECTIONS relabels training events of RAMS, and TRIGGERS marks those of GUM's training
    documents. Dev and test stay as they are.
    """
    nlp = blank("en")
    for name in select(only):
        if (format := ASSETS[name].format) is None:
            msg.warn(f"{name} is not converted: there is no reader for it")
            continue
        if name == "rams":
            ontology = assets / name / ONTOLOGY
            read_multiplicities(ontology)  # reports a fault at its source, and before training
            with replacing(corpus / "ontology.txt") as copy:
                copy.write_bytes(ontology.read_bytes())
        for split in ASSETS[name].splits:
            request, notes = ReadRequest(assets / name, nlp, split), Counter[str]()
            docs = list(FORMATS[format].read(request))
            if corrections and (name, split) == ("rams", "train"):
                apply_corrections(docs, corrections, notes)
            if triggers and (name, split) == ("gum", "train"):
                add_triggers(docs, triggers, notes)
            _write(docs, corpus / f"{name}-{split}.spacy", notes)
            for line in request.notes.lines():
                msg.text(line)


def convert_news(assets: Path, corpus: Path, labels: Path) -> None:
    """Join news-train.jsonl and news-dev.jsonl in LABELS with their texts in ASSETS."""
    nlp, articles = blank("en"), Articles(assets)
    for split in ("train", "dev"):
        notes = Counter[str]()
        docs = list(read_news(labels / f"news-{split}.jsonl", articles, nlp, notes))
        _write(docs, corpus / f"news-{split}.spacy", notes)


def convert_facts(heads: str, assets: Path, corpus: Path) -> None:
    """Write what HEADS, separated by commas, learn from besides the labelled news, to CORPUS."""
    for head in heads.replace(",", " ").split():
        if head not in FACT_HEADS:
            raise ArglinkError(f"Expected any of {', '.join(FACT_HEADS)}, not {head!r}.")
        recipe = import_module(f"{__package__}.facts.{head}")
        for name, docs, notes in recipe.datasets(assets, corpus, blank("en")):
            _write(docs, corpus / f"{name}.spacy", notes)


def _write(docs: list[Doc], path: Path, notes: Counter[str]) -> None:
    write_docs(docs, path)
    counts = count_contents(docs) + notes
    msg.good(str(path), ", ".join(f"{count:,} {what}" for what, count in counts.items()))
