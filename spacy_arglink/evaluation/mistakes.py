"""Where a document's predictions differ from its gold, by the rules of the scores."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations import Argument, DiscourseRelation, Event
from ..annotations.coverage import annotates
from ..annotations.senses import by_pair, is_right, pair_of
from ..annotations.storage import Offsets, offsets
from ..annotations.types import describe_relation
from ..tasks.clause_rel import scoring as parse
from ..tasks.clause_rel.gold import has_given_pairs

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


class _Parse:
    """The mistakes in Explicit relations, and in Implicit ones inside a sentence."""

    def __init__(self, predicted: Doc, gold: Doc) -> None:
        self.mistakes: list[Mistake] = []
        #: For the predicted and the gold relations that it judged, by pair: whether one is wrong.
        self.spurious: dict[tuple[Offsets, Offsets], bool] = {}
        self.missed: dict[tuple[Offsets, Offsets], bool] = {}
        if all(annotates(doc, "clause_relations") for doc in (predicted, gold)):
            comparison = parse.Comparison(Example(predicted, gold))
            self._add("connective", *comparison.explicit)
            self._add("clause relation", *comparison.implicit)
        if has_given_pairs(predicted):  # those have answers of their own, in the other layer
            self.spurious, self.missed = {}, {}

    def _add(self, noun: str, found: list[parse.Entry], gold: list[parse.Entry]) -> None:
        sides = [{e.connective or e.arguments: e for e in side} for side in (found, gold)]
        for key in sides[1] | sides[0]:
            predicted, wanted = (side.get(key) for side in sides)
            mistake = _parse_mistake(noun, predicted, wanted)
            self.mistakes += [mistake] if mistake else []
            for verdicts, entry in ((self.spurious, predicted), (self.missed, wanted)):
                if entry:
                    pair = pair_of(entry.relation)
                    verdicts[pair] = verdicts.get(pair, False) or mistake is not None


class Comparison:
    """What the gold does not annotate is no mistake: a layer, a pair, or a trigger if partial."""

    def __init__(self, predicted: Doc, gold: Doc, layer: str = "events") -> None:
        self.docs = predicted, gold
        self.predicted, self.gold = _Side(predicted, layer), _Side(gold, layer)
        self.has_events = annotates(predicted, layer) and annotates(gold, layer)
        self.has_arguments = self.has_events and annotates(gold, f"{layer}.arguments")
        self.noun = layer.removesuffix("s")
        self.predicates = Comparison(predicted, gold, "predicates") if layer == "events" else None
        self.has_relations = predicted._.discourse_relations is not None
        self.partial = layer == "events" and gold._.triggers_partial

    @cached_property
    def parse(self) -> _Parse:
        return _Parse(*self.docs)

    def is_missed(self, item: Event | DiscourseRelation, argument: Argument | None) -> bool:
        if isinstance(item, Event):
            return self.has_events and self.predicted.lacks(item, argument)
        if pair_of(item) in self.parse.missed:
            return self.parse.missed[pair_of(item)]
        found = self.predicted.relations.get(pair_of(item), ())
        return self.has_relations and not any(_agrees(predicted, item) for predicted in found)

    def is_spurious(self, item: Event | DiscourseRelation, argument: Argument | None) -> bool:
        if isinstance(item, Event):
            judged = not self.partial or offsets(item.trigger) in self.gold.triggers
            annotated = self.has_events if argument is None else self.has_arguments
            return annotated and judged and self.gold.lacks(item, argument)
        if pair_of(item) in self.parse.spurious:
            return self.parse.spurious[pair_of(item)]
        gold = self.gold.relations.get(pair_of(item), ())
        return bool(gold) and not any(_agrees(item, relation) for relation in gold)

    def mistakes(self) -> list[Mistake]:
        of_predicates = self.predicates._of_events() if self.predicates else []
        return [*self._of_events(), *self._of_relations(), *self.parse.mistakes, *of_predicates]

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
            if pair in self.parse.missed:
                continue
            for gold in (relation for relation in relations if self.is_missed(relation, None)):
                where = _arguments(gold)
                if found := self.predicted.relations.get(pair):
                    kind = "Wrong sense" if found[0].kind == gold.kind else "Wrong kind"
                    yield Mistake(kind, where, *map(describe_relation, (gold, found[0])))
                else:
                    yield Mistake("Missed pair", where, describe_relation(gold))


def _parse_mistake(
    noun: str, predicted: parse.Entry | None, gold: parse.Entry | None
) -> Mistake | None:
    relations = [entry.relation if entry else None for entry in (gold, predicted)]
    first = next(filter(None, relations))
    connective = " … ".join(part.text for part in first.connective_parts or ())
    where = ": ".join(filter(None, [connective, _arguments(first)]))
    names = [describe_relation(relation) if relation else "" for relation in relations]
    if not (predicted and gold):
        return Mistake(f"{'Missed' if gold else 'Spurious'} {noun}", where, *names)
    if predicted.arguments != gold.arguments:
        quotes = (_arguments(entry.relation) for entry in (gold, predicted))
        return Mistake("Wrong arguments", connective, *quotes)
    right = is_right(predicted.relation, gold.relation)
    return None if right else Mistake("Wrong sense", where, *names)


def _arguments(relation: DiscourseRelation) -> str:
    return f"{_quote(relation.arg1)} → {_quote(relation.arg2)}"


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
