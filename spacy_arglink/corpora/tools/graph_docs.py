"""From annotation graphs to Docs with events."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...annotations import Argument, Event
from ...annotations.coverage import set_gold_fields
from ...annotations.dates import set_reference_date
from ...annotations.groups import set_candidates
from ...annotations.nesting import inner_first
from ...errors import ArglinkError
from ...io.jsonl_reader import check_length, set_source
from ..characters import spans_at, tokenize
from ..discourse.relations import cover
from ..notes import Notes
from .graphs import STATUS, TIME, Graph
from .labelled_roles import take_roles_from_labels
from .locating import locate

UNANNOTATED = "documents without any annotation, kept as having no events"


def to_docs(
    graphs: Sequence[Graph], nlp: Language, notes: Notes, roles_from_labels: bool = False
) -> Iterator[Doc]:
    """Where events can be arguments, every trigger is a candidate, used as one or not."""
    for graph in graphs:  # before `locate`, which goes over each text several times
        check_length(graph.text, nlp, graph.place)
        _check_ids(graph, notes)
    links = [
        (graph, *link) for graph in graphs for f in graph.frames.values() for link in f.arguments
    ]
    nested = any(target in graph.frames for graph, role, target in links if role != TIME)
    # Where one document has a time or a referent, the others say that they have none.
    marked = {
        "events.time": any(role == TIME for _, role, _ in links),
        "events.arguments.referent": any(graph.referents for graph in graphs),
    }
    for graph, located in zip(graphs, locate(graphs, notes), strict=True):
        if not graph.mentions:
            notes.add(UNANNOTATED, graph.place)
        cuts = {edge for parts in located.values() for part in parts for edge in part}
        doc = tokenize(graph.original or graph.text, cuts, nlp, notes, graph.place)
        spans = {name: spans_at(doc, parts) for name, parts in located.items()}
        if roles_from_labels:
            take_roles_from_labels(graph, doc, spans, notes)
        doc._.events = events = _events(graph, spans, notes)
        # The words of a dropped trigger must not train as no trigger.
        doc._.triggers_partial = len(events) < len(graph.frames)
        set_gold_fields(doc, {path: True for path in marked if marked[path]})
        set_reference_date(doc, graph.reference_date)
        frames = graph.frames.values()
        others = {target for frame in frames for role, target in frame.arguments if role == TIME}
        others |= {*graph.referents.values(), *(frame.trigger for frame in frames if not nested)}
        candidates = [cover(parts) for name, parts in spans.items() if name not in others]
        candidates += [argument.span for event in events for argument in event.arguments]
        set_candidates(doc, candidates)
        yield set_source(doc, graph.id, graph.meta)


def _check_ids(graph: Graph, notes: Notes) -> None:
    frames = graph.frames
    for frame in frames.values():
        if frame.trigger not in graph.mentions:
            raise ArglinkError(f"{frame.place}: there is no span {frame.trigger!r}.")
        for _, target in frame.arguments:
            if target not in graph.mentions and target not in frames:
                raise ArglinkError(f"{frame.place}: there is no span or event {target!r}.")
    events = {*frames, *(frame.trigger for frame in frames.values())}
    for target in sorted(graph.attributes.keys() - events):
        for name in graph.attributes[target]:
            notes[f"attributes {name!r} not read: they belong to no event"] += 1


def _events(graph: Graph, spans: dict[str, list[Span]], notes: Notes) -> list[Event]:
    frames = graph.frames
    inner = {name: [t for _, t in frame.arguments if t in frames] for name, frame in frames.items()}
    built: dict[str, Event] = {}
    for name in inner_first(inner, lambda name: frames[name].place):
        frame = frames[name]
        if (trigger := spans.get(frame.trigger)) is None:
            notes.drop(
                "events dropped with their trigger, which makes the document's triggers partial",
                frame.place,
            )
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
                named = spans.get(graph.referents.get(target, ""))
                referent = cover(named) if named else None
                arguments.append(
                    Argument(role=role, span=cover(parts), parts=pieces, referent=referent)
                )
            else:
                notes.drop("arguments dropped with their span", frame.place)
        if repeated := len(frame.arguments) - len(set(frame.arguments)):
            notes["repeated arguments read once"] += repeated
        times = [argument.span for argument in arguments if argument.role == TIME]
        for _ in times[1:]:
            notes.drop("times dropped: their event has another", frame.place)
        attributes = {**graph.attributes.get(frame.trigger, {}), **graph.attributes.get(name, {})}
        status = attributes.pop(STATUS, None)
        built[name] = Event(
            trigger=cover(trigger),
            type=frame.type,
            arguments=[argument for argument in arguments if argument.role != TIME],
            status=status,
            time=times[0] if times else None,
            attributes=attributes or None,
        )
    return [built[name] for name in frames if name in built]
