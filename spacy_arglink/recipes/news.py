"""Our labels on whole news articles, as Docs. data/README.md has their layout."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import Argument, Event, EventLink, Incident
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
    referent: Tokens | None = None


class _Event(JsonObject):
    trigger: Tokens
    type: Label
    arguments: list[_Argument]
    status: Literal["actual", "negated", "possible"] = "actual"
    time: Tokens | None = None
    date: str | None = None
    incident: Integer | None = None  # None for an event that is mentioned once

    def spans(self) -> list[Tokens]:
        inner = [tokens for a in self.arguments for tokens in (a.span, a.referent)]
        return [tokens for tokens in (self.trigger, self.time, *inner) if tokens]


class _Link(JsonObject):
    kind: Literal["cause", "before"]
    source: Integer  # an index in `events`
    target: Integer


class NewsLabels(JsonObject):
    """The part of a record that a Doc can hold."""

    version: Integer
    source: Literal["ecb+", "meantime", "timeset", "rams"]
    document: Label
    checksum: str
    reference_date: str | None = None
    events: list[_Event]
    links: list[_Link] = []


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
    marked = {tokens for event in labels.events for tokens in event.spans()}
    for first, last in marked:
        if not 0 <= first <= last < len(article.tokens):
            raise ArglinkError(f"{place}: the tokens {first}-{last} lie outside the text.")
    for link in labels.links:
        if not all(0 <= end < len(labels.events) for end in (link.source, link.target)):
            raise ArglinkError(f"{place}: the link {link.source}-{link.target} names no event.")
    cuts = {cut for tokens in marked for cut in article.characters(*tokens)}
    doc = tokenize(article.text, cuts, nlp, notes, place)

    def span(tokens: Tokens) -> Span:
        found = doc.char_span(*article.characters(*tokens))
        assert found is not None  # the tokens were cut at its ends
        return found

    doc._.events = events = [
        Event(
            trigger=span(event.trigger),
            type=event.type,
            arguments=[
                Argument(
                    role=a.role,
                    span=span(a.span),
                    quantity=a.quantity,
                    referent=span(a.referent) if a.referent else None,
                )
                for a in event.arguments
            ],
            status=event.status,
            time=span(event.time) if event.time else None,
            date=event.date,
        )
        for event in labels.events
    ]
    mentions: dict[int, list[Event]] = {}
    for labelled, event in zip(labels.events, events, strict=True):
        if labelled.incident is not None:
            mentions.setdefault(labelled.incident, []).append(event)
    doc._.incidents = [Incident(events=group) for group in mentions.values()]
    doc._.event_links = [
        EventLink(source=events[link.source], target=events[link.target], kind=link.kind)
        for link in labels.links
    ]
    doc._.reference_date = labels.reference_date
    # The labels are complete, so an article without a time teaches that its events have none.
    fields = ["events.time", "events.date", "events.arguments.referent"]
    doc._.gold_fields = dict.fromkeys([*fields, "event_links.cause", "event_links.before"], True)
    return set_source(doc, f"{labels.source}/{labels.document}")
