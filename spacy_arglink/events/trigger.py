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

from ..annotations import Event
from ..annotations.groups import UNTYPED_TRIGGERS, read_group
from ..heads.model import get_network, head_model
from ..heads.pipe import Head, Scorer, check_threshold, references
from ..words import Extent, Words, describe
from .nesting import merged
from .ontology import Multiplicities, Ontology, load_ontology
from .partial import UnmarkedWeights
from .provenance import predicted_scores, record_predicted
from .trigger_network import Passage, TriggerNetwork, TriggerScores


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


class EventTrigger(Head):
    factory = "event_trigger"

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
        self._unmarked = UnmarkedWeights()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.learnt.get("ontology", ()))

    @property
    def ontology(self) -> Ontology:
        return Ontology(self.learnt.get("ontology", {}))

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        ontology: str | Multiplicities | None = None,
        from_shipped: bool = False,
    ) -> None:
        """`ontology` is a file or a mapping; by default it comes from the data."""
        docs = list(references(get_examples))
        base = self.shipped_labels()["ontology"] if from_shipped else None
        types = load_ontology(ontology, docs, base)
        self.build({"ontology": types.multiplicities}, from_shipped, ancestry=types.ancestry())
        self._unmarked = UnmarkedWeights.of_corpus(docs, get_network(self.model).max_width)

    @staticmethod
    def label_rows(learnt: dict[str, Any]) -> dict[str, Sequence[str]]:
        return {"types.nodes": Ontology(learnt["ontology"]).nodes()}

    def prepare(self, words: Words, offset: int) -> list[Passage]:
        given, search = self._given(words.doc)
        needed = search or not all(span.label_ for span in given)
        return [Passage(offset, words.sentence.tolist())] if needed and len(words) else []

    def decode(self, words: Words, items: list[Passage], results: list[TriggerScores]) -> Triggers:
        labels, ontology = self.labels, self.ontology

        def typed(extent: Extent) -> Span:
            return words.span(extent, labels[int(results[0].types(*extent).argmax())])

        given, search = self._given(words.doc)
        scored: list[tuple[Span, float | None]] = []
        taken: set[int] = set()
        for span in given:
            extent = words.extent(span)
            if span.label_:
                ontology.type_id(span.label_, f"in {describe(words.doc)}")
            trigger = words.span(extent, span.label_) if span.label_ else typed(extent)
            trigger.id, trigger.kb_id = span.id, span.kb_id
            scored.append((trigger, None))
            taken.update(range(*extent))
        if search and results:
            found = _best_apart(results[0].spans, self.threshold, taken)
            scored += [(typed(extent), score) for extent, score in found]
            scored.sort(key=lambda entry: entry[0].start)
        return Triggers(scored, search)

    def annotate(self, doc: Doc, prediction: Triggers) -> None:
        key, scored = self.triggers_key, prediction.scored
        attrs = doc.spans[key].attrs if key in doc.spans else {}
        doc.spans[key] = [span for span, _ in scored]
        doc.spans[key].attrs.update(attrs)
        predicted = [(span, score) for span, score in scored if score is not None]
        record_predicted(doc, key, predicted if prediction.searched else None)
        if prediction.searched:  # the Doc may have been partial gold before
            doc._.triggers_partial = False
        doc._.events = [Event(trigger=span, type=span.label_, score=s) for span, s in scored]

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[Passage, TriggerTarget]]:
        events = reference._.events
        if (events is None and UNTYPED_TRIGGERS not in reference.spans) or not len(words):
            return []
        max_width = get_network(self.model).max_width
        marked, weights = torch.zeros(len(words), max_width), torch.ones(len(words), max_width)
        if reference._.triggers_partial:
            weights = torch.tensor(self._unmarked.weigh(words, reference, max_width))
        ontology, place = self.ontology, f"in the gold of {describe(reference)}"
        types = [
            (words.extent(event.trigger), ontology.type_id(event.type, place))
            for event in merged(events or ())
        ]
        untyped = [words.extent(span) for span in read_group(reference, UNTYPED_TRIGGERS)]
        for start, end in [*(extent for extent, _ in types), *untyped]:
            for extra in range(max_width):  # a span that overlaps a trigger is surely not one
                weights[max(start - extra, 0) : end, extra] = 1
            if end - start <= max_width:
                marked[start, end - start - 1] = 1
        return [(Passage(offset, words.sentence.tolist()), TriggerTarget(marked, weights, types))]

    def loss(self, results: list[TriggerScores], targets: list[TriggerTarget]) -> Tensor:
        logits = torch.cat([scores.spans for scores in results])
        marked = torch.cat([target.marked for target in targets]).to(logits.device)
        weights = torch.cat([target.weights for target in targets]).to(logits.device)
        possible = logits.isfinite()
        total = binary_cross_entropy_with_logits(
            logits.where(possible, 0), marked, weights * possible, reduction="sum"
        )
        pairs = zip(results, targets, strict=True)
        typed = [(scores.types(*span), label) for scores, t in pairs for span, label in t.types]
        if typed:
            gold = torch.tensor([label for _, label in typed], device=logits.device)
            types = torch.stack([row for row, _ in typed])
            total = total + cross_entropy(types, gold, label_smoothing=0.05, reduction="sum")
        return total / marked.sum().clamp(min=max(len(typed), 1))

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        return super().score(examples, triggers_key=self.triggers_key, **options)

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
    passing = ((scores >= threshold) & logits.isfinite()).nonzero().tolist()
    ranked = sorted((-scores[start, extra].item(), start, extra) for start, extra in passing)
    found = []
    for negated, start, extra in ranked:
        if taken.isdisjoint(covered := range(start, start + extra + 1)):
            taken.update(covered)
            found.append(((start, covered.stop), -negated))
    return found
