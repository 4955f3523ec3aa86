"""One document's text, with its events in it and its relations beside it."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span

from ..annotations import Argument, DiscourseRelation, Event
from ..annotations.fields import ResultType
from ..annotations.layers import ARGUMENT, EVENT, EVENTS, RELATION, RELATIONS
from ..annotations.results import anchor_of, annotated_layers, spans_of
from ..annotations.types import describe_relation
from ..text.sentences import sentence_starts
from .page import Markup, element
from .tooltips import field_lines

#: Whether to flag an event, one of its arguments or a relation as wrong.
Judge = Callable[[Event | DiscourseRelation, Argument | None], bool]

_LANES = 6


def sheet(doc: Doc, is_wrong: Judge = lambda *_: False) -> Markup:
    """Labels are attributes and not text, so that copying from the page gives the text alone."""
    text, inline = doc.text, _Inline()
    layers = annotated_layers(doc)
    for number, event in enumerate(layers.pop(EVENTS, ())):
        inline.add_event(f"e{number}", event, is_wrong)
    relations = layers.pop(RELATIONS, [])
    for layer, results in layers.items():
        for number, result in enumerate(results):
            inline.add_result(f"{layer.name}-{number}", layer.result, result)
    for number, relation in enumerate(relations):
        for label, span, parts in (
            ("arg1", relation.arg1, relation.arg1_parts),
            ("arg2", relation.arg2, relation.arg2_parts),
        ):
            inline.add_argument(f"r{number}", label, parts or [span], None, False)
    starts = [doc[i].idx for i in sentence_starts(doc)]
    chips, brackets = _between(relations, starts, is_wrong)
    rows = []
    for i, content in enumerate(inline.sentences(text, [*starts, len(text)])):
        if chips[i]:
            rows.append(element("div", chips[i], class_="between", style=f"grid-row:{2 * i + 1}"))
        style = f"grid-row:{2 * i + 2}"
        rows.append(element("p", content, class_="sentence", dir="auto", style=style))
    return element("div", rows, brackets, class_="sheet", lang=doc.lang_ or None)


class _Inline:
    """Spans may cross, so the text is cut at all their edges and each piece lists its owners."""

    def __init__(self) -> None:
        self.opening: defaultdict[int, list[tuple[str, str, str | None]]] = defaultdict(list)
        self.closing: defaultdict[int, list[tuple[str, str, str | None]]] = defaultdict(list)
        self.before: defaultdict[int, list[Markup]] = defaultdict(list)
        self.after: defaultdict[int, list[tuple[int, Markup]]] = defaultdict(list)

    def add_event(self, key: str, event: Event, is_wrong: Judge) -> None:
        tip = "\n".join([_scored(event.type, event.score), *field_lines(EVENT, event)])
        self._cover(event.trigger, ("trigger", key, tip))
        said = [f"{event.trigger.text}: {tip}"]
        for argument in event.arguments:
            about = _scored(argument.role, argument.score)
            about += f" (the event {argument.event.type})" if argument.event else ""
            about += "".join(f", {line}" for line in field_lines(ARGUMENT, argument))
            spans = argument.parts or [argument.span]
            # A span may be an argument of several events, so its tip names the trigger.
            whose = f"{about}, of “{event.trigger.text}”"
            self.add_argument(key, argument.role, spans, whose, is_wrong(event, argument))
            said.append(f"{about}: {argument.span.text}")
        label = event.type.replace(".n/a", "")
        button = _button("event", key, label, "\n".join(said), is_wrong(event, None))
        self.after[event.trigger.end_char].append((len(event.trigger), button))

    def add_result(self, key: str, result_type: ResultType, result: Any) -> None:
        """A result that the page has no special way to draw: a label after its anchor."""
        anchor = anchor_of(result_type, result)
        label = getattr(result, result_type.label.name) if result_type.label else result_type.noun
        tip = "\n".join([result_type.noun, *field_lines(result_type, result)])
        for span in spans_of(result_type, result):
            self._cover(span, ("argument", key, tip))
        self.after[anchor.end_char].append(
            (len(anchor), _button("relation", key, label, tip, False))
        )

    def add_argument(
        self, key: str, role: str, spans: Sequence[Span], tip: str | None, wrong: bool
    ) -> None:
        for span in spans:
            self._cover(span, ("argument", key, tip))
            self.before[span.start_char].append(element("span", class_="opens", data_of=key))
            classes = "role wrong" if wrong else "role"
            label = element("span", class_=classes, data_of=key, data_label=role, data_tip=tip)
            self.after[span.end_char].append((len(span), label))

    def sentences(self, text: str, bounds: list[int]) -> Iterator[list[str]]:
        active: list[tuple[str, str, str | None]] = []
        content: list[str] = []
        ends = set(bounds)
        for start, end in pairwise(sorted({*bounds, *self.opening, *self.closing})):
            for owner in self.closing.get(start, ()):
                active.remove(owner)
            active += self.opening.get(start, ())
            content += [*self.before.get(start, ()), _piece(text[start:end], active)]
            content += [label for _, label in sorted(self.after.get(end, ()), key=lambda x: x[0])]
            if end in ends:
                yield content
                content = []

    def _cover(self, span: Span, owner: tuple[str, str, str | None]) -> None:
        self.opening[span.start_char].append(owner)
        self.closing[span.end_char].append(owner)


def _piece(text: str, owners: Sequence[tuple[str, str, str | None]]) -> str:
    if not owners:
        return text
    triggers, arguments = (
        " ".join(dict.fromkeys(key for kind, key, _ in owners if kind == wanted))
        for wanted in ("trigger", "argument")
    )
    return element(
        "span",
        text,
        data_trigger=triggers or None,
        data_argument=arguments or None,
        data_tip="\n".join(dict.fromkeys(tip for _, _, tip in owners if tip)) or None,
    )


def _between(
    relations: Sequence[DiscourseRelation], starts: list[int], is_wrong: Judge
) -> tuple[defaultdict[int, list[Markup]], list[Markup]]:
    """A label above each relation's later sentence, and a bracket from the earlier one."""
    chips: defaultdict[int, list[Markup]] = defaultdict(list)
    brackets = []
    for number, relation in enumerate(relations):
        first, last = sorted(
            bisect_right(starts, span.start_char) - 1 for span in (relation.arg1, relation.arg2)
        )
        tip = [_scored(relation.kind, relation.kind_score)]
        tip += [_scored(sense, relation.score) for sense in relation.accepted_senses]
        tip += field_lines(RELATION, relation)
        key, label = f"r{number}", describe_relation(relation)
        chips[last].append(
            _button("relation", key, label, "\n".join(tip), is_wrong(relation, None))
        )
        if first < last:
            lane = min(last - first, _LANES)
            style = f"grid-row:{2 * first + 3}/{2 * last + 2};--lane:{lane}"
            brackets.append(element("span", class_="bracket", data_of=key, style=style))
    return chips, brackets


def _button(kind: str, key: str, label: str, tip: str, wrong: bool) -> Markup:
    return element(
        "button",
        type="button",
        class_=f"{kind} wrong" if wrong else kind,
        data_key=key,
        data_label=label,
        data_tip=tip,
        aria_label=tip,
        aria_pressed="false",
    )


def _scored(label: str, score: float | None) -> str:
    return label if score is None else f"{label} {score:.2f}"
