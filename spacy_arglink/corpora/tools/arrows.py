"""Making events of labelled spans and the arrows between them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from ...errors import ArglinkError
from ..notes import Notes
from ..reading import ReadRequest
from .graphs import Arrow, Frame, Graph


def add_frames(graphs: Sequence[Graph], request: ReadRequest) -> None:
    """Either of the request's `trigger_labels` and `arrows` tells the other."""
    notes = request.notes
    for graph, arrow in _arrows(graphs):
        for end in (arrow.source, arrow.target):
            if end not in graph.mentions:
                raise ArglinkError(f"{arrow.place}: there is no span {end!r}.")
    spellings: dict[str, str] = {}
    for graph in graphs:
        for mention in graph.mentions.values():
            if mention.label:
                spellings.setdefault(mention.label.casefold(), mention.label)
    triggers = _trigger_labels(graphs, request, spellings)
    for label in request.trigger_labels:
        if label.casefold() not in spellings:  # a small file may lack a type, so it is no error
            (nearest,) = get_close_matches(label.casefold(), spellings, n=1, cutoff=0)
            cause = "--trigger-labels that no span has"
            notes.add(cause, f"{label}; the nearest is {spellings[nearest]}")
    outward = request.arrows != "to-trigger" if request.arrows else _point_outward(graphs, triggers)
    names = ", ".join(sorted(spellings[label] for label in triggers))
    notes.readings.append(
        f"Triggers are the spans labelled {names}, and arrows point "
        f"{'from' if outward else 'to'} them (--trigger-labels, --arrows)."
    )
    for graph in graphs:
        frames = {
            name: Frame(mention.place, mention.label, name)
            for name, mention in graph.mentions.items()
            if mention.label and mention.label.casefold() in triggers
        }
        for arrow in graph.arrows:
            _link(graph, arrow, frames, outward, notes)
        for name, frame in frames.items():
            graph.add(_frame_id(name), frame)


def _link(
    graph: Graph, arrow: Arrow, frames: dict[str, Frame], outward: bool, notes: Notes
) -> None:
    head, tail = (arrow.source, arrow.target) if outward else (arrow.target, arrow.source)
    if head not in frames and tail in frames:
        head, tail = tail, head
        if arrow.directed:
            notes.add("arrows turned round: only their other end is a trigger", arrow.place)
    role = arrow.label or graph.mentions[tail].label
    if head not in frames:
        notes.drop("arrows dropped: neither end is a trigger", arrow.place)
    elif head == tail:
        notes.drop("arrows dropped: they end where they start", arrow.place)
    elif tail in frames and not arrow.directed:
        notes.drop("arrows dropped: they join two triggers and have no direction", arrow.place)
    elif not role:
        notes.drop("arrows dropped: neither they nor their argument has a label", arrow.place)
    else:
        if not arrow.label:
            notes["arrows without a label, given their argument's as the role"] += 1
        frames[head].arguments.append((role, _frame_id(tail) if tail in frames else tail))


def _frame_id(mention: str) -> str:
    return f"the event on {mention}"


def _arrows(graphs: Sequence[Graph]) -> Iterator[tuple[Graph, Arrow]]:
    return ((graph, arrow) for graph in graphs for arrow in graph.arrows)


def _end_labels(graphs: Sequence[Graph]) -> list[tuple[str, str]]:
    def label(graph: Graph, name: str) -> str:
        return (graph.mentions[name].label or "").casefold()

    return [(label(g, a.source), label(g, a.target)) for g, a in _arrows(graphs) if a.directed]


def _point_outward(graphs: Sequence[Graph], triggers: set[str]) -> bool:
    return sum((start in triggers) - (end in triggers) for start, end in _end_labels(graphs)) >= 0


def _trigger_labels(
    graphs: Sequence[Graph], request: ReadRequest, spellings: dict[str, str]
) -> set[str]:
    source = request.path
    known = f"The spans' labels are: {', '.join(sorted(spellings.values())) or 'none'}."
    if request.trigger_labels:
        if wanted := {label.casefold() for label in request.trigger_labels} & spellings.keys():
            return wanted
        raise ArglinkError(f"{source}: no span has one of the --trigger-labels. {known}")
    starts, ends = ({pair[side] for pair in _end_labels(graphs)} - {""} for side in (0, 1))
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
