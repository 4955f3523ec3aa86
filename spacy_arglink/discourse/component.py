"""`discourse_rel`: says how two spans relate, by default each two adjacent sentences."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor

from ..annotations import KINDS, KINDS_WITH_SENSE, DiscourseRelation
from ..annotations.groups import read_group
from ..errors import ArglinkError
from ..heads.model import head_model
from ..heads.pipe import Head, Scorer, references
from ..words import Words, describe
from .network import Pair, RelationNetwork, RelationScores
from .senses import LEVELS, agreeing, best_sense, leaves

#: A connective gives most of a sense away, so the relations without one count for more.
_SENSE_WEIGHTS = {"Implicit": 1.0, "Explicit": 0.4, "AltLex": 0.4}
_KIND_WEIGHT = 0.4
_LEVEL_WEIGHTS = (0.2, 0.4, 0.4)


@dataclass(frozen=True)
class RelationTarget:
    kinds: list[bool]  # those that are right
    senses: list[list[bool]]  # for each level, the leaves that are right
    sense_weight: float


def create_relation_model(
    tok2vec: Model,
    width: int = 128,
    perspectives: int = 8,
    heads: int = 4,
    filters: int = 64,
    ngrams: int = 2,
    max_words: int = 64,
) -> Model:
    """`spacy_arglink.MatchingFusion.v1`."""
    return head_model(
        tok2vec,
        RelationNetwork,
        width=width,
        perspectives=perspectives,
        heads=heads,
        filters=filters,
        ngrams=ngrams,
        max_words=max_words,
    )


class DiscourseRel(Head):
    factory = "discourse_rel"

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        arg1_key: str,
        arg2_key: str,
        scorer: Scorer | None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        self.arg1_key = arg1_key
        self.arg2_key = arg2_key

    @property
    def labels(self) -> tuple[str, ...]:
        """The senses, at their finest level."""
        return tuple(self.learnt.get("senses", ()))

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(self.learnt.get("kinds", ()))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        senses: list[str] | None = None,
    ) -> None:
        """The labels come from the data. Giving `senses` also turns on every kind."""
        kinds = list(KINDS)
        if not senses:
            gold = [r for doc in references(get_examples) for r in doc._.discourse_relations or ()]
            senses = [sense for relation in gold for sense in relation.accepted_senses]
            kinds = [kind for kind in KINDS if any(relation.kind == kind for relation in gold)]
        if not senses:
            raise ArglinkError(
                "There are no senses to learn: no example has one in "
                "reference._.discourse_relations, and no `senses` are set. To use the shipped "
                "weights, do not call nlp.initialize()."
            )
        labels = leaves(senses)
        self.build({"kinds": kinds, "senses": labels}, n_kinds=len(kinds), n_senses=len(labels))

    def prepare(self, words: Words, offset: int) -> list[Pair]:
        return [_shift(pair, offset) for pair in self._pairs(words)]

    def decode(
        self, words: Words, items: list[Pair], results: list[RelationScores]
    ) -> list[DiscourseRelation]:
        relations = []
        for (arg1, arg2), scores in zip(self._pairs(words), results, strict=True):
            kinds = _distribution(self.kinds, scores.kinds)
            senses = _distribution(self.labels, scores.senses)
            kind = max(kinds, key=kinds.__getitem__)
            sense = best_sense(senses) if kind in KINDS_WITH_SENSE else None
            relations.append(
                DiscourseRelation(
                    arg1=words.span(arg1),
                    arg2=words.span(arg2),
                    kind=kind,
                    kind_score=kinds[kind],
                    sense=sense,
                    score=None if sense is None else senses[sense],
                    sense_distribution=senses,
                )
            )
        return relations

    def annotate(self, doc: Doc, prediction: list[DiscourseRelation]) -> None:
        doc._.discourse_relations = prediction

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[Pair, RelationTarget]]:
        """The gold pairs, and the adjacent sentences that gold relations join.

        Gold arguments leave the connective out, and raw text has whole sentences with it.
        """
        sentences = words.sentences()
        gold: dict[Pair, list[DiscourseRelation]] = {}
        for relation in reference._.discourse_relations or ():
            pair = words.extent(relation.arg1), words.extent(relation.arg2)
            left, right = words.sentence[pair[0][1] - 1], words.sentence[pair[1][0]]
            whole = [(sentences[left], sentences[right])] if right == left + 1 else []
            for key in dict.fromkeys([pair, *whole]):
                gold.setdefault(key, []).append(relation)
        return [
            (_shift(pair, offset), self._target(relations, reference))
            for pair, relations in gold.items()
        ]

    def loss(self, results: list[RelationScores], targets: list[RelationTarget]) -> Tensor:
        kinds = torch.stack([scores.kinds for scores in results])
        senses = torch.stack([scores.senses for scores in results])
        kind_loss = _surprise(kinds, [target.kinds for target in targets])
        sense_loss = sum(
            weight * _surprise(senses, [target.senses[level] for target in targets])
            for level, weight in enumerate(_LEVEL_WEIGHTS)
        )
        weights = senses.new_tensor([target.sense_weight for target in targets])
        # Scaled so that, in the shared encoder, relations pull about as hard as events.
        return 4 * (_KIND_WEIGHT * kind_loss + weights * sense_loss).mean()

    def _target(self, relations: list[DiscourseRelation], reference: Doc) -> RelationTarget:
        labels, kinds = self.labels, [relation.kind for relation in relations]
        senses = [sense for relation in relations for sense in relation.accepted_senses]
        unknown = [kind for kind in kinds if kind not in self.kinds]
        unknown += [sense for sense in senses if not any(agreeing(labels, [sense], 3))]
        if unknown:
            raise ArglinkError(
                f"The gold of {describe(reference)} has the label {unknown[0]!r}, which "
                f"{self.name!r} was not initialized with."
            )
        weights = [_SENSE_WEIGHTS.get(r.kind, 1.0) for r in relations if r.accepted_senses]
        return RelationTarget(
            [kind in kinds for kind in self.kinds],
            [agreeing(labels, senses or labels, level) for level in LEVELS],
            max(weights, default=0.0),
        )

    def _pairs(self, words: Words) -> list[Pair]:
        groups, keys = words.doc.spans, (self.arg1_key, self.arg2_key)
        if not any(key in groups for key in keys):
            return list(pairwise(words.sentences()))
        first, second = (read_group(words.doc, key) for key in keys)
        if len(first) != len(second):
            raise ArglinkError(
                f"doc.spans[{keys[0]!r}] and doc.spans[{keys[1]!r}] must be parallel, but in "
                f"{describe(words.doc)} they hold {len(first)} and {len(second)} spans."
            )
        return [(words.extent(a), words.extent(b)) for a, b in zip(first, second, strict=True)]


def _shift(pair: Pair, by: int) -> Pair:
    (a, b), (c, d) = pair
    return (a + by, b + by), (c + by, d + by)


def _distribution(labels: tuple[str, ...], logits: Tensor) -> dict[str, float]:
    return dict(zip(labels, logits.double().softmax(-1).tolist(), strict=True))


def _surprise(logits: Tensor, right: list[list[bool]]) -> Tensor:
    """For each row, minus the log probability of all its right labels together."""
    wrong = ~torch.tensor(right, device=logits.device)
    return logits.logsumexp(-1) - logits.masked_fill(wrong, -torch.inf).logsumexp(-1)
