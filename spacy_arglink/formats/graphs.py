"""What annotation tools share: spans of a text by character offsets, and links between them."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import Argument, Event
from ..errors import ArglinkError
from .characters import Counting, Range, countings, is_inside_word, tokenize, trim
from .jsonl_reader import set_source
from .nesting import inner_first
from .notes import Notes


@dataclass(frozen=True)
class Mention:
    place: str
    label: str | None
    parts: Sequence[Range]
    quote: str | None = None


@dataclass(frozen=True)
class Arrow:
    """A relation between two mentions, of which either may turn out to be the trigger."""

    place: str
    label: str | None
    source: str
    target: str
    directed: bool = True


@dataclass(frozen=True)
class Frame:
    """An event. Each argument is a role and the id of a mention or of another frame."""

    place: str
    type: str
    trigger: str
    arguments: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Graph:
    place: str
    id: Any
    text: str
    meta: dict[str, Any] = field(default_factory=dict)
    mentions: dict[str, Mention] = field(default_factory=dict)
    arrows: list[Arrow] = field(default_factory=list)
    frames: dict[str, Frame] = field(default_factory=dict)

    def add(self, name: str, item: Mention | Frame) -> None:
        known = self.mentions.get(name) or self.frames.get(name)
        if known is not None:
            raise ArglinkError(f"{item.place}: the id {name!r} is taken, by {known.place}.")
        if isinstance(item, Mention):
            self.mentions[name] = item
        else:
            self.frames[name] = item


def to_docs(graphs: Sequence[Graph], nlp: Language, notes: Notes) -> Iterator[Doc]:
    """Where events can be arguments, every trigger is a candidate, used as one or not."""
    nested = any(
        target in graph.frames
        for graph in graphs
        for frame in graph.frames.values()
        for _, target in frame.arguments
    )
    for graph in graphs:
        located = _locate(graph, notes)
        cuts = {edge for parts in located.values() for part in parts for edge in part}
        doc = tokenize(graph.text, cuts, nlp, notes, graph.place)
        spans = {name: [_span(doc, part) for part in parts] for name, parts in located.items()}
        doc._.events = events = _events(graph, spans, notes)
        triggers = set() if nested else {frame.trigger for frame in graph.frames.values()}
        candidates = [_cover(parts) for name, parts in spans.items() if name not in triggers]
        candidates += [argument.span for event in events for argument in event.arguments]
        # Sorted, unlabelled and once each: their order and repeats could hint at the roles.
        doc.spans["candidates"] = [
            doc[s:e] for s, e in sorted({(c.start, c.end) for c in candidates})
        ]
        yield set_source(doc, graph.id, graph.meta)


def _counting(graph: Graph) -> Counting:
    """The way that fits the most quotes. Without quotes, another than Python's must fit all."""
    mentions = graph.mentions.values()
    quoted = any(mention.quote for mention in mentions)
    tried = []
    for counting in countings(graph.text, quoted=quoted):
        fitting = sum(_fits(mention, graph.text, counting) for mention in mentions)
        if fitting == len(mentions):
            return counting
        tried.append((fitting * quoted, counting))
    return max(tried, key=lambda entry: entry[0])[1]


def _locate(graph: Graph, notes: Notes) -> dict[str, list[Range]]:
    """The mentions that the text bears out, with their parts as indices into it."""
    text, counting = graph.text, _counting(graph)
    if counting.habit:
        notes.add(f"documents whose offsets {counting.habit}", graph.place)
    located = {}
    for name, mention in graph.mentions.items():
        parts = _parts(mention, counting)
        if parts is None:
            offsets = ";".join(f"{start}-{end}" for start, end in mention.parts)
            notes.add(
                "spans dropped: their offsets are no range in the text",
                f"{mention.place}: {offsets}, in {len(text):,} characters",
            )
        elif mention.quote is not None and not _fits(mention, text, counting):
            found = " ".join(text[start:end] for start, end in parts)
            notes.add(
                "spans dropped: their offsets do not match their quoted text",
                f"{mention.place}: the text there is {found[:60]!r}, not {mention.quote[:60]!r}",
            )
        elif trimmed := [kept for part in parts if (kept := trim(text, part))]:
            if trimmed != parts:
                notes["spans trimmed of whitespace"] += 1
            if mention.quote is None and any(is_inside_word(text, i) for i in trimmed[0]):
                notes.add(
                    "spans kept that cut a word, and have no quote to check that against",
                    f"{mention.place}: {text[slice(*trimmed[0])][:60]!r}",
                )
            located[name] = sorted(trimmed)
        else:
            notes.add("spans dropped: they hold only whitespace", mention.place)
    return located


def _parts(mention: Mention, counting: Counting) -> list[Range] | None:
    parts = [found for part in mention.parts if (found := counting.locate(part))]
    return parts if len(parts) == len(mention.parts) else None


def _fits(mention: Mention, text: str, counting: Counting) -> bool:
    """Without a quote, the only evidence is that a span starts and ends with a word."""
    if (parts := _parts(mention, counting)) is None:
        return False
    if mention.quote is None:
        return all(
            trim(text, part) == part and not any(is_inside_word(text, edge) for edge in part)
            for part in parts
        )
    found = _plain("".join(text[start:end] for start, end in parts))
    # Label Studio writes a line break in a quote as a backslash and an n.
    return found in (_plain(mention.quote), _plain(mention.quote.replace("\\n", " ")))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(text.split()))


def _events(graph: Graph, spans: dict[str, list[Span]], notes: Notes) -> list[Event]:
    frames = graph.frames
    for frame in frames.values():
        if frame.trigger not in graph.mentions:
            raise ArglinkError(f"{frame.place}: there is no span {frame.trigger!r}.")
        for _, target in frame.arguments:
            if target not in graph.mentions and target not in frames:
                raise ArglinkError(f"{frame.place}: there is no span or event {target!r}.")
    inner = {name: [t for _, t in frame.arguments if t in frames] for name, frame in frames.items()}
    built: dict[str, Event] = {}
    for name in inner_first(inner, lambda name: frames[name].place):
        frame = frames[name]
        if (trigger := spans.get(frame.trigger)) is None:
            notes.add("events dropped with their trigger's span", frame.place)
            continue
        if len(trigger) > 1:
            notes.add("discontinuous triggers read as one span", frame.place)
        arguments = []
        for role, target in dict.fromkeys(frame.arguments):
            if target in built:
                event = built[target]
                arguments.append(Argument(role=role, span=event.trigger, event=event))
            elif parts := spans.get(target):
                pieces = parts if len(parts) > 1 else None
                arguments.append(Argument(role=role, span=_cover(parts), parts=pieces))
            else:
                notes.add("arguments dropped with their span", frame.place)
        if repeated := len(frame.arguments) - len(set(frame.arguments)):
            notes["repeated arguments read once"] += repeated
        built[name] = Event(trigger=_cover(trigger), type=frame.type, arguments=arguments)
    return [built[name] for name in frames if name in built]


def _span(doc: Doc, part: Range) -> Span:
    span = doc.char_span(*part)
    assert span is not None, "the tokens were cut to fit"
    return span


def _cover(parts: Sequence[Span]) -> Span:
    return parts[0].doc[parts[0].start : max(part.end for part in parts)]
