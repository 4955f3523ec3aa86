"""`event_links`: groups mentions into incidents, and links those by cause and order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...annotations import LINK_KINDS, Event, EventLink, Incident
from ...annotations.extensions import claim_extension
from ...annotations.fields import Layer
from ...annotations.layers import EVENTS, INCIDENTS, LINKS
from ...annotations.results import write_about_events
from ...annotations.storage import offsets
from ...errors import ArglinkError
from ...pipe.calibration import Predict, fit_platt, is_enough
from ...pipe.fact_head import ThresholdHead
from ...pipe.head import CALIBRATION, check_threshold
from ...pipe.model import head_model
from ...text.words import Words
from .clustering import cluster
from .gold import BEFORE, CAUSE, PLOT, SAME, Story, taught
from .link_network import vote
from .link_scoring import Comparison
from .linking import Link, LinkTargets, consistent, propose
from .mentions import (
    N_FEATURES,
    N_LINK_FEATURES,
    Details,
    Mention,
    Pair,
    candidate_pairs,
    incident_features,
    link_features,
    mention_of,
)
from .network import PairNetwork
from .pairs import Pairs
from .places import Places
from .task import TASK

#: The share of mentions that train without their dates and arguments, as gold has more of them,
#: and better ones, than any pipeline. For links it is a share of documents.
_WITHOUT_DETAILS = 0.3
#: The weight of a pair of different types. Most pairs are such, and easy.
_ACROSS_TYPES = 0.3
#: About the pairs of incidents in a batch. A mean would let a batch with few links outweigh others.
_LINK_LOSS_SCALE = 200
#: Calibration sees links from this chance up, so that it holds for lower thresholds too.
_CALIBRATED_FROM = 0.08
#: What is learnt for each value of `only`.
_PARTS = {"incidents": {SAME}, "links": {CAUSE, BEFORE, PLOT}, None: {SAME, CAUSE, BEFORE, PLOT}}


@dataclass(frozen=True)
class MentionPairs(Pairs):
    mentions: Sequence[Mention]


@dataclass(frozen=True)
class PairTargets:
    same: Tensor  # (pairs,), 1 within an incident
    weights: Tensor  # (pairs,)


class Prediction(NamedTuple):
    """Both hold indices of the Doc's distinct events."""

    incidents: list[list[int]]
    links: list[Link]


def create_incident_model(tok2vec: Model, width: int = 64) -> Model:
    """`spacy_arglink.EventPairs.v1`."""
    return head_model(tok2vec, PairNetwork, width=width)


