"""Connective, argument and end-to-end scores, after CoNLL-2016 and DISRPT."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from spacy.tokens import Span
from spacy.training import Example

from ...annotations import DiscourseRelation
from ...annotations.coverage import annotates
from ...annotations.layers import CLAUSE_RELATIONS, RELATIONS
from ...annotations.results import read_layer
from ...annotations.senses import by_pair, is_right, pair_of
from ...pipe.calibration_error import calibration_error
from ...pipe.metrics import Counts, precision_recall_f
from ...text.sentences import sentence_starts
from .gold import all_relations, distinct, has_given_pairs, unplaced_words

Tokens = tuple[int, ...]  # of the gold Doc, without whitespace

COVERS = ("arg1_cover_acc", "arg2_cover_acc", "cover_acc")


@dataclass(frozen=True)
class Entry:
    relation: DiscourseRelation
    connective: Tokens
    parts: tuple[Tokens, ...]  # of the connective
    arg1: Tokens
    arg2: Tokens

    @property
    def is_explicit(self) -> bool:
        return self.relation.kind == "Explicit"

    @property
    def arguments(self) -> tuple[Tokens, Tokens]:
        return self.arg1, self.arg2


class Comparison:
    """The relations of both layers, less NoRel. Given pairs are no findings, so they stay out."""

    def __init__(self, example: Example) -> None:
        predicted, self.doc = example.predicted, example.reference
        given = has_given_pairs(predicted)
        #: Whether both sides hold the relations between adjacent sentences too.
        self.is_whole = not given and all(
            annotates(d, RELATIONS.name) for d in (predicted, self.doc)
        )
        self.gold = self._entries(all_relations(self.doc))
        clauses = read_layer(CLAUSE_RELATIONS, predicted) or ()
        found = self._entries(distinct(clauses) if given else all_relations(predicted))
        heads = {head: e.connective for e in self.gold for head in self._head_variants(e)}
        heads |= {e.connective: e.connective for e in self.gold}
        pairs = {entry.arguments for entry in self.gold}
        sentences = by_pair(read_layer(RELATIONS, predicted))
        self.found = [
            replace(
                self._as_in_gold(e, pairs) if pair_of(e.relation) in sentences else e,
                connective=heads.get(e.connective, e.connective),
            )
            for e in found
        ]
        # Where the gold has a connective without its span or its relation, neither side counts.
        masked = {span.start for span in unplaced_words(self.doc, (e.relation for e in self.gold))}
        masked -= {i for entry in self.gold for i in entry.connective}
        #: The Explicit relations that were found, and those of the gold.
        self.explicit = (
            [e for e in self.found if e.is_explicit and not masked & set(e.connective)],
            [e for e in self.gold if e.is_explicit and e.connective],
        )
        bounds = sentence_starts(self.doc)

        def is_between_clauses(entry: Entry) -> bool:
            sentences = {bisect(bounds, i) for i in (*entry.arg1, *entry.arg2)}
            return entry.relation.kind == "Implicit" and len(sentences) == 1

        #: Likewise the Implicit relations inside a sentence.
        self.implicit = (
            list(filter(is_between_clauses, self.found)),
            list(filter(is_between_clauses, self.gold)),
        )

    def counts(self) -> Counts:
        """By the name of a score: how many are `right`, `found` and in the `gold`."""
        counts: Counts = Counter()
        add = partial(_add, counts)
        add("connective", *({e.connective for e in side} - {()} for side in self.explicit))
        add("connective_part", *({p for e in side for p in e.parts} for side in self.explicit))
        add("explicit_arguments", *([e.arguments for e in side] for side in self.explicit))
        _add_senses(counts, "explicit", *self.explicit, key=lambda e: (e.connective, e.arguments))
        _add_senses(counts, "clause_implicit", *self.implicit, key=lambda e: e.arguments)
        if self.is_whole:
            for name in ("arg1", "arg2", "arguments"):
                sides = ([getattr(e, name) for e in side] for side in (self.found, self.gold))
                add(f"parser_{name}", *sides)
            _add_senses(counts, "parser", self.found, self.gold, key=lambda e: e.arguments)
        for found, gold in self._same_connectives():
            same = [
                _cover(a) == _cover(b) for a, b in zip(found.arguments, gold.arguments, strict=True)
            ]
            counts.update(zip(COVERS, [*same, all(same)], strict=True))
        return counts

    def same_relations(self) -> Iterator[tuple[DiscourseRelation, DiscourseRelation]]:
        """Predicted and gold relations that share a connective, or lack one and share arguments."""
        yield from ((found.relation, gold.relation) for found, gold in self._same_connectives())
        gold = {e.arguments: e.relation for e in self.gold if e.relation.kind == "Implicit"}
        for entry in self.found:
            if entry.relation.kind == "Implicit" and entry.arguments in gold:
                yield entry.relation, gold[entry.arguments]

    def _same_connectives(self) -> Iterator[tuple[Entry, Entry]]:
        found = {entry.connective: entry for entry in self.explicit[0]}
        return ((found[e.connective], e) for e in self.explicit[1] if e.connective in found)

    def _entries(self, relations: Iterable[DiscourseRelation]) -> list[Entry]:
        entries = []
        for r in relations:
            parts = tuple(self._tokens([part]) for part in r.connective_parts or ())
            following = (self.doc[part[-1] + 1 : part[-1] + 2] for part in parts if part)
            commas = tuple(span.start for span in following if span.text == ",")
            arg1, arg2 = (
                self._tokens(spans, but=sum(parts, commas))
                for spans in (r.arg1_parts or [r.arg1], r.arg2_parts or [r.arg2])
            )
            entries += [Entry(r, sum(parts, ()), parts, arg1, arg2)] if r.kind != "NoRel" else []
        return entries

    def _tokens(self, spans: Sequence[Span], but: Tokens = ()) -> Tokens:
        covers = (
            self.doc.char_span(s.start_char, s.end_char, alignment_mode="expand") for s in spans
        )
        found = {token.i for cover in covers for token in cover or () if not token.is_space}
        return tuple(sorted(found.difference(but)))

    def _head_variants(self, entry: Entry) -> list[Tokens]:
        """CoNLL-2016 accepts "after" for "two days after", and what lies between the two."""
        head, tokens = (entry.relation.connective or "").lower().split(), entry.connective
        forms = [self.doc[i].lower_ for i in tokens]
        return [
            tokens[start:end]
            for at in range(len(tokens))
            if head and forms[at : at + len(head)] == head
            for start in range(at + 1)
            for end in range(at + len(head), len(tokens) + 1)
        ]

    def _as_in_gold(self, entry: Entry, pairs: set[tuple[Tokens, Tokens]]) -> Entry:
        """A relation between whole sentences may match without the punctuation at their ends."""
        if entry.arguments in pairs:
            return entry
        arg1, arg2 = map(self._unpunctuated, entry.arguments)
        return replace(entry, arg1=arg1, arg2=arg2) if (arg1, arg2) in pairs else entry

    def _unpunctuated(self, tokens: Tokens) -> Tokens:
        kept = [place for place, i in enumerate(tokens) if not self.doc[i].is_punct]
        return tokens[kept[0] : kept[-1] + 1] if kept else tokens


def score_clauses(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    comparisons = [Comparison(example) for example in examples]
    counts: Counts = sum((comparison.counts() for comparison in comparisons), Counter())
    scores: dict[str, Any] = {}
    for name in (name for name, side in counts if side == "gold"):
        keys = (f"{name}_{figure}" for figure in "prf")
        scores.update(zip(keys, _figures(name, counts), strict=True))
    if judged := counts["cover_acc", True] + counts["cover_acc", False]:
        scores |= {name: counts[name, True] / judged for name in COVERS}
        scores["connectives_found"] = judged
    if scores:
        scores["clause_sense_ece"] = calibration_error(
            (found.score, is_right(found, gold, 3))
            for comparison in comparisons
            for found, gold in comparison.same_relations()
        )
    return scores


def create_clause_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.clause_scorer.v1`."""
    return score_clauses


