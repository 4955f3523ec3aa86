"""What `event_status` learns from: UDS with PropBank, and MEANTIME's factuality."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...annotations import Event
from ...corpora.events.cat import read_cat
from ...errors import ArglinkError
from ...io.docbin import read_docs
from ...io.jsonl import source_of
from ...io.jsonl_reader import set_source
from ...pipe.fact_head import UNTYPED
from . import Dataset, uds
from .propbank import read_passages

_MEANTIME = "data/*/intra_cross-doc_annotation/corpus_*/*.xml"


def datasets(assets: Path, corpus: Path, nlp: Language) -> Iterator[Dataset]:
    ratings, held_out = uds.read_ratings(assets), set[str]()
    for split in ("test", "dev", "train"):
        notes = Counter[str]()
        passages = list(read_passages(assets, split, nlp.vocab, notes))
        if split == "train":
            docs = [uds.for_training(each, ratings[split], held_out, notes) for each in passages]
        else:
            docs = [uds.for_scoring(each, ratings[split], notes) for each in passages]
            held_out.update(sentence.text for doc in docs for sentence in doc.sents)
        yield f"uds-{split}", [doc for doc in docs if doc._.events], notes

    if not (paths := sorted((assets / "meantime").glob(_MEANTIME))):
        raise ArglinkError(f"{assets / 'meantime'} has no {_MEANTIME}. Fetch meantime.")
    dev = {source_of(doc).get("id") for doc in read_docs(corpus / "news-dev.spacy", nlp.vocab)}
    docs, notes = [], Counter[str]()
    for path in paths:
        if (name := f"meantime/{path.name.partition('_')[0]}") in dev:
            notes["articles left out, as they are in the dev news"] += 1
        else:
            docs.append(set_source(read_factuality(path, nlp.vocab, notes), name))
    yield "meantime-status-train", docs, notes


def read_factuality(path: Path, vocab: Vocab, notes: Counter[str]) -> Doc:
    """The sentences of a MEANTIME article that have an event with a status."""
    article, labelled = read_cat(path), []
    for mention in article.markables:
        if mention.tag == "EVENT_MENTION":
            tokens = [token for token in mention.tokens if token.text]
            if tokens and (status := meantime_status(mention.attributes)):
                labelled.append((tokens[0], status))
            else:
                notes["mentions left out, without factuality"] += 1
    sentences = {token.sentence for token, _ in labelled}
    tokens = [token for token in article.tokens if token.sentence in sentences and token.text]
    doc = Doc(
        vocab,
        words=[token.text for token in tokens],
        sent_starts=[i == 0 or t.sentence != tokens[i - 1].sentence for i, t in enumerate(tokens)],
    )
    places = {token: i for i, token in enumerate(tokens)}
    doc._.events = [
        Event(trigger=doc[places[token] : places[token] + 1], type=UNTYPED, status=status)
        for token, status in labelled
    ]
    doc._.triggers_partial = True
    doc._.gold_fields = {"events.status": True, "events.arguments": False}
    return doc


def meantime_status(attributes: Mapping[str, str]) -> str | None:
    """A special case is a generic event, or a clause of a conditional."""
    values = [attributes.get(key) for key in ("polarity", "certainty", "time", "special_cases")]
    if not all(values):
        return None
    if values[0] == "NEG":
        return "negated"
    return "actual" if values == ["POS", "CERTAIN", "NON_FUTURE", "NONE"] else "possible"
