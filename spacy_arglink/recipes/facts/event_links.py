"""The event coreference of ECB+ and MEANTIME within each document, and the storylines."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...annotations import Event, Incident
from ...corpora.characters import CharRange, spans_at, tokenize
from ...corpora.events.cat import Markable
from ...errors import ArglinkError
from ...io.docbin import read_docs
from ...io.jsonl import source_of
from ...io.jsonl_reader import set_source
from ...pipe.fact_head import UNTYPED
from ..articles import Articles, CatArticle
from . import Dataset
from .storylines import read_plots, read_timelines

#: The labelled news takes its dev articles from the first five. The last four test story lines.
DEV_TOPICS = (11, 12, 14, 16, 23, 32, 33, 34, 35)
TEST_TOPICS = range(36, 46)
FIRST_PLOT_TEST_TOPIC = 32

_PLOTS = "annotated_data/v1.5/*/*.xml"


def datasets(assets: Path, corpus: Path, nlp: Language) -> Iterator[Dataset]:
    articles = Articles(assets)
    splits: dict[str, list[str]] = {"train": [], "dev": [], "test": []}
    for name in sorted(articles.ecb_sentences):
        topic = int(name.split("_")[0])
        split = "test" if topic in TEST_TOPICS else "dev" if topic in DEV_TOPICS else "train"
        splits[split].append(name)
    for split, names in splits.items():
        notes = Counter[str]()
        docs = [_ecb(articles, name, nlp, notes, whole=split == "test") for name in names]
        yield f"ecb-incidents-{split}", docs, notes

    held_out = {source_of(doc).get("id") for doc in read_docs(corpus / "news-dev.spacy", nlp.vocab)}
    notes, docs = Counter[str](), []
    for name in articles.cat_documents("meantime"):
        if (source := f"meantime/{name}") not in held_out:
            article = articles.find_cat("meantime", name)
            mentions = [m for m in article.labels.markables if m.tag == "EVENT_MENTION"]
            last = max((token.sentence for m in mentions for token in m.tokens), default=0)
            docs.append(_annotated(article, mentions, last, source, nlp, notes))
    yield "meantime-incidents-train", docs, notes

    yield from _plots(assets / "eventstoryline", nlp)
    notes = Counter[str]()
    yield (
        "timeset-links-test",
        list(read_timelines(assets / "timeset/data/brat/test", nlp, notes)),
        notes,
    )


def _plots(folder: Path, nlp: Language) -> Iterator[Dataset]:
    splits: dict[str, list[Path]] = {"train": [], "dev": [], "test": []}
    if not (paths := sorted(folder.glob(_PLOTS))):
        raise ArglinkError(f"{folder} has no {_PLOTS}. Fetch eventstoryline.")
    for path in paths:
        topic = int(path.parent.name)
        split = (
            "test" if topic >= FIRST_PLOT_TEST_TOPIC else "dev" if topic in DEV_TOPICS else "train"
        )
        splits[split].append(path)
    for split, paths in splits.items():
        notes = Counter[str]()
        yield f"plots-{split}", [read_plots(path, nlp.vocab, notes) for path in paths], notes


def _ecb(articles: Articles, name: str, nlp: Language, notes: Counter[str], *, whole: bool) -> Doc:
    """Most of an article follows its last annotated sentence, and is not worth encoding."""
    article, checked = articles.find_cat("ecb+", name), articles.ecb_sentences[name]
    mentions = [
        markable
        for markable in article.labels.markables
        if "ACTION" in markable.tag and markable.tokens and markable.tokens[0].sentence in checked
    ]
    last = article.kept[-1].sentence if whole else max(checked)
    return _annotated(article, mentions, last, f"ecb+/{name}", nlp, notes)


def _annotated(
    article: CatArticle,
    mentions: Collection[Markable],
    last_sentence: int,
    source: str,
    nlp: Language,
    notes: Counter[str],
) -> Doc:
    instances = article.labels.instances()
    chains: dict[CharRange, Markable] = {}
    for mention in mentions:
        if (place := article.locate(mention.tokens)) is None or place in chains:
            notes["mentions left out, without words of their own"] += 1
        else:
            chains[place] = instances.get(mention, mention)
    _, end = article.locate([t for t in article.kept if t.sentence <= last_sentence]) or (0, 0)
    doc = tokenize(article.text[:end], {cut for part in chains for cut in part}, nlp, notes, source)
    events = [Event(trigger=span, type=UNTYPED) for span in spans_at(doc, chains)]
    groups: dict[Markable, list[Event]] = {}
    for event, chain in zip(events, chains.values(), strict=True):
        groups.setdefault(chain, []).append(event)
    doc._.events = events
    doc._.incidents = [Incident(events=group) for group in groups.values()]
    doc._.triggers_partial = True
    doc._.gold_fields = {"events.arguments": False}
    return set_source(doc, source)
