"""Where a document's predictions differ from its gold, by the rules of the scores."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ..annotations import Argument, DiscourseRelation, Event, sense_at
from ..annotations.senses import agreeing
from ..annotations.storage import Offsets, offsets
from ..annotations.types import describe_relation

_SENSE_LEVEL = 2
_QUOTED = 50


@dataclass(frozen=True)
class Mistake:
    kind: str
    where: str
    gold: str = ""
    predicted: str = ""


class _Side:
    def __init__(self, doc: Doc) -> None:
        self.triggers: dict[Offsets, Span] = {}
        self.types: dict[Offsets, set[str]] = {}
        self.links: dict[Offsets, dict[tuple[Offsets, str], Argument]] = {}
        for event in doc._.events or ():
            key = offsets(event.trigger)
            self.triggers[key] = event.trigger
            self.types.setdefault(key, set()).add(event.type)
            self.links.setdefault(key, {}).update({_link(a): a for a in event.arguments})
        self.relations: dict[tuple[Offsets, Offsets], list[DiscourseRelation]] = {}
        for relation in doc._.discourse_relations or ():
            self.relations.setdefault(_pair(relation), []).append(relation)

    def lacks(self, event: Event, argument: Argument | None) -> bool:
        key = offsets(event.trigger)
        if argument is None:
            return event.type not in self.types.get(key, ())
        return _link(argument) not in self.links.get(key, ())


class Comparison:
    """What the gold does not annotate is no mistake: a layer, a pair, or a trigger if partial."""

    def __init__(self, predicted: Doc, gold: Doc) -> None:
        self.ours, self.theirs = _Side(predicted), _Side(gold)
        self.has_events = predicted._.events is not None and gold._.events is not None
        self.has_relations = predicted._.discourse_relations is not None
        self.partial = gold._.triggers_partial

    def is_missed(self, item: Event | DiscourseRelation, argument: Argument | None) -> bool:
        if isinstance(item, Event):
            return self.has_events and self.ours.lacks(item, argument)
        found = self.ours.relations.get(_pair(item), ())
        return self.has_relations and not any(_agrees(ours, item) for ours in found)

    def is_spurious(self, item: Event | DiscourseRelation, argument: Argument | None) -> bool:
        if isinstance(item, Event):
            judged = not self.partial or offsets(item.trigger) in self.theirs.triggers
            return self.has_events and judged and self.theirs.lacks(item, argument)
        gold = self.theirs.relations.get(_pair(item), ())
        return bool(gold) and not any(_agrees(item, relation) for relation in gold)

    def mistakes(self) -> list[Mistake]:
        keys = sorted({*self.theirs.triggers, *(() if self.partial else self.ours.triggers)})
        of_events = [m for key in keys if self.has_events for m in self._at_trigger(key)]
        return [*of_events, *self._of_relations()]

    def _at_trigger(self, key: Offsets) -> Iterator[Mistake]:
        where = _quote(self.theirs.triggers.get(key) or self.ours.triggers[key])
        sides = self.theirs, self.ours
        gold, ours = (", ".join(sorted(side.types.get(key, ()))) for side in sides)
        if gold != ours:
            kind = "Wrong type" if gold and ours else "Missed event" if gold else "Spurious event"
            yield Mistake(kind, where, gold, ours)
        if not (gold and ours):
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
        for pair, relations in self.theirs.relations.items():
            for gold in (relation for relation in relations if self.is_missed(relation, None)):
                where = f"{_quote(gold.arg1)} → {_quote(gold.arg2)}"
                if found := self.ours.relations.get(pair):
                    kind = "Wrong sense" if found[0].kind == gold.kind else "Wrong kind"
                    yield Mistake(kind, where, *map(describe_relation, (gold, found[0])))
                else:
                    yield Mistake("Missed pair", where, describe_relation(gold))


def _link(argument: Argument) -> tuple[Offsets, str]:
    return offsets(argument.span), argument.role


def _pair(relation: DiscourseRelation) -> tuple[Offsets, Offsets]:
    return offsets(relation.arg1), offsets(relation.arg2)


def _near_miss(ours: Argument, gold: Argument) -> str | None:
    (a, b), (c, d) = offsets(ours.span), offsets(gold.span)
    if (a, b) == (c, d):
        return "Wrong role"
    return "Wrong boundaries" if ours.role == gold.role and a < d and c < b else None


def _agrees(ours: DiscourseRelation, gold: DiscourseRelation) -> bool:
    if ours.kind != gold.kind or not gold.accepted_senses:
        return ours.kind == gold.kind
    guess = sense_at(ours.sense or "", _SENSE_LEVEL)
    return agreeing([guess], gold.accepted_senses, _SENSE_LEVEL)[0]


def _say(argument: Argument) -> str:
    return f"{argument.role}: {_quote(argument.span)}"


def _quote(span: Span) -> str:
    return span.text if len(span.text) <= _QUOTED else f"{span.text[: _QUOTED - 1]}…"
