"""The network that finds a passage's mentions, chains them, and points at referents.

One word, its anchor, stands for a mention (Dobrovolskii, 2021). It is the mention's last word,
but the "and" of a list and the "two" of "two of the guards".
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, gelu, logsigmoid, normalize, pad

from ...pipe.linear import Linear
from ...pipe.network import Network, projection
from ...text.words import Extent, Indices
from .mentions import Form
from .pairs import PairScorer, relations, same_entity

#: A mention starts and ends fewer than this many words from its anchor.
REACH = 12
#: Candidates are at most this share of a passage's words, and have at least this logit.
_CANDIDATE_SHARE, _LEAST_LOGIT = 0.4, -3.0
#: The channels of a word's tags.
_MENTION, _FORMS, _EDGES = 0, slice(1, 4), 4
_SIDE = 2 + REACH  # for each side: being the edge, being passed on the way, and the edge's distance


@dataclass(frozen=True)
class Passage:
    """Words count from the passage's start."""

    row: int  # of its first word among the vectors
    first_word: int  # where it starts in its Doc
    sentence: Indices  # each word's sentence
    spelling: Indices  # equal for words that differ only in case
    queries: Sequence[Extent]  # the spans to resolve
    #: For training: the anchors of the queries, and then of all else that must be a candidate.
    known: Sequence[int] = ()
    #: Reduces the result at once, since the pairs of all passages would take much memory.
    decode: Callable[[Resolution], Any] | None = None


@dataclass(frozen=True)
class Resolution:
    mentions: Tensor  # (words,) logits of being an anchor
    anchors: Tensor  # (candidates,) words, in text order
    forms: Tensor  # (candidates, 3) log-probabilities
    edges: Tensor  # (2, candidates, REACH) log-probabilities of the words to its start and its end
    antecedents: Tensor  # (candidates, candidates) log-probabilities; the diagonal means none
    same: Tensor  # (candidates, candidates) probabilities of being one entity
    queries: Tensor  # (queries,) candidates
    referents: Tensor  # (queries, candidates + 1) log-probabilities; the last means none


