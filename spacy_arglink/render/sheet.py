"""One document's text, with its events marked in it and their labels beside it."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from spacy.tokens import Doc, Span

from ..annotations import Argument, DiscourseRelation, Event
from ..annotations.fields import ResultType
from ..annotations.layers import ARGUMENT, EVENT, EVENTS, INCIDENTS, RELATION, RELATIONS
from ..annotations.results import anchor_of, annotated_layers, spans_of
from ..annotations.types import describe_relation
from ..io.jsonl import EventIndex
from ..io.sense_names import relation_name, side_names
from ..io.type_names import plain_role, plain_type
from ..text.sentences import sentence_starts
from .inline import Inline, Owner
from .page import Markup, element
from .tooltips import field_lines
from .wording import STATUS_NAMES, is_weak, scored, two_places

#: Whether to flag an event, one of its arguments or a relation as wrong.
Judge = Callable[[Event | DiscourseRelation, Argument | None], bool]

_LANES = 6


def sheet(doc: Doc, marks: set[str], is_wrong: Judge = lambda *_: False) -> Markup:
    """The kinds of mark that it draws are added to `marks`.

    Labels stand outside the sentences, so that searching or copying meets the text alone.
    """
    drawn, layers = _Sheet(doc, marks, is_wrong), annotated_layers(doc)
    events = layers.pop(EVENTS, [])
    index = EventIndex(events)
    incident_of = {
        index(event): number
        for number, incident in enumerate(layers.pop(INCIDENTS, ()))
        for event in incident.events
    }
    for number, event in enumerate(events):
        drawn.add_event(f"e{number}", event, incident_of.get(number))
    for number, relation in enumerate(layers.pop(RELATIONS, ())):
        drawn.add_relation(f"r{number}", relation)
    for layer, results in layers.items():
        for number, result in enumerate(results):
            drawn.add_result(f"{layer.name}-{number}", layer.result, result)
    return drawn.markup()


class _Sheet:
    def __init__(self, doc: Doc, marks: set[str], is_wrong: Judge) -> None:
        self.doc, self.marks, self.is_wrong = doc, marks, is_wrong
        self.starts = [doc[i].idx for i in sentence_starts(doc)]
        self.inline = Inline()
        #: Labels by the number of their sentence.
        self.above: defaultdict[int, list[Markup]] = defaultdict(list)
        self.beside: defaultdict[int, list[Markup]] = defaultdict(list)
        self.roles: list[Markup] = []
        self.brackets: list[Markup] = []

    def add_event(self, key: str, event: Event, incident: int | None) -> None:
        name = plain_type(event.type)
        tip = [scored(name, event.score), event.type]
        looks = ["weak"] if is_weak(event.score) else []
        if event.status:
            tip.append(scored(f"status: {STATUS_NAMES[event.status].lower()}", event.status_score))
            looks += [] if event.status == "actual" else [event.status]
        self.inline.cover(event.trigger, Owner(True, key, ("trigger", *looks)))
        label = self._label(
            key,
            name,
            event.type,
            [*tip, *field_lines(EVENT, event)],
            ["event", *looks, *self._wrong(event)],
            data_word=event.trigger.text,
            data_incident=incident,
        )
        self.beside[self._sentence(event.trigger)].append(label)
        for argument in event.arguments:
            self._add_argument(key, event, argument)
        if event.time is not None:
            self._add_role(key, "time", "When", [event.time])

    def add_relation(self, key: str, relation: DiscourseRelation) -> None:
        """A label above the later sentence, and a bracket from the earlier one."""
        name = relation_name(relation)
        score = relation.score if relation.accepted_senses else relation.kind_score
        tip = [scored(name, score), *relation.accepted_senses]
        tip += [scored(f"kind: {relation.kind}", relation.kind_score)]
        tip += field_lines(RELATION, relation)
        classes = ["relation", *(["weak"] if is_weak(score) else []), *self._wrong(relation)]
        first, last = sorted(map(self._sentence, (relation.arg1, relation.arg2)))
        self.above[last].append(self._label(key, name, describe_relation(relation), tip, classes))
        names = side_names(relation)
        self._add_role(
            key, "arg1", names[0], relation.arg1_parts or [relation.arg1], notes=["arg1"]
        )
        self._add_role(
            key, "arg2", names[1], relation.arg2_parts or [relation.arg2], notes=["arg2"]
        )
        if first < last:
            style = f"grid-row:{2 * first + 3}/{2 * last + 2};--lane:{min(last - first, _LANES)}"
            self.brackets.append(element("span", class_="bracket", data_of=key, style=style))

    def add_result(self, key: str, result_type: ResultType, result: Any) -> None:
        """A result that the page has no special way to draw: a label beside its anchor."""
        name = getattr(result, result_type.label.name) if result_type.label else result_type.noun
        tip = [result_type.noun, *field_lines(result_type, result)]
        label = self._label(key, name, name, tip, ["other"])
        self.beside[self._sentence(anchor_of(result_type, result))].append(label)
        for span in spans_of(result_type, result):
            self._add_role(key, result_type.noun, result_type.noun, [span])

    def markup(self) -> Markup:
        text, rows = self.doc.text, []
        for i, content in enumerate(self.inline.sentences(text, [*self.starts, len(text)])):
            if labels := self.above.get(i):
                rows.append(element("div", labels, class_="between", style=f"grid-row:{2 * i + 1}"))
            sentence = element("p", content, class_="sentence", dir="auto")
            beside = element("div", self.beside[i], class_="beside") if i in self.beside else ""
            style = f"grid-row:{2 * i + 2}"
            rows.append(element("div", sentence, beside, class_="line", style=style))
        language = self.doc.lang_ or None
        return element("div", rows, self.brackets, self.roles, class_="sheet", lang=language)

    def _add_argument(self, key: str, event: Event, argument: Argument) -> None:
        spans = argument.parts or [argument.span]
        notes = [f"event: {plain_type(argument.event.type)}"] if argument.event else []
        notes += field_lines(ARGUMENT, argument)
        name = plain_role(event.type, argument.role)
        self._add_role(key, argument.role, name, spans, argument.score, notes, ("argument",))
        if argument.referent is not None:
            self._add_role(key, "referent", f"“{argument.span.text}” is", [argument.referent])
        if self.is_wrong(event, argument):
            self.marks.add("wrong")
            flag = element("span", class_="flag wrong", data_label=argument.role)
            self.inline.after[spans[-1].end_char].append(flag)

    def _add_role(
        self,
        key: str,
        label: str,
        name: str,
        spans: Sequence[Span],
        score: float | None = None,
        notes: Sequence[str] = (),
        classes: tuple[str, ...] = (),
    ) -> None:
        """A span to light when `key` is chosen. The script places its name above it."""
        number = str(len(self.roles))
        self.marks.update(classes)
        for span in spans:
            self.inline.cover(span, Owner(False, number, classes))
        role = element(
            "span",
            class_="role weak" if is_weak(score) else "role",
            data_of=key,
            data_n=number,
            data_label=label,
            data_name=name,
            data_score=two_places(score),
            data_note=", ".join(notes) or None,
            data_text=" … ".join(span.text for span in spans) if len(spans) > 1 else None,
        )
        self.roles.append(role)

    def _label(
        self, key: str, name: str, code: str, tip: list[str], classes: list[str], **data: object
    ) -> Markup:
        """`code` is the label as the results spell it, which the browser's search reveals."""
        self.marks.update(classes)
        remarks = [STATUS_NAMES.get(c, c).lower() for c in classes if c in (*STATUS_NAMES, "weak")]
        return element(
            "button",
            name,
            [" ", element("em", ", ".join(remarks))] if remarks else "",
            element("code", code, hidden="until-found") if code != name else "",
            class_=" ".join(classes),
            data_key=key,
            data_tip="\n".join(tip),
            aria_pressed="false",
            **data,
        )

    def _wrong(self, result: Event | DiscourseRelation) -> list[str]:
        return ["wrong"] if self.is_wrong(result, None) else []

    def _sentence(self, span: Span) -> int:
        return bisect_right(self.starts, span.start_char) - 1
