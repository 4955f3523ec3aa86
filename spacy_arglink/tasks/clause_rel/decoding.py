"""From the parser's findings to the relations of the two layers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from spacy.tokens import Span

from ...annotations import KINDS_WITH_SENSE, DiscourseRelation
from ...annotations.layers import RELATIONS
from ...annotations.results import read_layer
from ...pipe.senses.labels import SenseLabels
from ...pipe.senses.network import RelationScores
from ...text.adjacency import joined_sentence
from ...text.words import Extent, Words
from .gold import has_given_pairs, pieces, without
from .items import Attachment


@dataclass(frozen=True)
class Results:
    clause_relations: list[DiscourseRelation]
    discourse_relations: list[DiscourseRelation] | None  # None leaves them as they are


class SentencePairs:
    """What a Doc has in `discourse_relations` when the parser runs."""

    def __init__(self, words: Words) -> None:
        self.relations = list(read_layer(RELATIONS, words.doc) or ())
        # Gold has no scores, and is left as it is.
        predicted = all(relation.kind_score is not None for relation in self.relations)
        self.pairs = [
            (words.extent(relation.arg1), words.extent(relation.arg2))
            for relation in (self.relations if predicted else ())
        ]
        #: Whether they are the text's adjacent sentences, and no one's choice.
        self.are_raw = (
            predicted
            and not has_given_pairs(words.doc)
            and self.pairs == list(pairwise(words.sentences()))
        )
        #: By their place in the list, the pairs that stay Explicit only if they have a connective.
        self.explicit = {
            i: pair
            for i, pair in enumerate(self.pairs if self.are_raw else ())
            if self.relations[i].kind == "Explicit"
        }


@dataclass(frozen=True)
class Decoder:
    words: Words
    labels: SenseLabels
    scales: Mapping[str, float]

    def __call__(
        self, found: Sequence[Attachment], pairs: SentencePairs, scores: Sequence[RelationScores]
    ) -> Results:
        """`scores` are those of `found`, and then those of `pairs.explicit`."""
        relations = [self._relation(*each) for each in zip(found, scores, strict=False)]
        if not pairs.are_raw:
            return Results(relations, _name_connectives(pairs, found, relations))
        adjacent, others, named = list(pairs.relations), [], set()
        for each, relation in zip(found, relations, strict=True):
            second = joined_sentence(self.words, each.arg1, each.arg2, each.anchor.connective)
            if second is None or second - 1 in named:
                others.append(relation)
                continue
            named.add(i := second - 1)
            whole = adjacent[i].arg1, adjacent[i].arg2
            adjacent[i] = replace(relation, arg1=whole[0], arg2=whole[1], arg2_parts=None)
        for (i, (arg1, _)), own in zip(pairs.explicit.items(), scores[len(found) :], strict=True):
            if i not in named:
                adjacent[i] = self._next_best(adjacent[i], arg1, own)
        return Results(others, adjacent or None)

    def _relation(self, found: Attachment, scores: RelationScores) -> DiscourseRelation:
        kind, connective = found.anchor.kind, found.anchor.connective
        scale = self.scales.get(kind, self.scales.get("senses", 1.0))
        # An implicit relation may stand beside an "and", whose sense is not its own.
        logits = (
            scores.senses
            if connective or scores.implicit_senses is None
            else scores.implicit_senses
        )
        sense, senses = self.labels.choose_sense(logits, scale)
        parts = [self.words.span(part) for part in connective]
        # The comma of "However," is in neither argument.
        commas = [(end, end + 1) for _, end in connective if "," in self.words.texts[end : end + 1]]
        gaps = [*connective, *commas]
        arg1, arg2 = without(found.arg1, gaps), without(found.arg2, gaps)
        return DiscourseRelation(
            arg1=self.words.span(arg1),
            arg2=self.words.span(arg2),
            arg1_parts=self._parts(arg1, [arg2, *gaps]),
            arg2_parts=self._parts(arg2, gaps),
            kind=kind,
            kind_score=found.anchor.score,
            sense=sense,
            score=senses[sense],
            sense_distribution=senses,
            connective=" ".join(" ".join(part.text for part in parts).lower().split()) or None,
            connective_parts=parts or None,
        )

    def _parts(self, argument: Extent, gaps: Sequence[Extent]) -> list[Span] | None:
        left = pieces(argument, gaps)
        return [self.words.span(part) for part in left] if len(left) > 1 else None

    def _next_best(
        self, relation: DiscourseRelation, arg1: Extent, scores: RelationScores
    ) -> DiscourseRelation:
        """The likeliest kind that needs no connective. Hypophora needs a question."""
        barred = {"Explicit", "Hypophora"} if self.words.is_statement(arg1) else {"Explicit"}
        kind, kinds = "Implicit", {"Implicit": 1.0}
        if not barred.issuperset(self.labels.kinds):
            kind, kinds = self.labels.choose_kind(scores.kinds, barred)
        relation = replace(
            relation, kind=kind, kind_score=kinds[kind], connective=None, connective_parts=None
        )
        return relation if kind in KINDS_WITH_SENSE else replace(relation, sense=None, score=None)


def _name_connectives(
    given: SentencePairs, found: Sequence[Attachment], relations: Sequence[DiscourseRelation]
) -> list[DiscourseRelation] | None:
    """Given pairs keep their kinds and senses. An Explicit one gets the connective of its Arg2."""
    by_start: dict[int, list[tuple[Attachment, DiscourseRelation]]] = {}
    for each, relation in zip(found, relations, strict=True):
        if each.anchor.kind == "Explicit":
            for start in {each.arg2[0], each.anchor.parts[0][0]}:
                by_start.setdefault(start, []).append((each, relation))
    named = list(given.relations)
    for i, (arg1, arg2) in enumerate(given.pairs):
        for each, relation in by_start.get(arg2[0], ()):
            same_side = (each.arg1 < each.arg2) == (arg1 < arg2)
            fits = same_side and without(arg2, each.anchor.parts)[0] == each.arg2[0]
            if fits and named[i].kind == "Explicit" and not named[i].connective:
                parts = relation.connective_parts
                named[i] = replace(named[i], connective=relation.connective, connective_parts=parts)
    return named if given.pairs else None
