"""One document's text, with its results marked in it and their labels beside it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from spacy.tokens import Doc, Span

from ..annotations import Argument, DiscourseRelation, Event, EventLink
from ..annotations.fields import ResultType
from ..annotations.layers import (
    ARGUMENT,
    CLAUSE_RELATIONS,
    EVENT,
    EVENTS,
    INCIDENTS,
    LINKS,
    PREDICATES,
    RELATION,
    RELATIONS,
)
from ..annotations.results import anchor_of, annotated_layers, spans_of
from ..annotations.senses import unrepeated
from ..annotations.types import describe_relation
from ..io.jsonl import EventIndex
from ..io.sense_names import CAUSE, EFFECT, connective_text, relation_name, side_names
from ..io.tables.graph import IncidentGraph
from ..io.type_names import plain_role, plain_type
from .drawing import Drawing
from .page import Markup, element
from .tooltips import field_lines
from .wording import STATUS_NAMES, attribute_lines, is_weak, opening_words, scored

#: Whether to flag an event, one of its arguments or one of `discourse_relations` as wrong.
Judge = Callable[[Event | DiscourseRelation, Argument | None], bool]

#: For each kind of link: what its source is to its target, and its target to its source.
_LINK_ENDS = {"cause": (CAUSE, EFFECT), "before": ("Earlier", "Later")}


def sheet(doc: Doc, marks: set[str], is_wrong: Judge = lambda *_: False) -> Markup:
    """The kinds of mark that it draws are added to `marks`.

    Labels stand outside the sentences, so that searching or copying meets the text alone.
    """
    drawn, layers = _Sheet(doc, marks, is_wrong), annotated_layers(doc)
    index = EventIndex(layers.pop(EVENTS, []))
    graph = IncidentGraph(index, layers.pop(INCIDENTS, []), layers.pop(LINKS, []))
    for number, event in enumerate(index.events):
        drawn.add_event(f"e{number}", event, graph.node_of[number])
    for nodes, link in graph.links.items():
        drawn.add_link(link, nodes, graph, index)
    relations = layers.pop(RELATIONS, [])
    for number, relation in enumerate(relations):
        drawn.add_relation(f"r{number}", relation, in_first_layer=True)
    for number, relation in enumerate(unrepeated(layers.pop(CLAUSE_RELATIONS, []), relations)):
        drawn.add_relation(f"c{number}", relation, in_first_layer=False)
    for number, predicate in enumerate(layers.pop(PREDICATES, [])):
        drawn.add_predicate(f"p{number}", predicate)
    for layer, results in layers.items():
        for number, result in enumerate(results):
            drawn.add_result(f"{layer.name}-{number}", layer.result, result)
    return drawn.markup()


class _Sheet(Drawing):
    def __init__(self, doc: Doc, marks: set[str], is_wrong: Judge) -> None:
        super().__init__(doc, marks)
        self.is_wrong = is_wrong

    def add_event(self, key: str, event: Event, incident: int) -> None:
        name, attributes = plain_type(event.type), attribute_lines(event.attributes)
        tip = [scored(name, event.score), event.type]
        looks = _weak(event.score)
        if event.status:
            tip.append(scored(f"status: {STATUS_NAMES[event.status].lower()}", event.status_score))
            looks += [] if event.status == "actual" else [event.status]
        self.add_trigger(key, event.trigger, "trigger", *looks)
        label = self.label(
            key,
            name,
            event.type,
            [*tip, *field_lines(EVENT, event), *attributes],
            ["event", *looks, *self._wrong(event)],
            attributes,
            data_word=event.trigger.text,
            data_incident=incident,
        )
        self.beside[self.sentence(event.trigger)].append(label)
        for argument in event.arguments:
            self._add_argument(key, event, argument)
        if event.time is not None:
            self.add_role(key, "When", [event.time])

    def add_link(
        self, link: EventLink, nodes: tuple[int, int], graph: IncidentGraph, index: EventIndex
    ) -> None:
        """Each end is a role of the other's incident, whichever of its mentions is chosen."""
        ends = zip(("source", "target"), _LINK_ENDS[link.kind], nodes, nodes[::-1], strict=True)
        for end, name, node, other in ends:
            event, facts = getattr(link, end), graph.facts[node]
            status = (
                STATUS_NAMES[facts.status].lower() if facts.status not in (None, "actual") else ""
            )
            notes = [note for note in (plain_type(facts.type), status, facts.date) if note]
            data = {"data_end": end, "data_to": f"e{index(event)}"}
            self.add_role(f"i{other}", name, [event.trigger], link.score, notes, (), **data)

    def add_relation(self, key: str, relation: DiscourseRelation, in_first_layer: bool) -> None:
        """One between sentences gets a bracket and a label between them; others a label beside."""
        name, sides = relation_name(relation), side_names(relation)
        score = relation.score if relation.accepted_senses else relation.kind_score
        tip = [scored(name, score), *relation.accepted_senses]
        tip += [scored(f"kind: {relation.kind}", relation.kind_score)]
        tip += [f"connective: {words}"] if (words := connective_text(relation)) else []
        tip += field_lines(RELATION, relation)
        parts = relation.connective_parts or ()
        for part in parts:
            self.add_trigger(key, part, "connective")
        arguments = relation.arg1_parts or [relation.arg1], relation.arg2_parts or [relation.arg2]
        for side, spans, note in zip(sides, arguments, ("arg1", "arg2"), strict=True):
            self.add_role(key, side, spans, notes=[note])

        first, last = sorted(map(self.sentence, (relation.arg1, relation.arg2)))
        is_between = in_first_layer and first < last
        classes = ["relation", *_weak(score), *(self._wrong(relation) if in_first_layer else [])]
        label = self.label(
            key,
            name,
            describe_relation(relation),
            tip,
            classes,
            data_word=" … ".join(part.text for part in parts) or None,
            data_sides=_cause_and_effect(relation, is_between),
        )
        if is_between:
            self.above[last].append(label)
            self.add_bracket(key, first, last)
        else:
            self.beside[self.sentence(parts[0]) if parts else last].append(label)

    def add_predicate(self, key: str, predicate: Event) -> None:
        word = predicate.trigger.text
        self.add_trigger(key, predicate.trigger, "predicate")
        tip = [scored(f"Roles of “{word}”", predicate.score)]
        label = self.label(key, "", "", tip, ["roles", *_weak(predicate.score)], data_word=word)
        self.beside[self.sentence(predicate.trigger)].append(label)
        for argument in predicate.arguments:
            name, spans = plain_role(predicate.type, argument.role), _spans(argument)
            self.add_role(key, name, spans, argument.score, [argument.role])

    def add_result(self, key: str, result_type: ResultType, result: Any) -> None:
        """A result that the page has no special way to draw: a label beside its anchor."""
        name = getattr(result, result_type.label.name) if result_type.label else result_type.noun
        tip = [result_type.noun, *field_lines(result_type, result)]
        label = self.label(key, name, name, tip, ["other"])
        self.beside[self.sentence(anchor_of(result_type, result))].append(label)
        for span in spans_of(result_type, result):
            self.add_role(key, result_type.noun, [span])

    def _add_argument(self, key: str, event: Event, argument: Argument) -> None:
        spans = _spans(argument)
        notes = [f"event: {plain_type(argument.event.type)}"] if argument.event else []
        notes += field_lines(ARGUMENT, argument)
        name = plain_role(event.type, argument.role)
        classes = ("argument",)
        self.add_role(key, name, spans, argument.score, notes, classes, data_label=argument.role)
        if argument.referent is not None:
            self.add_role(key, f"“{argument.span.text}” is", [argument.referent])
        if self.is_wrong(event, argument):
            self.marks.add("wrong")
            flag = element("span", class_="flag wrong", data_label=argument.role)
            self.inline.after[spans[-1].end_char].append(flag)

    def _wrong(self, result: Event | DiscourseRelation) -> list[str]:
        return ["wrong"] if self.is_wrong(result, None) else []


def _cause_and_effect(relation: DiscourseRelation, is_between: bool) -> str | None:
    """Which side is which, so that a reader need not choose the label to know why."""
    sides = dict(zip(side_names(relation), (relation.arg1, relation.arg2), strict=True))
    if sides.keys() != {CAUSE, EFFECT}:
        return None
    if is_between:
        upper, lower = sorted(sides, key=lambda name: sides[name].start)
        return f"{upper} above, {lower} below".lower()
    return "\n".join(f"{name}: {opening_words(sides[name])}" for name in (CAUSE, EFFECT))


def _spans(argument: Argument) -> Sequence[Span]:
    return argument.parts or [argument.span]


def _weak(score: float | None) -> list[str]:
    return ["weak"] if is_weak(score) else []
