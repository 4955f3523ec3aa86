"""Making events of labelled spans and the arrows between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import product

from ...errors import ArglinkError
from ..notes import Notes
from ..reading import ReadRequest
from ..spelling import label_key
from .graphs import ARGUMENT, PART, REFERENT, Arrow, Frame, Graph, Mention


def add_frames(graphs: Sequence[Graph], request: ReadRequest) -> None:
    """Either of the request's `trigger_labels` and `arrows` tells the other."""
    notes = request.notes
    for graph in graphs:
        for arrow in graph.arrows:
            _check_ends(graph, arrow)
        take_span_arrows(graph, notes)
    spellings: dict[str, str] = {}
    for graph in graphs:
        for mention in graph.mentions.values():
            for label in mention.labels:
                spellings.setdefault(label_key(label), label)
    triggers = _trigger_labels(graphs, request, spellings)
    for label in request.trigger_labels:
        if label_key(label) not in spellings:  # a small file may lack a type, so it is no error
            (nearest,) = get_close_matches(label_key(label), spellings, n=1, cutoff=0)
            cause = "--trigger-labels that no span has"
            notes.add(cause, f"{label}; the nearest is {spellings[nearest]}")
    outward = request.arrows != "to-trigger" if request.arrows else _point_outward(graphs, triggers)
    if request.trigger_labels or not any(graph.preannotated for graph in graphs):
        names = ", ".join(sorted(spellings[label] for label in triggers))
        notes.readings.append(
            f"Triggers are the spans labelled {names}, and arrows point "
            f"{'from' if outward else 'to'} them (--trigger-labels, --arrows)."
        )
    for graph in graphs:
        events: dict[str, list[str]] = {}  # the ids of each trigger's frames
        for name, mention in graph.mentions.items():
            types = {label_key(label): label for label in mention.labels}
            for key in (key for key in types if key in triggers):
                events.setdefault(name, []).append(event := f"the event {key} on {name}")
                graph.add(event, Frame(mention.place, types[key], name))
            if name in events and not triggers.issuperset(types):
                notes.add(
                    "triggers whose other labels, no event types, are not read", mention.place
                )
        for arrow in graph.arrows:
            _link(graph, arrow, events, outward, notes)


def take_span_arrows(graph: Graph, notes: Notes) -> None:
    """Apply and remove the arrows that describe a span: its further pieces and its referent."""
    whole: dict[str, str] = {}  # for each further piece, the mention that it has joined

    def ends(arrow: Arrow) -> Iterator[str]:
        for end in (arrow.source, arrow.target):
            while end in whole:
                end = whole[end]
            yield end

    for arrow in graph.arrows:
        if arrow.label in (PART, REFERENT):
            _check_ends(graph, arrow)
    for first, piece in (ends(arrow) for arrow in graph.arrows if arrow.label == PART):
        if first != piece:
            one, other = graph.mentions[first], graph.mentions.pop(piece)
            quote = f"{one.quote} {other.quote}" if one.quote and other.quote else None
            labels = other.labels if one.labels == [ARGUMENT] else one.labels
            graph.mentions[first] = Mention(one.place, labels, [*one.parts, *other.parts], quote)
            whole[piece] = first
    arrows, graph.arrows = graph.arrows, []
    for arrow in arrows:
        source, target = ends(arrow)
        if arrow.label == REFERENT:
            if graph.referents.setdefault(source, target) != target:
                notes.drop("referents dropped: their argument has another", arrow.place)
        elif arrow.label != PART:
            graph.arrows.append(replace(arrow, source=source, target=target))


def _check_ends(graph: Graph, arrow: Arrow) -> None:
    for end in (arrow.source, arrow.target):
        if end not in graph.mentions:
            raise ArglinkError(f"{arrow.place}: there is no span {end!r}.")


def add_argument(
    graph: Graph, event: str, role: str, target: str, place: str, notes: Notes
) -> None:
    """An event cannot be its own argument, so the last arrow of a circle is dropped."""
    if graph.contains(target, event):
        notes.drop("arrows dropped: they would make an event its own argument", place)
    else:
        graph.frames[event].arguments.append((role, target))


def _link(
    graph: Graph, arrow: Arrow, events: dict[str, list[str]], outward: bool, notes: Notes
) -> None:
    head, tail = (arrow.source, arrow.target) if outward else (arrow.target, arrow.source)
    if head not in events and tail in events:
        head, tail = tail, head
        if arrow.directed:
            notes.add("arrows turned round: only their other end is a trigger", arrow.place)
    roles = [arrow.label] if arrow.label else graph.mentions[tail].labels
    if head not in events:
        notes.drop("arrows dropped: neither end is a trigger", arrow.place)
    elif head == tail:
        notes.drop("arrows dropped: they end where they start", arrow.place)
    elif tail in events and not arrow.directed:
        notes.drop("arrows dropped: they join two triggers and have no direction", arrow.place)
    elif graph.preannotated and not arrow.label:
        notes.drop("arrows dropped: they have no label, which would be the role", arrow.place)
    elif not roles:
        notes.drop("arrows dropped: neither they nor their argument has a label", arrow.place)
    else:
        if not arrow.label:
            notes["arrows without a label, given their argument's as the role"] += 1
        for event, role, target in product(events[head], roles, events.get(tail, [tail])):
            add_argument(graph, event, role, target, arrow.place, notes)


def _arrows(graphs: Sequence[Graph]) -> Iterator[tuple[Graph, Arrow]]:
    return ((graph, arrow) for graph in graphs for arrow in graph.arrows)


def _end_labels(graphs: Sequence[Graph]) -> list[tuple[set[str], set[str]]]:
    return [
        (set(graph.mentions[arrow.source].keys), set(graph.mentions[arrow.target].keys))
        for graph, arrow in _arrows(graphs)
        if arrow.directed
    ]


def _point_outward(graphs: Sequence[Graph], triggers: set[str]) -> bool:
    return sum(bool(a & triggers) - bool(b & triggers) for a, b in _end_labels(graphs)) >= 0


def _trigger_labels(
    graphs: Sequence[Graph], request: ReadRequest, spellings: dict[str, str]
) -> set[str]:
    source = request.path
    known = f"The spans' labels are: {', '.join(sorted(spellings.values())) or 'none'}."
    if request.trigger_labels:
        if wanted := {label_key(label) for label in request.trigger_labels} & spellings.keys():
            return wanted
        raise ArglinkError(f"{source}: no span has one of the --trigger-labels. {known}")
    if any(graph.preannotated for graph in graphs):
        return spellings.keys() - {ARGUMENT}
    pairs = _end_labels(graphs)
    starts, ends = ({label for pair in pairs for label in pair[side]} for side in (0, 1))
    if request.arrows is None and (both := starts & ends):
        raise ArglinkError(
            f"{source}: arrows both start and end at spans labelled {spellings[min(both)]}, so "
            f"they do not tell which are triggers. Say so with --trigger-labels. {known}"
        )
    if not (triggers := ends if request.arrows == "to-trigger" else starts):
        raise ArglinkError(
            f"{source}: no arrow tells which spans are triggers. Say so with --trigger-labels. "
            f"{known}"
        )
    return triggers