class EventLinks(ThresholdHead):
    task = TASK

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        cause_threshold: float,
        before_threshold: float,
        plot_links: bool,
        **settings: Any,
    ) -> None:
        super().__init__(vocab, model, name, **settings)
        self._claim_extensions()
        self.cause_threshold = check_threshold(cause_threshold, "cause_threshold")
        self.before_threshold = check_threshold(before_threshold, "before_threshold")
        self.plot_links = plot_links
        self._only: str | None = None

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        init_from: str | None = None,
        from_shipped: bool = False,
        only: str | None = None,
    ) -> None:
        """With `only`, training leaves the other part of the network as it starts."""
        if only not in _PARTS:
            raise ArglinkError(f'`only` must be "incidents" or "links", not {only!r}.')
        self._only = only
        start = self.starting_point(init_from, from_shipped)
        known = set[str]().union(*map(taught, self.references(get_examples))) & _PARTS[only]
        if not known and (only or not start):
            raise ArglinkError(
                f"{self.name!r} has no {only or 'incidents or links'} to learn. Incidents need "
                "doc._.incidents, and links a Doc with all its doc._.event_links of a kind."
            )
        known.update(start.learnt["links"] if start else ())
        learnt = {"links": [kind for kind in (SAME, CAUSE, BEFORE, PLOT) if kind in known]}
        n_link_features = N_LINK_FEATURES if known - {SAME} else 0
        self.build(learnt, start, n_features=N_FEATURES, n_link_features=n_link_features)

    def prepare(self, words: Words, offset: int) -> list[MentionPairs]:
        mentions = [mention_of(event, words) for event in _distinct(self.events(words.doc))]
        items = []
        if SAME in self.learnt["links"]:
            pairs = candidate_pairs(mentions, [mention.kind for mention in mentions])
            items += [_item(mentions, pairs, offset, for_links=False)] if pairs else []
        if self._outputs() and (pairs := candidate_pairs(mentions, [None] * len(mentions))):
            items.append(_item(mentions, pairs, offset, for_links=True))
        return items

    def decode(
        self, words: Words, items: list[MentionPairs], results: list[Tensor]
    ) -> Prediction | None:
        """None if there is no pair of events to compare."""
        if not items:
            return None
        mentions = items[0].mentions
        groups, links = [[i] for i in range(len(mentions))], []
        if not items[0].for_links:
            chances = dict(zip(items[0].pairs, results[0].sigmoid().tolist(), strict=True))
            places = Places(words.texts, (place for m in mentions for place in m.details.places))
            groups = cluster(mentions, chances, self.threshold, places)
        if items[-1].for_links:
            numbers = {i: n for n, group in enumerate(groups) for i in group}
            incidents = [numbers[i] for i in range(len(mentions))]
            likely = list(self._likely_links(items[-1], vote(results[-1]), incidents))
            links = consistent(likely, incidents, mentions)
        return Prediction(groups, links)

    def annotate(self, doc: Doc, prediction: Prediction | None) -> None:
        self._claim_extensions()
        self.store_given(doc)
        write_about_events(doc, lambda events: self._results(_distinct(events), prediction))

    def _results(self, events: list[Event], prediction: Prediction | None) -> dict[Layer, Any]:
        groups, found = prediction or ([[i] for i in range(len(events))], [])
        links = [
            EventLink(source=events[source], target=events[target], kind=kind, score=score)
            for kind, (source, target), score in found
        ]
        return {
            INCIDENTS: [_incident([events[i] for i in group]) for group in groups],
            LINKS: links if self._outputs() else None,
        }

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[MentionPairs, PairTargets | LinkTargets]]:
        story, complete = Story(reference), taught(reference) & _PARTS[self._only]
        mentions = [mention_of(event, words) for event, _ in story.events]
        incidents = [n for _, n in story.events]
        untyped = candidate_pairs(mentions, [None] * len(mentions))
        prepared: list[tuple[MentionPairs, PairTargets | LinkTargets]] = []
        if SAME in complete and untyped:
            prepared.append(_incident_gold(mentions, incidents, untyped, offset))
        pairs = [(i, j) for i, j in untyped if incidents[i] != incidents[j]]
        if PLOT in complete:
            pairs = [(i, j) for i, j in pairs if mentions[i].sentence == mentions[j].sentence]
        learns_links = self._only != "incidents" and self.learnt["links"] != [SAME]
        if learns_links and pairs and (story.links or complete - {SAME}):
            if torch.rand(1).item() < _WITHOUT_DETAILS:
                mentions = [replace(m, status=None, details=Details()) for m in mentions]
            item = _item(mentions, pairs, offset, for_links=True)
            prepared.append((item, LinkTargets.of(story, pairs, complete)))
        return prepared

    def loss(self, results: list[Tensor], targets: list[PairTargets | LinkTargets]) -> Tensor:
        paired = list(zip(results, targets, strict=True))
        losses = [t.loss(r) / _LINK_LOSS_SCALE for r, t in paired if isinstance(t, LinkTargets)]
        if same := [(r, t.same, t.weights) for r, t in paired if isinstance(t, PairTargets)]:
            logits, gold, weights = (torch.cat(c).to(results[0]) for c in zip(*same, strict=True))
            total = binary_cross_entropy_with_logits(logits, gold, weights, reduction="sum")
            losses.append(total / weights.sum())
        return torch.stack(losses).sum()

    def fit_calibration(self, gold: list[Doc], predict: Predict) -> dict[str, Any] | None:
        if not (kinds := [kind for kind in LINK_KINDS if kind in self._outputs()]):
            return None
        gold = [doc for doc in gold if taught(doc).intersection(kinds)]
        fits = {}
        for kind in kinds:  # one at a time, since doubtful causes would hide links of order
            examples = predict(gold, {"triggers": {f"{kind}_threshold": _CALIBRATED_FROM}})
            judged = [pair for eg in examples["triggers"] for pair in Comparison(eg).judge(kind)]
            if is_enough(judged):
                fits[kind] = fit_platt([(score or 0.0, right) for score, right in judged])
        return fits

    def _outputs(self) -> list[str]:
        """The network's outputs that become links."""
        known = self.learnt["links"]
        if self.plot_links and PLOT not in known:
            raise ArglinkError(f"{self.name!r} has `plot_links`, and was not trained on any.")
        return [kind for kind in (PLOT if self.plot_links else CAUSE, BEFORE) if kind in known]

    def _likely_links(
        self, item: MentionPairs, logits: Tensor, incidents: list[int]
    ) -> Iterator[Link]:
        pairs = numpy.array(item.pairs)
        apart = numpy.not_equal(*numpy.array(incidents)[pairs].T)
        for output in self._outputs():
            wanted = apart
            if output == PLOT:
                wanted = apart & numpy.equal(*numpy.array(item.sentences)[pairs].T)
            if not wanted.any():
                continue
            chances, ends = propose(output, logits[wanted], pairs[wanted], incidents)
            if fit := self.learnt.get(CALIBRATION, {}).get(output):
                chances = (chances.logit(eps=1e-7) * fit[0] + fit[1]).sigmoid()
            kind = BEFORE if output == BEFORE else CAUSE
            likely = chances >= (self.before_threshold if kind == BEFORE else self.cause_threshold)
            for (i, j), chance in zip(ends[likely].tolist(), chances[likely].tolist(), strict=True):
                yield Link(kind, (i, j), chance)

    def _claim_extensions(self) -> None:
        for layer in (EVENTS, LINKS):
            claim_extension(layer.name, self.name)