def f_score(name: str, counts: Mapping[Any, float]) -> float:
    return _figures(name, counts)[2]


def _figures(name: str, counts: Mapping[Any, Any]) -> tuple[float, float, float]:
    return precision_recall_f(*(counts.get((name, side), 0) for side in ("right", "found", "gold")))


def _add(counts: Counts, name: str, found: Iterable[Hashable], gold: Iterable[Hashable]) -> None:
    sides = {"found": Counter(found), "gold": Counter(gold)}
    sides["right"] = sides["found"] & sides["gold"]
    counts.update({(name, side): items.total() for side, items in sides.items()})


def _add_senses(
    counts: Counts, name: str, found: list[Entry], gold: list[Entry], key: Callable[[Entry], Any]
) -> None:
    """A prediction serves one gold relation with its key and its sense at level 2."""
    unclaimed: dict[Any, list[DiscourseRelation]] = {}
    for entry in found:
        unclaimed.setdefault(key(entry), []).append(entry.relation)
    for entry in sorted(gold, key=lambda entry: len(entry.relation.accepted_senses)):
        left = unclaimed.get(key(entry), [])
        if right := [i for i, relation in enumerate(left) if is_right(relation, entry.relation)]:
            del left[right[0]]
            counts[name, "right"] += 1
    counts.update({(name, "found"): len(found), (name, "gold"): len(gold)})


def _cover(tokens: Tokens) -> Tokens:
    return tokens[:1] + tokens[-1:]
