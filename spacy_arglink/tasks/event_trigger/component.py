"""`event_trigger`: finds the words that report events, and types them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...annotations import Event
from ...annotations.extensions import claim_extension
from ...annotations.groups import UNTYPED_TRIGGERS, AlignedGroup, read_group
from ...annotations.nesting import merged
from ...annotations.provenance import predicted_scores, record_predicted
from ...errors import ArglinkError
from ...pipe.event_head import EventHead, learn_ontology
from ...pipe.head import Scorer, check_threshold
from ...pipe.model import get_network, head_model
from ...pipe.ontology import Multiplicities, Ontology
from ...text.words import Extent, Words, describe
from .network import Passage, TriggerNetwork, TriggerScores
from .partial import UnmarkedWeights
from .task import TASK


@dataclass(frozen=True)
class TriggerTarget:
    marked: Tensor  # (words, max_width), 1 for a trigger
    weights: Tensor  # (words, max_width)
    types: list[tuple[Extent, int]]


@dataclass(frozen=True)
class Triggers:
    scored: list[tuple[Span, float | None]]  # a given trigger has no score
    searched: bool  # false if the whole group was given


def create_trigger_model(tok2vec: Model, width: int = 256, max_width: int = 3) -> Model:
    """`spacy_arglink.TriggerFinder.v1`."""
    return head_model(tok2vec, TriggerNetwork, width=width, max_width=max_width)


class EventTrigger(EventHead):
    task = TASK

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        triggers_key: str,
        threshold: float,
        scorer: Scorer | None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        self.triggers_key = triggers_key
        self.threshold = check_threshold(threshold, "threshold")
        self._unmarked, self._unmarked_weight = UnmarkedWeights(), 1.0
        claim_extension("triggers_partial", name)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.learnt.get("ontology", ()))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        ontology: str | Multiplicities | None = None,
        init_from: str | None = None,
        from_shipped: bool = False,
        unmarked_weight: float = 1.0,
    ) -> None:
        """`ontology` is a file or a mapping; by default it comes from the data.

        `unmarked_weight` scales the evidence of unmarked words in partial gold.
        """
        if not 0 <= unmarked_weight <= 1:
            raise ArglinkError(f"`unmarked_weight` must be from 0 to 1, not {unmarked_weight}.")
        self._unmarked_weight = unmarked_weight
        docs = list(self.references(get_examples))
        start = self.starting_point(init_from, from_shipped)
        learnt = learn_ontology(ontology, docs, start)
        self.build(learnt, start, ancestry=Ontology(learnt["ontology"]).ancestry())
        self._unmarked = UnmarkedWeights.of_corpus(docs, get_network(self.model).max_width)

    @staticmethod
    def label_rows(learnt: dict[str, Any]) -> dict[str, Sequence[str]]:
        return {"types.nodes": Ontology(learnt["ontology"]).nodes()}

    def prepare(self, words: Words, offset: int) -> list[Passage]:
        given, search = self._given(words.doc)
        needed = search or not all(span.label_ for span in given)
        return [Passage(offset, words.sentence)] if needed and len(words) else []

    def decode(self, words: Words, items: list[Passage], results: list[TriggerScores]) -> Triggers:
        given, search = self._given(words.doc)
        extents = [words.extent(span) for span in given]
        untyped = [extent for extent, span in zip(extents, given, strict=True) if not span.label_]
        types = self.choose_types(words, results, untyped) if untyped else {}
        scored: list[tuple[Span, float | None]] = []
        for extent, span in zip(extents, given, strict=True):
            if span.label_:
                self.ontology.type_id(span.label_, f"in {describe(words.doc)}")
            trigger = words.span(extent, span.label_ or types[extent])
            trigger.id, trigger.kb_id = span.id, span.kb_id
            scored.append((trigger, None))
        if search and len(words):
            found = self.find(words, results, {i for extent in extents for i in range(*extent)})
            scored += [(words.span(extent, label), score) for extent, label, score in found]
        if search:  # a group that was given whole keeps its order
            scored.sort(key=lambda entry: entry[0].start)
        return Triggers(scored, search)

    def find(
        self, words: Words, results: list[TriggerScores], taken: set[int]
    ) -> list[tuple[Extent, str, float]]:
        """The triggers off the taken words, with their types and scores."""
        found = dict(_best_apart(results[0].spans, self.threshold, set(taken)))
        types = self._best_types(results[0], list(found)) if found else {}
        return [(extent, types[extent], score) for extent, score in found.items()]

    def choose_types(
        self, words: Words, results: list[TriggerScores], extents: list[Extent]
    ) -> dict[Extent, str]:
        """For given triggers without a label."""
        return self._best_types(results[0], extents)

    def annotate(self, doc: Doc, prediction: Triggers) -> None:
        key, scored = self.triggers_key, prediction.scored
        attrs = doc.spans[key].attrs if key in doc.spans else {}
        doc.spans[key] = AlignedGroup(doc, name=key, attrs=attrs, spans=[s for s, _ in scored])
        predicted = [(span, score) for span, score in scored if score is not None]
        record_predicted(doc, key, predicted if prediction.searched else None)
        if prediction.searched:  # the Doc may have been partial gold before
            doc._.triggers_partial = False
        doc._.events = [Event(trigger=span, type=span.label_, score=s) for span, s in scored]

    def has_gold(self, reference: Doc) -> bool:
        return super().has_gold(reference) or UNTYPED_TRIGGERS in reference.spans

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[Passage, TriggerTarget]]:
        if not len(words):
            return []
        max_width = get_network(self.model).max_width
        marked, weights = torch.zeros(len(words), max_width), torch.ones(len(words), max_width)
        if reference._.triggers_partial:
            weights = torch.tensor(self._unmarked.weigh(words, reference, max_width))
            weights *= self._unmarked_weight
        ontology, place = self.ontology, f"in the gold of {describe(reference)}"
        types = [
            (words.extent(event.trigger), ontology.type_id(event.type, place))
            for event in merged(reference._.events or ())
        ]
        untyped = [words.extent(span) for span in read_group(reference, UNTYPED_TRIGGERS)]
        for start, end in [*(extent for extent, _ in types), *untyped]:
            for extra in range(max_width):  # a span that overlaps a trigger is surely not one
                weights[max(start - extra, 0) : end, extra] = 1
            if end - start <= max_width:
                marked[start, end - start - 1] = 1
        return [(Passage(offset, words.sentence), TriggerTarget(marked, weights, types))]

    def loss(self, results: list[TriggerScores], targets: list[TriggerTarget]) -> Tensor:
        logits = torch.cat([scores.spans for scores in results])
        marked = torch.cat([target.marked for target in targets]).to(logits.device)
        weights = torch.cat([target.weights for target in targets]).to(logits.device)
        possible = logits.isfinite()
        total = binary_cross_entropy_with_logits(
            logits.where(possible, 0), marked, weights * possible, reduction="sum"
        )
        labels = [label for target in targets for _, label in target.types]
        if labels:
            types = [
                scores.types([extent for extent, _ in target.types])
                for scores, target in zip(results, targets, strict=True)
                if target.types
            ]
            gold = torch.tensor(labels, device=logits.device)
            total = total + cross_entropy(
                torch.cat(types), gold, label_smoothing=0.05, reduction="sum"
            )
        return total / marked.sum().clamp(min=max(len(labels), 1))

    @torch.no_grad()
    def _best_types(self, scores: TriggerScores, extents: list[Extent]) -> dict[Extent, str]:
        best, labels = scores.types(extents).argmax(-1).tolist(), self.labels
        return {extent: labels[i] for extent, i in zip(extents, best, strict=True)}

    def _given(self, doc: Doc) -> tuple[list[Span], bool]:
        """The user's triggers, without those of an earlier run, and whether to look for more."""
        if self.triggers_key not in doc.spans:
            return [], True
        spans, scores = read_group(doc, self.triggers_key), predicted_scores(doc, self.triggers_key)
        if scores is None:
            return spans, False
        return [span for span, score in zip(spans, scores, strict=True) if score is None], True


def _best_apart(logits: Tensor, threshold: float, taken: set[int]) -> list[tuple[Extent, float]]:
    """The spans that reach the threshold, off the taken words. Of two that overlap, the better."""
    scores = logits.sigmoid()
    passing = (scores >= threshold) & logits.isfinite()
    ranked = sorted(zip((-scores[passing]).tolist(), passing.nonzero().tolist(), strict=True))
    found = []
    for negated, (start, extra) in ranked:
        if taken.isdisjoint(covered := range(start, start + extra + 1)):
            taken.update(covered)
            found.append(((start, covered.stop), -negated))
    return found
