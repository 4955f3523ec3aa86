"""The data of `event_time`: PropBank, and the labelled news with PropBank's extent for a time."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...annotations import Argument, Event, update_events
from ...io.docbin import read_docs
from ...pipe.fact_head import UNTYPED
from ...text.sentences import sentence_starts
from . import Dataset
from .propbank import Predicate, read_passages

_PREPOSITIONS = {"on", "in", "at", "during", "over"}
# An article before such a time is its own. In "an April 2007 shooting" it is the noun's.
_TAKES_ARTICLE = re.compile(
    r"(?![A-Z]).*\b(second|minute|hour|day|night|morning|afternoon|evening|week|weekend|month"
    r"|quarter|year|decade|century|spring|summer|autumn|fall|winter|season|time|past|future"
    r"|start|beginning|end|\d+0s|\d+(st|nd|rd|th))s?\b"
)
_DATELINES = (
    "{0:%A}, {0:%B} {0.day}, {0.year}",
    "{0:%A} {0.day} {0:%B} {0.year}",
    "{0:%B} {0.day}, {0.year}",
    "Published {0:%b} {0.day}, {0.year}",
    "Updated: {0:%A}, {0:%B} {0.day}, {0.year}",
)
_HEADLINE_WORDS, _OPENING_WORDS = 25, 70


def datasets(assets: Path, corpus: Path, nlp: Language) -> Iterator[Dataset]:
    """`corpus` must hold the labelled news."""
    for split in ("train", "dev"):
        notes = Counter[str]()
        docs = read_docs(corpus / f"news-{split}.spacy", nlp.vocab)
        yield f"time-news-{split}", [with_whole_phrases(doc, notes) for doc in docs], notes
        if split == "train":
            rng = random.Random(0)
            openings = [opening for doc in docs if (opening := with_dateline(doc, nlp, rng))]
            yield "time-datelines-train", openings, Counter()
    held_out = set[str]()
    for split in ("test", "dev", "train"):
        notes, docs = Counter[str](), []
        for passage in read_passages(assets, split, nlp.vocab, notes):
            doc, predicates = passage.doc, passage.predicates or []
            if split == "train":
                kept = [p for p in predicates if p.word.sent.text not in held_out]
                notes["predicates left out, as dev or test has them"] += len(predicates) - len(kept)
                predicates = kept
            else:
                held_out.update(sentence.text for sentence in doc.sents)
            if predicates:
                doc._.events = [event for p in predicates for event in _events(p, notes)]
                doc._.gold_fields = {"events.time": True}
                docs.append(doc)
        yield f"time-propbank-{split}", docs, notes


def with_whole_phrases(doc: Doc, notes: Counter[str]) -> Doc:
    """Our guideline marks "Friday" where PropBank marks "on Friday"."""
    triggers = {event.trigger.start for event in doc._.events}

    def extend(_: int, event: Event) -> Event:
        if event.time is None:
            return event
        phrase = _phrase(event.time, triggers)
        notes["times"] += 1
        notes["times extended to their phrase"] += len(phrase) > len(event.time)
        return replace(event, time=phrase)

    update_events(doc, extend)
    return doc


def _phrase(time: Span, triggers: set[int]) -> Span:
    doc, start = time.doc, time.start

    def preceded_by(words: set[str]) -> bool:
        return start > 0 and doc[start - 1].lower_ in words

    if doc[time.end : time.end + 1].text in ("'s", "’s"):  # "in Friday's attack"
        return time
    if preceded_by({"a", "an", "the"}):
        if time.end in triggers or not _TAKES_ARTICLE.match(time.text):
            return time
        start -= 1
    return doc[start - preceded_by(_PREPOSITIONS) : time.end]


def with_dateline(doc: Doc, nlp: Language, rng: random.Random) -> Doc | None:
    """An article's opening, with a publication date below its headline. None without a headline.

    Pasted articles often have such a line, the training news seldom, and it is no event's time.
    """
    bounds = [*sentence_starts(doc), len(doc)]
    body = bounds[1]
    if len(bounds) < 3 or body > _HEADLINE_WORDS or "\n" not in doc[body - 1].text:
        return None
    end = next((bound for bound in bounds if bound >= _OPENING_WORDS), len(doc))
    written = doc._.reference_date
    day = (
        date.fromisoformat(written)
        if written
        else date(2005, 1, 1) + timedelta(rng.randrange(7000))
    )
    gap = rng.choice(["\n", "\n", "\n\n"])  # a single break does not end a sentence
    line = nlp.make_doc(gap + rng.choice(_DATELINES).format(day) + gap)
    tokens = [*doc[: body - 1], *line, *doc[body:end]]
    opening = Doc(doc.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])

    def moved(span: Span) -> Span:
        shift = len(line) - 1 if span.start >= body else 0
        return opening[span.start + shift : span.end + shift]

    opening._.events = [
        Event(trigger=moved(e.trigger), type=e.type, time=e.time and moved(e.time))
        for e in doc._.events
        if max(e.trigger.end, (e.time or e.trigger).end) <= end
    ]
    opening._.gold_fields = {"events.time": True}
    return opening


def _events(predicate: Predicate, notes: Counter[str]) -> list[Event]:
    """An event holds one time, so a predicate is repeated for each further ARGM-TMP."""
    roles = [role for role in predicate.roles if role.label_.startswith("ARG")]
    times = [role for role in roles if role.label_ == "ARGM-TMP"]
    notes["times"] += len(times)
    notes["times after a predicate's first"] += len(times[1:])
    event = Event(trigger=predicate.word, type=UNTYPED)
    arguments = [Argument(role=role.label_, span=role) for role in roles]
    first = replace(event, arguments=arguments, time=times[0] if times else None)
    return [first, *(replace(event, time=time) for time in times[1:])]
