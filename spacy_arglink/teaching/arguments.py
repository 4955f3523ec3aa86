"""The taught linker: each role of an event chooses among the spans of the trigger's sentence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import inf
from typing import NamedTuple

import torch
from spacy.util import minibatch
from torch import Tensor
from torch.nn.functional import normalize

from ..tasks.predicate_roles.types import Frame, Passage
from ..text.words import Extent
from .base import Base
from .examples import MarkedEvent, Sentence
from .linear import Choices, GoldChoices, all_spans, fit_choices, rounded

#: An argument lies within this many words of its trigger.
REACH = 60
#: The slope and shift of the logits where there are too few examples to fit them.
DEFAULT_CALIBRATION = (1.0, 0.7)

_LEAST_MAX_WIDTH = 12
_SECOND_ROLE = 0.4
#: The PropBank roles that are features of their own. All the others share one.
_PROPBANK = (
    *(f"ARG{number}" for number in range(5)),
    *(f"ARGM-{kind}" for kind in ("TMP", "LOC", "MNR", "PRP", "CAU", "ADJ", "DIR")),
)
_PROPBANK_WORD_SCALE = 0.3
_BATCH_EVENTS = 32


class Window(NamedTuple):
    """The words in which an event's arguments may lie."""

    vectors: Tensor  # (words, width)
    trigger: Extent
    spans: Tensor  # (spans, 2) candidates


@dataclass(frozen=True)
class ArgumentModel:
    #: Each type's roles, with the most arguments that one event had in each.
    ontology: dict[str, dict[str, int]]
    max_width: int
    centre: Tensor  # (width,), the mean vector
    weights: Tensor  # (roles, Choices.n_weights); types share the roles that have one name
    #: The types in whose examples some words have two roles.
    overlapping: list[str]
    calibration: Sequence[float] = DEFAULT_CALIBRATION

    def second_threshold(self, event_type: str) -> float:
        """The score for a further role on words that have one."""
        return _SECOND_ROLE if event_type in self.overlapping else inf

    def logits(self, event_type: str, choices: Choices) -> Tensor:
        """(spans, the type's roles) log odds, before calibration."""
        if not (rows := _role_rows(self.ontology, event_type)):
            return torch.zeros(len(choices.owners), 0)
        return choices.probabilities(self.weights[rows]).logit(eps=1e-7)


class LinkedEvent(NamedTuple):
    """A gold event, with extents that count from the start of its window."""

    gold: MarkedEvent
    fold: int
    spans: Tensor
    choices: Choices


