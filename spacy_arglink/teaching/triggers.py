"""The taught trigger finder: it types each word, then widens the best words to spans."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, linear, normalize

from ..text.words import Extent
from .base import Base
from .examples import Sentence
from .linear import Choices, GoldChoices, all_spans, fit_choices, minimize, rounded, whitening

MAX_TRIGGER_WIDTH = 8

_PENALTY = 0.1
_TRIGGER_WEIGHT = 5.0
#: An unmarked word in text that may have triggers is left out if it looks like one: by the
#: cosine of its embedding with a trigger's, or by a first fit in which it has little weight.
_ALIKE, _SUSPECT, _FIRST_WEIGHT = 0.6, 0.5, 0.05
#: Of the words that are no trigger, the fit takes those most like one and a tenth of the others.
_HARD_WORDS, _SAMPLED = 1500, 10
_PROBES = 400
_BLOCK = 4096


class Trigger(NamedTuple):
    extent: Extent
    type: str
    score: float


@dataclass(frozen=True)
class TriggerModel:
    types: list[str]
    max_width: int
    centre: Tensor  # (width,), the mean vector
    weights: Tensor  # (1 + types, features), no trigger first
    biases: Tensor  # (1 + types,)
    widening: Tensor  # (1, Choices.n_weights), or empty if every trigger was one word

    def word_scores(self, base: Base, texts: Sequence[str], vectors: Tensor) -> Tensor:
        """(words, types) probabilities."""
        blocks = (
            _features(base, texts[i : i + _BLOCK], vectors[i : i + _BLOCK] - self.centre)
            for i in range(0, len(texts), _BLOCK)
        )
        logits = torch.cat([linear(block, self.weights, self.biases) for block in blocks])
        return logits.softmax(1)[:, 1:]

    def find(
        self,
        base: Base,
        texts: Sequence[str],
        vectors: Tensor,
        sentences: Sequence[Extent],
        threshold: float,
        taken: set[int],
    ) -> list[Trigger]:
        """Those that overlap neither each other nor the taken words."""
        scores, types = (part.tolist() for part in self.word_scores(base, texts, vectors).max(1))
        found, taken = [], set(taken)
        for low, high in sentences:
            passing = (word for word in range(low, high) if scores[word] >= threshold)
            for word in sorted(passing, key=lambda word: -scores[word]):
                if word in taken:
                    continue
                start, end = word, word + 1
                if self.max_width > 1:
                    choices, spans = _widenings(
                        base, texts, vectors, (low, high), word, self.centre, self.max_width
                    )
                    start, end = spans[choices.logits(self.widening).argmax()].tolist()
                if taken.isdisjoint(range(start, end)):
                    taken.update(range(start, end))
                    found.append(Trigger((start, end), self.types[types[word]], scores[word]))
        return found


class TriggerData:
    """The features of the examples and the background, which every fold's fit draws on."""

    def __init__(self, base: Base, sentences: Sequence[Sentence]) -> None:
        self.types = sorted({event.type for sentence in sentences for event in sentence.events})
        views = [(sentence, view) for sentence in sentences for view in sentence.views]
        vectors = torch.cat([view for _, view in views])
        self.centre = rounded(vectors.mean(0))
        texts = [text for sentence, _ in views for text in sentence.texts]
        self.whitening = whitening(vectors)
        self.features = _features(base, texts, (vectors - self.centre) @ self.whitening)
        self.labels, self.weights = (
            torch.cat(part) for part in zip(*(self._targets(s) for s, _ in views), strict=True)
        )
        sizes = torch.tensor([len(view) for _, view in views])
        self.folds = torch.tensor([s.fold for s, _ in views]).repeat_interleave(sizes)
        self.is_sure = torch.tensor([s.is_complete for s, _ in views]).repeat_interleave(sizes)
        self.is_sure |= self.labels > 0

        triggers = [(s, event.trigger) for s in sentences for event in s.events]
        triggers = [(s, (a, b)) for s, (a, b) in triggers if b - a <= MAX_TRIGGER_WIDTH]
        self.max_width = max((end - start for _, (start, end) in triggers), default=1)
        self.widenings = []  # each word of a trigger must lead to the whole of it
        for sentence, (start, end) in triggers if self.max_width > 1 else ():
            whole, view = (0, len(sentence.texts)), sentence.views[0]
            for word in range(start, end):
                choices, spans = _widenings(
                    base, sentence.texts, view, whole, word, self.centre, self.max_width
                )
                marked = (spans == torch.tensor([start, end])).all(1, keepdim=True).float()
                self.widenings.append((sentence.fold, choices, marked))

    def _targets(self, sentence: Sentence) -> tuple[Tensor, Tensor]:
        labels = torch.zeros(len(sentence.texts), dtype=torch.long)
        weights = torch.ones(len(sentence.texts))
        for (start, end), name, _ in sentence.events:
            labels[start:end] = self.types.index(name) + 1
            weights[start:end] = _TRIGGER_WEIGHT / (end - start)
        return labels, weights / len(sentence.views)

    def fit(self, held_out: int | None = None) -> TriggerModel:
        """On all but one fold, which must leave some trigger."""
        used = torch.ones_like(self.is_sure) if held_out is None else self.folds != held_out
        rows, weights = self._sample(used)
        features, labels, is_sure = self.features[rows], self.labels[rows], self.is_sure[rows]
        embeddings = features[:, len(self.centre) :]
        alike = (embeddings @ embeddings[labels > 0].unique(dim=0).T).amax(1) > _ALIKE
        first = weights.where(is_sure, weights * _FIRST_WEIGHT * ~alike)
        logits = linear(features, *self._regress(features, labels, first))
        kept = is_sure | (logits.softmax(1)[:, 0] > 1 - _SUSPECT) & ~alike
        matrix, biases = self._regress(features, labels, weights * kept)
        matrix[:, : len(self.centre)] @= self.whitening.T  # so that it applies to plain vectors

        widening = torch.zeros(0)
        if own := [entry for entry in self.widenings if entry[0] != held_out]:
            _, choices, marked = zip(*own, strict=True)
            widening = fit_choices([GoldChoices(Choices.join(choices), [0], torch.cat(marked))], 1)
        max_width = self.max_width if own else 1
        return TriggerModel(
            self.types, max_width, self.centre, rounded(matrix), rounded(biases), widening
        )

    def _sample(self, used: Tensor) -> tuple[Tensor, Tensor]:
        """The rows to fit on, and weights that make up for those left out."""
        marked = (used & (self.labels > 0)).nonzero()[:, 0]
        others = (used & (self.labels == 0)).nonzero()[:, 0]
        probes = self.features[marked[:: -(-len(marked) // _PROBES)]]
        ranked = others[(self.features @ probes.T).amax(1)[others].argsort(descending=True)]
        n_hard = max(_HARD_WORDS, 2 * len(marked))
        whole, thinned = torch.cat([marked, ranked[:n_hard]]), ranked[n_hard::_SAMPLED]
        weights = torch.cat([self.weights[whole], self.weights[thinned] * _SAMPLED])
        return torch.cat([whole, thinned]), weights

    def _regress(self, features: Tensor, labels: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
        matrix = torch.zeros(1 + len(self.types), features.shape[1])
        biases = torch.tensor([0.0] + [-5.0] * len(self.types))

        def loss() -> Tensor:
            logits = (matrix @ features.T).T + biases
            return cross_entropy(logits, labels, reduction="none") @ weights

        minimize([matrix, biases], loss, _PENALTY)
        return matrix, biases


def _features(base: Base, texts: Sequence[str], vectors: Tensor) -> Tensor:
    """The upper layers blur which word it is, so its embedding stands beside its vector."""
    return torch.cat([vectors, base.word_embeddings(texts)], 1)


def _widenings(
    base: Base,
    texts: Sequence[str],
    vectors: Tensor,
    sentence: Extent,
    word: int,
    centre: Tensor,
    max_width: int,
) -> tuple[Choices, Tensor]:
    """The spans of a sentence that hold a word, and their (spans, 2) extents."""
    low, high = max(sentence[0], word - max_width), min(sentence[1], word + max_width + 1)
    spans, anchor = all_spans(high - low, max_width), word - low
    spans = spans[(spans[:, 0] <= anchor) & (spans[:, 1] > anchor)]
    features = _features(base, texts[low:high], normalize(vectors[low:high] - centre))
    return Choices.around((anchor, anchor + 1), features, spans), spans + low
