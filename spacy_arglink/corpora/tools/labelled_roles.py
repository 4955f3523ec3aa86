"""Roles from the spans' labels, for corpora whose links are unnamed or were never drawn."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from spacy.tokens import Doc, Span

from ...text.sentences import sentence_starts
from ..notes import Notes
from .graphs import ARGUMENT, TIME, Frame, Graph


def take_roles_from_labels(
    graph: Graph, doc: Doc, spans: Mapping[str, Sequence[Span]], notes: Notes
) -> None:
    """Rename the arguments, and link each other span to the nearest trigger of its sentence."""
    on_trigger: dict[str, list[Frame]] = {}
    for frame in graph.frames.values():
        on_trigger.setdefault(frame.trigger, []).append(frame)
    roles = {
        name: labels
        for name, mention in graph.mentions.items()
        if name not in on_trigger and (labels := [x for x in mention.labels if x != ARGUMENT])
    }
    linked = {target for frame in graph.frames.values() for _, target in frame.arguments}
    for frame in graph.frames.values():
        arguments = []
        for role, target in frame.arguments:
            labels = [role] if role == TIME else roles.get(target, [role])
            if labels != [role]:
                notes["arguments given their span's label as the role"] += 1
            arguments += [(label, target) for label in labels]
        frame.arguments[:] = arguments

    starts = sentence_starts(doc)
    located = [name for name in on_trigger if name in spans]
    by_sentence: dict[int, list[str]] = {}
    for trigger in located:
        by_sentence.setdefault(bisect_right(starts, spans[trigger][0].start), []).append(trigger)
    for name in (name for name in roles if name in spans and name not in linked):
        span, place = spans[name][0], graph.mentions[name].place
        near = by_sentence.get(bisect_right(starts, span.start), located[: len(located) == 1])
        if not near:
            notes.add("spans left without a link: their sentence has no trigger", place)
            continue
        if len(near) > 1:
            notes.add("spans linked to the nearest of their sentence's triggers, a guess", place)
        else:
            notes["spans linked to their sentence's or their document's only trigger"] += 1
        _, nearest = min((_gap(span, spans[trigger][0]), trigger) for trigger in near)
        for frame in on_trigger[nearest]:
            frame.arguments.extend((role, name) for role in roles[name])


def _gap(one: Span, other: Span) -> int:
    return max(one.start - other.end, other.start - one.end)