def _incident_gold(
    mentions: list[Mention], incidents: list[int], untyped: list[Pair], offset: int
) -> tuple[MentionPairs, PairTargets]:
    draws = zip(mentions, torch.rand(len(mentions)).tolist(), strict=True)
    mentions = [replace(m, details=Details()) if p < _WITHOUT_DETAILS else m for m, p in draws]
    # Pairs of different types too, which the head must tell apart where triggers have none.
    pairs = sorted({*untyped, *candidate_pairs(mentions, [mention.kind for mention in mentions])})
    same = torch.tensor([float(incidents[i] == incidents[j]) for i, j in pairs])
    weights = [1.0 if mentions[i].kind == mentions[j].kind else _ACROSS_TYPES for i, j in pairs]
    # Pairs grow faster than mentions, and a few long articles would outweigh the rest.
    targets = PairTargets(same, torch.tensor(weights) / len(mentions))
    return _item(mentions, pairs, offset, for_links=False), targets


def _item(
    mentions: list[Mention], pairs: list[Pair], offset: int, *, for_links: bool
) -> MentionPairs:
    features = link_features if for_links else incident_features
    return MentionPairs(
        start=offset,
        triggers=[mention.trigger for mention in mentions],
        contexts=[mention.context for mention in mentions],
        sentences=[mention.sentence for mention in mentions],
        pairs=pairs,
        features=torch.from_numpy(features(mentions, pairs)),
        for_links=for_links,
        mentions=mentions,
    )


def _distinct(events: list[Event]) -> list[Event]:
    """Without those that equal an earlier one. No result can name them, so each stays apart."""
    distinct, first = [], 0
    for i, event in enumerate(events):
        if offsets(event.trigger) != offsets(events[first].trigger):
            first = i
        if event not in events[first:i]:
            distinct.append(event)
    return distinct


def _incident(events: list[Event]) -> Incident:
    """An incident is as sure as its best mention, and a given mention leaves no doubt to score."""
    scores = [event.score for event in events if event.score is not None]
    return Incident(events=events, score=max(scores) if len(scores) == len(events) else None)
