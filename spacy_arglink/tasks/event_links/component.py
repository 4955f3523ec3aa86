"""`event_links`: groups the mentions of one occurrence into an incident."""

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
from torch.nn.functional import binary_cross_entropy_with_logits

from ...annotations import Event, Incident
from ...annotations.coverage import annotates
from ...annotations.extensions import claim_extension
from ...annotations.layers import EVENTS, INCIDENTS
from ...annotations.results import read_layer, write_layer
from ...annotations.storage import offsets
from ...errors import ArglinkError
from ...pipe.fact_head import ThresholdHead
from ...pipe.head import references
from ...pipe.model import head_model
from ...text.words import Words
from .clustering import cluster
from .mentions import N_FEATURES, Details, Mention, Pair, candidate_pairs, mention_of, pair_features
from .network import PairNetwork, Pairs
from .places import Places
from .task import TASK

#: The share of mentions that train without their dates and arguments, as gold has more of them,
#: and better ones, than any pipeline.
_WITHOUT_DETAILS = 0.3
#: The weight of a pair of different types. Most pairs are such, and easy.
_ACROSS_TYPES = 0.3


@dataclass(frozen=True)
class MentionPairs(Pairs):
    mentions: Sequence[Mention]


@dataclass(frozen=True)
class PairTargets:
    same: Tensor  # (pairs,), 1 within an incident
    weights: Tensor  # (pairs,)


def create_incident_model(tok2vec: Model, width: int = 64) -> Model:
    """`spacy_arglink.EventPairs.v1`."""
    return head_model(tok2vec, PairNetwork, width=width)


class EventLinks(ThresholdHead):
    task = TASK

    def __init__(self, vocab: Vocab, model: Model, name: str, **settings: Any) -> None:
        super().__init__(vocab, model, name, **settings)
        claim_extension(EVENTS.name, name)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        init_from: str | None = None,
        from_shipped: bool = False,
    ) -> None:
        start = self.starting_point(init_from, from_shipped)
        if start is None and not any(map(self.has_gold, references(get_examples))):
            raise ArglinkError(f"{self.name!r} has nothing to learn: no Doc has doc._.incidents.")
        self.build({"links": ["same"]}, start, n_features=N_FEATURES)

    def prepare(self, words: Words, offset: int) -> list[MentionPairs]:
        mentions = [mention_of(event, words) for event in self.events(words.doc)]
        pairs = candidate_pairs(mentions, [mention.kind for mention in mentions])
        return [_item(mentions, pairs, offset)] if pairs else []

    def decode(
        self, words: Words, items: list[MentionPairs], results: list[Tensor]
    ) -> list[list[int]] | None:
        """The events of each incident, by their indices. None if each event is its own."""
        if not items:
            return None
        mentions = items[0].mentions
        chances = dict(zip(items[0].pairs, results[0].sigmoid().tolist(), strict=True))
        places = Places(words.texts, (place for m in mentions for place in m.details.places))
        return cluster(mentions, chances, self.threshold, places)

    def annotate(self, doc: Doc, prediction: list[list[int]] | None) -> None:
        claim_extension(EVENTS.name, self.name)
        if not annotates(doc, EVENTS.name):
            self.stored_events(doc)
        events = self.events(doc)
        repeats = _repeats(events)
        groups = prediction or [[i] for i in range(len(events))]
        members = ([events[i] for i in group if i not in repeats] for group in groups)
        write_layer(INCIDENTS, doc, [_incident(group) for group in members if group])

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[MentionPairs, PairTargets]]:
        incidents = read_layer(INCIDENTS, reference) or []
        numbered = [(event, n) for n, incident in enumerate(incidents) for event in incident.events]
        numbered.sort(key=lambda entry: offsets(entry[0].trigger))
        mentions = [mention_of(event, words) for event, _ in numbered]
        for i, draw in enumerate(torch.rand(len(mentions)).tolist()):
            if draw < _WITHOUT_DETAILS:
                mentions[i] = replace(mentions[i], details=Details())
        # Pairs of different types too, which the head must tell apart where triggers have none.
        typed = candidate_pairs(mentions, [mention.kind for mention in mentions])
        if not (pairs := sorted({*typed, *candidate_pairs(mentions, [None] * len(mentions))})):
            return []
        same = torch.tensor([float(numbered[i][1] == numbered[j][1]) for i, j in pairs])
        weights = [1.0 if mentions[i].kind == mentions[j].kind else _ACROSS_TYPES for i, j in pairs]
        # Pairs grow faster than mentions, and a few long articles would outweigh the rest.
        targets = PairTargets(same, torch.tensor(weights) / len(mentions))
        return [(_item(mentions, pairs, offset), targets)]

    def loss(self, results: list[Tensor], targets: list[PairTargets]) -> Tensor:
        logits = torch.cat(results)
        same = torch.cat([target.same for target in targets]).to(logits.device)
        weights = torch.cat([target.weights for target in targets]).to(logits.device)
        total = binary_cross_entropy_with_logits(logits, same, weights, reduction="sum")
        return total / weights.sum()


def _item(mentions: list[Mention], pairs: list[Pair], offset: int) -> MentionPairs:
    features = [pair_features(mentions[i], mentions[j]) for i, j in pairs]
    return MentionPairs(
        start=offset,
        triggers=[mention.trigger for mention in mentions],
        contexts=[mention.context for mention in mentions],
        pairs=pairs,
        features=torch.tensor(features, dtype=torch.float32),
        mentions=mentions,
    )


def _repeats(events: list[Event]) -> set[int]:
    """The events that equal an earlier one. No incident can name them, so each stays its own."""
    repeats, first = set(), 0
    for i, event in enumerate(events):
        if offsets(event.trigger) != offsets(events[first].trigger):
            first = i
        elif event in events[first:i]:
            repeats.add(i)
    return repeats


def _incident(events: list[Event]) -> Incident:
    """An incident is as sure as its best mention, and a given mention leaves no doubt to score."""
    scores = [event.score for event in events if event.score is not None]
    return Incident(events=events, score=max(scores) if len(scores) == len(events) else None)
