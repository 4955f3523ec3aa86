"""Where a document's predictions differ from its gold, by the rules of the scores."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ..annotations import Argument, DiscourseRelation, Event
from ..annotations.coverage import annotates
from ..annotations.senses import by_pair, is_right, pair_of
from ..annotations.storage import Offsets, offsets
from ..annotations.types import describe_relation

_QUOTED = 50


@dataclass(frozen=True)
class Mistake:
    kind: str
    where: str
    gold: str = ""
    predicted: str = ""


class _Side:
    def __init__(self, doc: Doc, layer: str) -> None:
        self.triggers: dict[Offsets, Span] = {}
        self.types: dict[Offsets, set[str]] = {}
        self.links: dict[Offsets, dict[tuple[Offsets, str], Argument]] = {}
        for event in doc._.get(layer) or ():
            key = offsets(event.trigger)
            self.triggers[key] = event.trigger
            self.types.setdefault(key, set()).add(event.type)
            self.links.setdefault(key, {}).update({_link(a): a for a in event.arguments})
        self.relations = by_pair(doc._.discourse_relations)

    def lacks(self, event: Event, argument: Argument | None) -> bool:
        key = offsets(event.trigger)
        if argument is None:
            return event.type not in self.types.get(key, ())
        return _link(argument) not in self.links.get(key, ())


class Comparison:
    """What the gold does not annotate is no mistake: a layer, a pair, or a trigger if partial."""

    def __init__(self, predicted: Doc, gold: Doc, layer: str = "events") -> None:
        self.predicted, self.gold = _Side(predicted, layer), _Side(gold, layer)
        self.has_events = annotates(predicted, layer) and annotates(gold, layer)
        self.has_arguments = self.has_events and annotates(gold, f"{layer}.arguments")
        self.noun = layer.removesuffix("s")
        self.predicates = Comparison(predicted, gold, "predicates") if layer == "events" else None
        self.has_relations = predicted._.discourse_relations is not None
        self.partial = layer == "events" and gold._.triggers_partial

    def is_missed(self, item: Event | DiscourseRelation, argument: Argument | None) -> bool:
        if isinstance(item, Event):
            return self.has_events and self.predicted.lacks(item, argument)
        found = self.predicted.relations.get(pair_of(item), ())
        return self.has_relations and not any(_agrees(predicted, item) for predicted in found)

    def is_spurious(self, item: Event | DiscourseRelation, argument: Argument | None) -> bool:
        if isinstance(item, Event):
            judged = not self.partial or offsets(item.trigger) in self.gold.triggers
            annotated = self.has_events if argument is None else self.has_arguments
            return annotated and judged and self.gold.lacks(item, argument)
        gold = self.gold.relations.get(pair_of(item), ())
        return bool(gold) and not any(_agrees(item, relation) for relation in gold)

    def mistakes(self) -> list[Mistake]:
        of_predicates = self.predicates._of_events() if self.predicates else []
        return [*self._of_events(), *self._of_relations(), *of_predicates]

    def _of_events(self) -> list[Mistake]:
        keys = sorted({*self.gold.triggers, *(() if self.partial else self.predicted.triggers)})
        return [m for key in keys if self.has_events for m in self._at_trigger(key)]

    def _at_trigger(self, key: Offsets) -> Iterator[Mistake]:
        where = _quote(self.gold.triggers.get(key) or self.predicted.triggers[key])
        sides = self.gold, self.predicted
        gold, predicted = (", ".join(sorted(side.types.get(key, ()))) for side in sides)
        if gold != predicted:
            kind = f"{'Missed' if gold else 'Spurious'} {self.noun}"
            yield Mistake("Wrong type" if gold and predicted else kind, where, gold, predicted)
        if not (gold and predicted and self.has_arguments):
            return
        wanted, found = (side.links[key] for side in sides)
        extra = [argument for link, argument in found.items() if link not in wanted]
        for argument in (argument for link, argument in wanted.items() if link not in found):
            near = [(how, a) for a in extra if (how := _near_miss(a, argument))]
            if near:
                extra.remove(near[0][1])
                yield Mistake(near[0][0], where, _say(argument), _say(near[0][1]))
            else:
                yield Mistake("Missed argument", where, _say(argument))
        yield from (Mistake("Spurious argument", where, "", _say(a)) for a in extra)

    def _of_relations(self) -> Iterator[Mistake]:
        for pair, relations in self.gold.relations.items():
            for gold in (relation for relation in relations if self.is_missed(relation, None)):
                where = f"{_quote(gold.arg1)} → {_quote(gold.arg2)}"
                if found := self.predicted.relations.get(pair):
                    kind = "Wrong sense" if found[0].kind == gold.kind else "Wrong kind"
                    yield Mistake(kind, where, *map(describe_relation, (gold, found[0])))
                else:
                    yield Mistake("Missed pair", where, describe_relation(gold))


def _link(argument: Argument) -> tuple[Offsets, str]:
    return offsets(argument.span), argument.role


def _near_miss(predicted: Argument, gold: Argument) -> str | None:
    (a, b), (c, d) = offsets(predicted.span), offsets(gold.span)
    if (a, b) == (c, d):
        return "Wrong role"
    return "Wrong boundaries" if predicted.role == gold.role and a < d and c < b else None


def _agrees(predicted: DiscourseRelation, gold: DiscourseRelation) -> bool:
    """The kind has a score of its own, so a wrong one is a mistake even beside the right sense."""
    return predicted.kind == gold.kind and is_right(predicted, gold)


def _say(argument: Argument) -> str:
    return f"{argument.role}: {_quote(argument.span)}"


def _quote(span: Span) -> str:
    return span.text if len(span.text) <= _QUOTED else f"{span.text[: _QUOTED - 1]}…"
