"""People's links between events: the plots of EventStoryLine and the timelines of TimeSET."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...annotations import Event, EventLink
from ...corpora.characters import spans_at, tokenize
from ...corpora.events.cat import read_cat
from ...errors import ArglinkError
from ...io.files import read_text
from ...io.jsonl_reader import set_source
from ...pipe.fact_head import UNTYPED
from ...tasks.event_links.gold import BEFORE, CAUSE, PLOTS

#: EventStoryLine's guideline gives these events no plot links.
_NO_PLOT = ("REPORTING", "ASPECTUAL", "PERCEPTION")
_EVENT = re.compile(r"^(T\d+)\tevent (\d+) (\d+)\t", re.MULTILINE)
_FRAME = re.compile(r"^(E\d+)\tevent:(T\d+)", re.MULTILINE)
_THEN = re.compile(r"^R\d+\tAFTER Arg1:(E\d+) Arg2:(E\d+)", re.MULTILINE)  # Arg2 is the later


def read_plots(path: Path, vocab: Vocab, notes: Counter[str]) -> Doc:
    """The annotated sentences of an EventStoryLine article, with plot links as causes."""
    article = read_cat(path)
    actions = [m for m in article.markables if "ACTION" in m.tag and m.tokens]
    sentences = {action.tokens[0].sentence for action in actions}
    tokens = [token for token in article.tokens if token.sentence in sentences and token.text]
    doc = Doc(
        vocab,
        words=[token.text for token in tokens],
        sent_starts=[i == 0 or t.sentence != tokens[i - 1].sentence for i, t in enumerate(tokens)],
    )
    places = {token: i for i, token in enumerate(tokens)}
    events, by_extent = {}, dict[tuple[int, int], Event]()
    for action in actions:
        found = [places[t] for t in action.tokens if t in places]
        if found and not action.tag.endswith(_NO_PLOT):
            start, end = min(found), max(found) + 1
            event = Event(trigger=doc[start:end], type=UNTYPED)
            events[action] = by_extent.setdefault((start, end), event)
    links = {}
    for relation in (r for r in article.relations if r.tag == "PLOT_LINK"):
        ends = [events[end] for end in (*relation.sources, *relation.targets) if end in events]
        if len(ends) != 2 or ends[0] is ends[1]:
            notes["plot links left out, without two events"] += 1
            continue
        source, target = ends[
            :: -1 if relation.attributes.get("relType") == "FALLING_ACTION" else 1
        ]
        links[frozenset(map(id, ends))] = EventLink(source=source, target=target, kind=CAUSE)
    doc._.events, doc._.event_links = list(by_extent.values()), list(links.values())
    doc.spans[PLOTS] = list(doc.sents)
    doc._.triggers_partial = True
    doc._.gold_fields = {"events.arguments": False, "event_links.cause": False}
    return set_source(doc, f"eventstoryline/{path.name.partition('.')[0]}")


def read_timelines(folder: Path, nlp: Language, notes: Counter[str]) -> Iterator[Doc]:
    """TimeSET marks only an article's main events, and links each to the next."""
    if not (paths := sorted(folder.glob("*.ann"))):
        raise ArglinkError(f"{folder} has no .ann file. Fetch timeset.")
    for path in paths:
        labels, text = read_text(path), read_text(path.with_suffix(".txt"))
        ranges = {name: (int(start), int(end)) for name, start, end in _EVENT.findall(labels)}
        doc = tokenize(
            text, {cut for part in ranges.values() for cut in part}, nlp, notes, str(path)
        )
        spans = spans_at(doc, ranges.values())
        events = {n: Event(trigger=s, type=UNTYPED) for n, s in zip(ranges, spans, strict=True)}
        frames = {frame: events[name] for frame, name in _FRAME.findall(labels)}
        doc._.events = list(events.values())
        doc._.event_links = [
            EventLink(source=frames[first], target=frames[second], kind=BEFORE)
            for first, second in _THEN.findall(labels)
        ]
        doc._.triggers_partial = True
        doc._.gold_fields = {"events.arguments": False, "event_links.before": False}
        yield set_source(doc, f"timeset/{path.stem}")