class ArgumentData:
    def __init__(self, base: Base, sentences: Sequence[Sentence]) -> None:
        self.centre = rounded(torch.cat([s.views[0] for s in sentences]).mean(0))
        marked = [(s, event) for s in sentences for event in s.events]
        roles = {name: Counter[str]() for name in sorted({event.type for _, event in marked})}
        golds, parts = [], []
        for i, (sentence, event) in enumerate(marked):
            if event.links is not None:
                roles[event.type] |= Counter(role for _, role in event.links)
                low, high = within_reach(event.trigger, (0, len(sentence.texts)))
                links = frozenset(((a - low, b - low), role) for (a, b), role in event.links)
                trigger = event.trigger[0] - low, event.trigger[1] - low
                golds.append((MarkedEvent(trigger, event.type, links), sentence.fold))
                parts.append(sentence.views[i % len(sentence.views)][low:high])
        self.ontology = {name: dict(sorted(counts.items())) for name, counts in roles.items()}
        extents = [
            (start, end, len(part))
            for (gold, _), part in zip(golds, parts, strict=True)
            for (start, end), _ in gold.links or ()
        ]
        widths = [end - start for start, end, length in extents if start >= 0 and end <= length]
        self.n_out_of_reach = len(extents) - len(widths)
        self.max_width = max(_LEAST_MAX_WIDTH, max(widths, default=0) * 5 // 4)
        windows = [
            Window(part, gold.trigger, all_spans(len(part), self.max_width))
            for (gold, _), part in zip(golds, parts, strict=True)
        ]
        described = zip(golds, windows, describe(base, windows, self.centre), strict=True)
        self.events = [LinkedEvent(*gold, w.spans, choices) for gold, w, choices in described]

    def fit(self, held_out: int | None = None) -> ArgumentModel:
        groups = []
        for name, roles in self.ontology.items():
            events = [e for e in self.events if e.gold.type == name and e.fold != held_out]
            if events and roles:
                marked = torch.cat([_marked(event, list(roles)) for event in events])
                choices = Choices.join([event.choices for event in events])
                groups.append(GoldChoices(choices, _role_rows(self.ontology, name), marked))
        n_roles = len(_role_names(self.ontology))
        untrained = torch.zeros(n_roles, self.events[0].choices.n_weights if self.events else 0)
        weights = fit_choices(groups, n_roles) if groups else untrained
        overlapping = sorted({e.gold.type for e in self.events if _has_overlap(e.gold)})
        return ArgumentModel(self.ontology, self.max_width, self.centre, weights, overlapping)


def within_reach(trigger: Extent, sentence: Extent) -> Extent:
    return max(sentence[0], trigger[0] - REACH), min(sentence[1], trigger[1] + REACH)


def describe(base: Base, windows: Sequence[Window], centre: Tensor) -> Iterator[Choices]:
    """The features: the words' vectors, and the PropBank roles of the trigger as a predicate."""
    for batch in minibatch(windows, _BATCH_EVENTS):
        for window, roles in zip(batch, _propbank_roles(base, batch), strict=True):
            starting, ending = roles.sum(1), roles.sum(0)
            inside = starting.cumsum(0) - ending.cumsum(0) + ending
            by_word = _PROPBANK_WORD_SCALE * torch.cat([starting, ending, inside], 1)
            words = torch.cat([normalize(window.vectors - centre), by_word], 1)
            exact = roles[window.spans[:, 0], window.spans[:, 1] - 1]
            by_span = torch.cat([exact.sqrt(), (exact.sum(1, keepdim=True) + 1e-4).log() / 3], 1)
            yield Choices.around(window.trigger, words, window.spans, by_span)


def _propbank_roles(base: Base, windows: Sequence[Window]) -> Iterator[Tensor]:
    """(first word, last word, roles) probabilities; all zero if the base has no role model."""
    frames, columns = [[Frame(window.trigger)] for window in windows], []
    if base.role_network is not None:
        passages = [Passage([(0, len(w.vectors))], [Frame(w.trigger)]) for w in windows]
        frames = base.role_network(torch.cat([window.vectors for window in windows]), passages)
        columns = [_PROPBANK.index(name) if name in _PROPBANK else -1 for name in base.role_names]
    for window, (frame,) in zip(windows, frames, strict=True):
        roles = torch.zeros(len(window.vectors), len(window.vectors), len(_PROPBANK) + 1)
        if frame.links:
            places = torch.tensor([(k.start, k.end - 1, columns[k.role]) for k in frame.links])
            scores = torch.tensor([link.score for link in frame.links])
            roles.index_put_(tuple(places.T), scores, accumulate=True)
        yield roles


def _has_overlap(event: MarkedEvent) -> bool:
    return any(a[0] < b[1] and b[0] < a[1] for (a, _), (b, _) in combinations(event.links or (), 2))


def _marked(event: LinkedEvent, roles: list[str]) -> Tensor:
    marked = torch.zeros(len(event.spans), len(roles))
    for extent, role in event.gold.links or ():
        marked[(event.spans == torch.tensor(extent)).all(1), roles.index(role)] = 1
    return marked


def _role_names(ontology: dict[str, dict[str, int]]) -> list[str]:
    return sorted({role for roles in ontology.values() for role in roles})


def _role_rows(ontology: dict[str, dict[str, int]], event_type: str) -> list[int]:
    return list(map(_role_names(ontology).index, ontology[event_type]))
