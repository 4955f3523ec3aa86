"""Our labels on whole news articles, as Docs. data/README.md has their layout."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import Argument, Event
from ..corpora.characters import tokenize
from ..errors import ArglinkError
from ..io.json_text import read_json_lines
from ..io.jsonl_reader import set_source
from ..io.validation import Integer, JsonObject, Label, validate
from ..io.versions import NEWS_LABELS
from .articles import Article, Articles

Tokens = tuple[Integer, Integer]  # the first and the last


class _Argument(JsonObject):
    role: Label
    span: Tokens
    quantity: float | None = None


class _Event(JsonObject):
    trigger: Tokens
    type: Label
    arguments: list[_Argument]


class NewsLabels(JsonObject):
    """The part of a record that a Doc can hold."""

    version: Integer
    source: Literal["ecb+", "meantime", "timeset", "rams"]
    document: Label
    checksum: str
    events: list[_Event]


def read_news(path: Path, articles: Articles, nlp: Language, notes: Counter[str]) -> Iterator[Doc]:
    """The Docs have the tokens of `nlp` and no sentences, like a user's raw text."""
    for place, record in read_json_lines(path):
        labels = validate(NewsLabels, record, f"{place}: record")
        NEWS_LABELS.check(labels.version, place)
        article = articles.find(labels.source, labels.document)
        if checksum(article) != labels.checksum:
            raise ArglinkError(
                f"{place}: the text of {labels.document} in {articles.assets} is not the one "
                "that was labelled. Fetch the corpora again."
            )
        yield _annotated(article, labels, nlp, notes, place)


def checksum(article: Article) -> str:
    return hashlib.sha256(" ".join(article.tokens).encode()).hexdigest()[:16]


def _annotated(
    article: Article, labels: NewsLabels, nlp: Language, notes: Counter[str], place: str
) -> Doc:
    marked = {t for e in labels.events for t in (e.trigger, *(a.span for a in e.arguments))}
    for first, last in marked:
        if not 0 <= first <= last < len(article.tokens):
            raise ArglinkError(f"{place}: the tokens {first}-{last} lie outside the text.")
    cuts = {cut for tokens in marked for cut in article.characters(*tokens)}
    doc = tokenize(article.text, cuts, nlp, notes, place)

    def span(tokens: Tokens) -> Span:
        return doc.char_span(*article.characters(*tokens))

    doc._.events = [
        Event(
            trigger=span(event.trigger),
            type=event.type,
            arguments=[
                Argument(role=a.role, span=span(a.span), quantity=a.quantity)
                for a in event.arguments
            ],
        )
        for event in labels.events
    ]
    return set_source(doc, f"{labels.source}/{labels.document}")
