"""`discourse_rel`: says how two spans relate, by default each two adjacent sentences."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer
from torch import Tensor

from ...annotations import KINDS, KINDS_WITH_SENSE, DiscourseRelation, sense_at
from ...annotations.groups import read_group
from ...encoder.model import use_cache
from ...errors import ArglinkError
from ...pipe.calibration import Predict
from ...pipe.head import CALIBRATION, Head, Scorer
from ...pipe.model import get_network
from ...pipe.pair_model import encodes_pairs
from ...pipe.senses.labels import LABELLED_PARAMETERS, SenseLabels
from ...pipe.senses.loss import RelationTarget, cue_loss, flat_loss, hierarchical_loss
from ...pipe.senses.network import RelationScores
from ...pipe.senses.pairs import Pair, make_pair
from ...text.words import Extent, Words, describe
from .calibration import fit_scales
from .gold import connective_views, plain_views, right_cues
from .task import TASK

_CAUSE = "Contingency.Cause"


class DiscourseRel(Head):
    task = TASK
    cause_odds = 1.0
    matching_rate = 1.0

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        arg1_key: str,
        arg2_key: str,
        flat_senses: bool,
        scorer: Scorer | None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        self.arg1_key = arg1_key
        self.arg2_key = arg2_key
        self.flat_senses = flat_senses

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
        cache: str | None = None,
        init_from: str | None = None,
        from_shipped: bool = False,
        cause_odds: float = 1.0,
        matching_rate: float = 1.0,
    ) -> None:
        """The labels come from the data. Giving `senses` also turns on every kind.

        `cache` is a folder for the output of a pair encoder without segment embeddings.
        Training multiplies the odds that an implicit relation is a cause by `cause_odds`, and the
        learning rate of all but the connective reader by `matching_rate`.
        """
        for setting, value in (("cause_odds", cause_odds), ("matching_rate", matching_rate)):
            if not 0 < value < math.inf:
                raise ArglinkError(f"`{setting}` must be above zero, not {value}.")
        self.cause_odds, self.matching_rate = cause_odds, matching_rate
        if encodes_pairs(self.model):
            use_cache(self.model.get_ref("tok2vec"), cache)
        elif cache:
            raise ArglinkError(f"{self.name!r} has no pair encoder: give the transformer `cache`.")
        start = self.starting_point(init_from, from_shipped)
        if senses:
            labels = SenseLabels.collect((), {"kinds": KINDS, "senses": senses}, self.flat_senses)
        else:
            docs = self.references(get_examples)
            gold = (r for doc in docs for r in doc._.discourse_relations or ())
            labels = SenseLabels.collect(gold, start.learnt if start else {}, self.flat_senses)
        if not labels.senses:
            raise ArglinkError(
                "There are no senses to learn: no example has one in "
                "reference._.discourse_relations, and no `senses` are set. To use the shipped "
                "weights, do not call nlp.initialize()."
            )
        sizes = {"n_kinds": len(labels.kinds), "n_senses": len(labels.senses)}
        asked = self.model.attrs["build"].keywords.get("connectives")
        if start and asked is not False and not encodes_pairs(self.model):
            sizes["connectives"] = start.spec.get("connectives", False)
        self.build(labels.learnt, start, **sizes)
        if asked and not get_network(self.model).spec["connectives"]:  # `start` has no reader
            get_network(self.model).add_connective_reader()

    @staticmethod
    def label_rows(learnt: dict[str, Any]) -> dict[str, Sequence[str]]:
        labels = SenseLabels(tuple(learnt["kinds"]), tuple(learnt["senses"]))
        return dict.fromkeys(LABELLED_PARAMETERS, labels.rows)

    def prepare(self, words: Words, offset: int) -> list[Pair]:
        return [
            make_pair(words, offset, words.extent(arg1), words.extent(arg2))
            for arg1, arg2 in self._pairs(words)
        ]

    def decode(
        self, words: Words, items: list[Pair], results: list[RelationScores]
    ) -> list[DiscourseRelation]:
        relations, scales = [], self.learnt.get(CALIBRATION, {})
        labels = SenseLabels.of(self.learnt, self.flat_senses)
        for (arg1, arg2), scores in zip(self._pairs(words), results, strict=True):
            barred = self._barred(words, words.extent(arg1)) if len(labels.kinds) > 1 else ()
            kind, kinds = labels.choose_kind(scores.kinds, barred)
            scale = scales.get(kind, scales.get("senses", 1.0))
            best, senses = labels.choose_sense(scores.senses, scale)
            sense = best if kind in KINDS_WITH_SENSE else None
            relations.append(
                DiscourseRelation(
                    arg1=_without_spaces(arg1),
                    arg2=_without_spaces(arg2),
                    kind=kind,
                    kind_score=kinds[kind],
                    sense=sense,
                    score=None if sense is None else senses[sense],
                    sense_distribution=senses,
                )
            )
        return relations

    @staticmethod
    def _barred(words: Words, arg1: Extent) -> tuple[str, ...]:
        """Hypophora answers a question. The network also takes any exchange of quotes for it."""
        return ("Hypophora",) if words.is_statement(arg1) else ()

    def annotate(self, doc: Doc, prediction: list[DiscourseRelation]) -> None:
        doc._.discourse_relations = prediction

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[Pair, RelationTarget]]:
        views = plain_views(words, reference._.discourse_relations or ())
        if reads_connectives := get_network(self.model).spec.get("connectives"):
            views += list(connective_views(words, views))
        labels, prepared = SenseLabels.of(self.learnt, self.flat_senses), []
        for view in views:
            pair = make_pair(words, offset, *view.arguments, view.connective)
            target = labels.target(view.relations, self.name)
            if reads_connectives:  # then explicit senses have a classifier of their own
                cues = right_cues(words, offset, pair, view)
                target = replace(target, sense_weight=float(target.sense_weight > 0), cues=cues)
            prepared.append((pair, target))
        return prepared

    def loss(self, results: list[RelationScores], targets: list[RelationTarget]) -> Tensor:
        kinds = torch.stack([scores.kinds for scores in results])
        senses = torch.stack([scores.senses for scores in results])
        if self.cause_odds != 1:
            # The network learns to make up for this handicap, even on data that it already fits.
            causes = senses.new_tensor([sense_at(label, 2) == _CAUSE for label in self.labels])
            implicit = senses.new_tensor([target.implicit for target in targets])
            senses = senses - math.log(self.cause_odds) * implicit[:, None] * causes
        loss = (flat_loss if self.flat_senses else hierarchical_loss)(kinds, senses, targets)
        cues = [scores.cues for scores in results if scores.cues is not None]
        return loss + cue_loss(cues, targets) if cues else loss

    def finish_update(self, sgd: Optimizer) -> None:
        """thinc has one learning rate for a network, so `matching_rate` scales the step taken."""
        named = get_network(self.model).named_parameters() if self.matching_rate != 1 else ()
        old = [(p, p.detach().clone()) for name, p in named if not name.startswith("connective.")]
        super().finish_update(sgd)
        for parameter, before in old:
            parameter.data.lerp_(before, 1 - self.matching_rate)

    @property
    def input_keys(self) -> dict[str, str]:
        return {"discourse_arg1": self.arg1_key, "discourse_arg2": self.arg2_key}

    def fit_calibration(self, gold: list[Doc], predict: Predict) -> dict[str, Any]:
        return fit_scales(predict(gold, {"triggers": {}})["triggers"])

    def _pairs(self, words: Words) -> list[tuple[Span, Span]]:
        groups, keys = words.doc.spans, (self.arg1_key, self.arg2_key)
        if not any(key in groups for key in keys):
            return list(pairwise(map(words.span, words.sentences())))
        first, second = (read_group(words.doc, key) for key in keys)
        if len(first) != len(second):
            raise ArglinkError(
                f"doc.spans[{keys[0]!r}] and doc.spans[{keys[1]!r}] must be parallel, but in "
                f"{describe(words.doc)} they hold {len(first)} and {len(second)} spans."
            )
        return list(zip(first, second, strict=True))


def _without_spaces(span: Span) -> Span:
    """A given span keeps the marks that are not read, such as a citation at its end."""
    start = next(token.i for token in span if not token.is_space)
    last = next(i for i in reversed(range(start, span.end)) if not span.doc[i].is_space)
    return span.doc[start : last + 1]