class ReferentNetwork(Network):
    adjustable = ("window",)

    def __init__(self, n_in: int, width: int, window: int) -> None:
        super().__init__()
        self.spec = {"n_in": n_in, "width": width, "window": window}
        self.window = window
        self.project = projection(n_in, width)
        self.neighbours = Linear(3 * width, width // 2)
        self.tags = Linear(width // 2, _EDGES + 2 * _SIDE)
        self.mention = nn.Sequential(
            nn.Dropout(0.0), Linear(2 * width + width // 2, width), nn.GELU(), nn.Dropout(0.0)
        )
        self.centre = nn.Parameter(torch.zeros(n_in))
        self.scale = nn.Parameter(torch.ones(n_in))
        self.antecedent = PairScorer(width, width // 2, measures=1)
        self.entity = Linear(width + 2, width)
        self.referent = PairScorer(width, width // 4, measures=6)

    def forward(self, vectors: Tensor, passages: Sequence[Passage]) -> list[Any]:
        results = []
        for passage in passages:
            found = self._resolve(
                vectors[passage.row : passage.row + len(passage.sentence)], passage
            )
            results.append(passage.decode(found) if passage.decode else found)
        return results

    def _resolve(self, vectors: Tensor, passage: Passage) -> Resolution:
        device = vectors.device
        sentence = torch.as_tensor(passage.sentence, device=device)
        spans = torch.tensor(passage.queries, device=device)
        vectors = vectors.tanh()  # a few of a transformer's channels would drown the others
        words = self.project(vectors)
        padded = pad(words, (0, 0, 1, 1))
        context = gelu(self.neighbours(torch.cat([padded[:-2], words, padded[2:]], dim=-1)))
        tags = self.tags(context)

        if passage.known:
            known = torch.tensor(passage.known, device=device)
        else:
            known = _anchors_of(spans, tags, sentence)
        anchors = _candidates(tags[:, _MENTION].detach(), known)
        queries = torch.searchsorted(anchors, known[: len(spans)])
        edges = torch.stack([_edges(anchors, tags, sentence, sign) for sign in (-1, 1)])
        firsts, lasts = anchors - edges[0].argmax(-1), anchors + edges[1].argmax(-1)
        forms = tags[anchors, _FORMS].log_softmax(-1)
        is_mention = logsigmoid(tags[anchors, _MENTION])

        totals = pad(words, (0, 0, 1, 0)).cumsum(0)
        sums = embedding(lasts + 1, totals) - embedding(firsts, totals)
        means = sums / (lasts + 1 - firsts)[:, None]
        features = [embedding(anchors, words), means, embedding(anchors, context)]
        states = self.mention(torch.cat(features, dim=-1))
        directions = normalize((embedding(anchors, vectors) - self.centre) * self.scale, dim=-1)
        similarity = (5 * directions) @ directions.T
        spelling = torch.as_tensor(passage.spelling, device=device)
        pairs = relations(anchors, firsts, lasts, sentence, spelling)

        scores, first_mention = self.antecedent(states, states, pairs, [similarity])
        distance = anchors[:, None] - anchors
        scores = scores + is_mention - distance.abs().to(scores.dtype).log1p()
        scores = scores.masked_fill(distance < 0, -torch.inf).diagonal_scatter(first_mention - 3)
        antecedents = scores.log_softmax(-1)
        same = same_entity(antecedents.exp().tril(-1))

        # A second look, now that each mention knows its entity's other mentions.
        weights, is_name = same.detach(), forms[:, Form.NAME].detach().exp()
        sizes = weights.sum(-1, keepdim=True)
        has_name = (weights * is_name).amax(-1, keepdim=True)
        entities = torch.cat([weights @ states / sizes, sizes.log(), 3 * has_name], dim=-1)
        states = states + gelu(self.entity(entities))
        chained = same[queries]
        log_chained = (chained + 1e-3).log()
        is_pronoun = forms[:, Form.PRONOUN].detach().exp()
        measures = [similarity[queries], log_chained, chained, chained * is_name]
        measures += [is_name[None], is_pronoun[None]]
        scores, none = self.referent(states[queries], states, pairs[:, queries], measures)
        scores = scores + is_mention + log_chained + 2 * is_name - 5 * is_pronoun
        inside = (spans[:, :1] <= anchors) & (anchors < spans[:, 1:])
        referents = torch.cat([scores.masked_fill(inside, -torch.inf), none[:, None]], dim=-1)
        return Resolution(
            mentions=tags[:, _MENTION],
            anchors=anchors,
            forms=forms,
            edges=edges,
            antecedents=antecedents,
            same=same,
            queries=queries,
            referents=referents.log_softmax(-1),
        )


def _candidates(logits: Tensor, known: Tensor) -> Tensor:
    # A short text can be denser in mentions than any long one.
    best, words = logits.topk(min(int(_CANDIDATE_SHARE * len(logits)) + 8, len(logits)))
    return torch.cat([words[best > _LEAST_LOGIT], known]).unique()


def _edges(anchors: Tensor, tags: Tensor, sentence: Tensor, sign: int) -> Tensor:
    """`Resolution.edges` for these words' starts (-1) or ends (1), which stay in the sentence."""
    steps = torch.arange(REACH, device=tags.device)
    side = tags.narrow(1, _EDGES + _SIDE * (sign > 0), _SIDE)
    wanted = anchors[:, None] + sign * steps
    words = wanted.clamp(0, len(tags) - 1)
    passed = side[:, 1][words]
    scores = side[:, 0][words] + passed.cumsum(-1) - passed + side[anchors, 2:] - steps
    outside = (words != wanted) | (sentence[words] != sentence[anchors, None])
    return scores.masked_fill(outside, -torch.inf).log_softmax(-1)


def _anchors_of(spans: Tensor, tags: Tensor, sentence: Tensor) -> Tensor:
    """In each span, the last anchor of a mention that starts with the span or after its article.

    That is "brother" in "his brother", and "mayor" in "the mayor of Tolby".
    """
    steps = torch.arange(REACH, device=tags.device)
    starts, ends = spans[:, :1], spans[:, 1:].clamp(max=len(tags))
    words = torch.minimum(starts + steps, ends - 1)
    to_start = _edges(words.flatten(), tags, sentence, -1).exp().view(*words.shape, REACH)
    reaches = (to_start * (words[..., None] - steps <= starts[..., None] + 1)).sum(-1)
    lateness = (words - starts) / (ends - starts)
    scores = logsigmoid(tags[words, _MENTION]) + (reaches + 1e-3).log() + 6 * lateness
    return words.gather(1, scores.argmax(-1, keepdim=True))[:, 0]
