"""`clause_rel`: finds connectives with their arguments, and implicit relations between clauses."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor

from ...annotations.groups import read_group
from ...annotations.layers import CLAUSE_RELATIONS, RELATIONS
from ...annotations.results import write_layer
from ...annotations.senses import is_right
from ...errors import ArglinkError
from ...pipe.calibration import Choice, Predict, fit_temperature, is_enough
from ...pipe.head import CALIBRATION, Head, Scorer, check_threshold
from ...pipe.model import get_network, head_model
from ...pipe.senses.labels import LABELLED_PARAMETERS, SenseLabels
from ...pipe.senses.loss import RelationTarget, hierarchical_loss
from ...pipe.senses.network import RelationNetwork
from ...pipe.senses.pairs import Pair, make_pair
from ...pipe.weights import StartingPoint, find_start
from ...text.words import Extent, Words
from .decoding import Decoder, Results, SentencePairs
from .gold import all_relations, read_gold, sense_pairs
from .items import Anchor, Attachment, Passage
from .network import ClauseNetwork, Parse, Request
from .scoring import Comparison
from .task import CONNECTIVES, TASK

_SENSE_HEAD = "discourse_rel"


@dataclass(frozen=True)
class DocRequest(Request):
    adjacent: SentencePairs


def create_clause_model(
    tok2vec: Model, width: int = 256, depth: int = 1, before: int = 20, after: int = 10
) -> Model:
    """`spacy_arglink.ClauseParser.v1`."""
    return head_model(tok2vec, ClauseNetwork, width=width, depth=depth, before=before, after=after)


class ClauseRel(Head):
    task = TASK

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        connectives_key: str,
        threshold: float,
        scorer: Scorer | None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        self.connectives_key = connectives_key
        self.threshold = check_threshold(threshold, "threshold")
        self._trains_senses = True

    @property
    def labels(self) -> tuple[str, ...]:
        """The senses, at their finest level."""
        return tuple(self.learnt.get("senses", ()))

    @property
    def input_keys(self) -> dict[str, str]:
        return {CONNECTIVES: self.connectives_key}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        senses_from: str | None = None,
        init_from: str | None = None,
        from_shipped: bool = False,
    ) -> None:
        """`senses_from` names weights whose `discourse_rel` is copied, and then not trained."""
        start = self.starting_point(init_from, from_shipped)
        docs = list(filter(self.has_gold, self.references(get_examples)))
        gold = (relation for doc in docs for relation in all_relations(doc))
        labels = SenseLabels.collect(gold, start.learnt if start else {})
        if not labels.senses:
            raise ArglinkError(
                "There are no relations to learn: no example has one with a sense in "
                "reference._.clause_relations. To use the shipped weights, do not call "
                "nlp.initialize()."
            )
        width = max(self.model.attrs["build"].keywords["width"] // 8, 1) * 4
        sizes = {"width": width, "perspectives": 8, "heads": 4, "filters": width // 2, "ngrams": 2}
        spec = start.spec["senses"] if start else {**sizes, "max_words": 64, "connectives": True}
        counts = {"n_kinds": len(labels.kinds), "n_senses": len(labels.senses)}
        syntax = start.spec["syntax"] if start else any(d.has_annotation("DEP") for d in docs)
        self.build(labels.learnt, start, senses=spec | counts, syntax=syntax)
        self._trains_senses = not senses_from
        if source := find_start(senses_from, False, _SENSE_HEAD, _SENSE_HEAD):
            self._copy_senses(source)

    def _copy_senses(self, source: StartingPoint) -> None:
        network = get_network(self.model)
        if "max_words" not in source.spec or source.spec["n_in"] != network.spec["n_in"]:
            raise ArglinkError(
                f"`senses_from`: {source.weights.path} has no MatchingFusion network for vectors "
                f"of width {network.spec['n_in']}."
            )
        network.use_senses(RelationNetwork(**source.spec))
        source.weights.load_network(network.senses, source.name)
        self.cfg = SenseLabels.of(source.learnt).learnt

    @staticmethod
    def label_rows(learnt: dict[str, Any]) -> dict[str, Sequence[str]]:
        return {f"senses.{key}": SenseLabels.of(learnt).rows for key in LABELLED_PARAMETERS}

    def prepare(self, words: Words, offset: int) -> list[DocRequest]:
        if not len(words):
            return []
        adjacent = SentencePairs(words)

        def pairs(found: Sequence[Attachment]) -> list[Pair]:
            own = [attachment.shifted(-offset) for attachment in found]
            return [
                *(make_pair(words, offset, a.arg1, a.arg2, a.anchor.connective) for a in own),
                *(make_pair(words, offset, *pair) for pair in adjacent.explicit.values()),
            ]

        passage = replace(_passage(words, offset), connectives=self._given(words, offset))
        return [DocRequest(passage, self.threshold, pairs, adjacent)]

    def decode(self, words: Words, items: list[DocRequest], results: list[Parse]) -> Results:
        if not items:
            return Results([], None)
        decoder = Decoder(words, SenseLabels.of(self.learnt), self.learnt.get(CALIBRATION, {}))
        offset, (parse,) = items[0].passage.bounds[0], results
        found = [attachment.shifted(-offset) for attachment in parse.attachments]
        return decoder(found, items[0].adjacent, parse.scores)

    def annotate(self, doc: Doc, prediction: Results) -> None:
        write_layer(CLAUSE_RELATIONS, doc, prediction.clause_relations)
        if prediction.discourse_relations is not None:
            write_layer(RELATIONS, doc, prediction.discourse_relations)

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[Request, list[RelationTarget]]]:
        if not len(words):
            return []
        relations, labels = all_relations(reference), SenseLabels.of(self.learnt)
        gold = read_gold(words, reference, relations).shifted(offset)
        groups = sense_pairs(words, relations) if self._trains_senses else {}
        pairs = [make_pair(words, offset, *key) for key in groups]
        request = Request(replace(_passage(words, offset), gold=gold), 1.0, lambda _: pairs)
        return [(request, [labels.target(group, self.name) for group in groups.values()])]

    def loss(self, results: list[Parse], targets: list[list[RelationTarget]]) -> Tensor:
        loss = results[0].loss
        assert loss is not None
        if scores := [each for parse in results for each in parse.scores]:
            kinds = torch.stack([each.kinds for each in scores])
            senses = torch.stack([each.senses for each in scores])
            loss = loss + hierarchical_loss(kinds, senses, [t for own in targets for t in own]) / 4
        return loss

    def fit_calibration(self, gold: list[Doc], predict: Predict) -> dict[str, Any]:
        groups: dict[str, list[Choice]] = {}
        for example in predict(gold, {"triggers": {}})["triggers"]:
            for found, wanted in Comparison(example).same_relations():
                if found.sense and (scores := found.sense_distribution) and wanted.accepted_senses:
                    label, right = list(scores).index(found.sense), is_right(found, wanted, 3)
                    for key in ("senses", found.kind):
                        groups.setdefault(key, []).append(Choice([*scores.values()], label, right))
        return {key: fit_temperature(group) for key, group in groups.items() if is_enough(group)}

    def _given(self, words: Words, offset: int) -> list[Anchor] | None:
        """Spans that share an id are the parts of one connective."""
        if self.connectives_key not in words.doc.spans:
            return None
        groups: dict[Any, set[Extent]] = {}
        for span in read_group(words.doc, self.connectives_key):
            groups.setdefault(span.id or words.extent(span), set()).add(words.extent(span))
        anchors = {Anchor("Explicit", tuple(sorted(parts))) for parts in groups.values()}
        return [anchor.shifted(offset) for anchor in anchors]


def _passage(words: Words, offset: int) -> Passage:
    return Passage((words.bounds + offset).tolist(), words.texts)
