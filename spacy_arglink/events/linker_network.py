"""The joint argument model of Chen et al. (2020), with a proposer of candidates before it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import partial

import torch
from torch import Tensor, nn

from ..heads.network import Network, feed_forward, in_batches, pad_rows, projection
from ..words import Extent
from .hierarchy import TypeEmbedding
from .span_layers import MASKED, DistanceEmbedding, Proposer, SpanEncoder, TransformerStack, covers

_BATCH_WORDS = 768


class Source(IntEnum):
    """Where a set of candidates comes from, which changes what being in it says."""

    PROPOSED = 0  # the proposer's best spans, with near-duplicates
    MENTIONS = 1  # given spans, which need not be arguments
    ARGUMENTS = 2  # given spans that are all arguments


@dataclass(frozen=True)
class CandidateSet:
    source: Source
    spans: Sequence[Extent] = ()
    #: Whether to add proposals, leaving out those that overlap for any source but PROPOSED.
    propose: bool = False


@dataclass(frozen=True)
class Query:
    """One event in its context. Extents count words from the start of that context."""

    start: int  # the row of the context's first word
    sentences: Sequence[int]  # for each word, its sentence less the trigger's
    trigger: Extent
    type: int
    sets: Sequence[CandidateSet]


@dataclass(frozen=True)
class ScoredSet:
    spans: list[Extent]
    logits: Tensor  # (spans, the type's roles)


@dataclass(frozen=True)
class LinkScores:
    proposals: Tensor  # (roles, words, max_width) log probabilities
    empty: Tensor  # (roles,) log probabilities
    sets: list[ScoredSet]


class LinkerNetwork(Network):
    def __init__(
        self,
        n_in: int,
        ancestry: list[list[int]],
        role_ids: list[list[int]],
        width: int,
        context_layers: int,
        set_layers: int,
        heads: int,
        max_width: int,
        proposals: int,
    ) -> None:
        super().__init__()
        self.spec = {
            "n_in": n_in,
            "ancestry": ancestry,
            "role_ids": role_ids,
            "width": width,
            "context_layers": context_layers,
            "set_layers": set_layers,
            "heads": heads,
            "max_width": max_width,
            "proposals": proposals,
        }
        self.role_ids, self.n_proposals = role_ids, proposals
        self.project = projection(n_in, width)
        self.types = TypeEmbedding(ancestry, width, scale=0.2)
        self.roles = nn.Embedding(max((i for ids in role_ids for i in ids), default=0) + 1, width)
        # An ontology lists the agent first and the patient next, whatever it calls them.
        self.slots = nn.Embedding(max(1, *map(len, role_ids)), width)
        self.trigger_encoder = SpanEncoder(width)
        self.agreement = nn.Linear(width, width)
        self.word_distance = DistanceEmbedding(width, exact=10, coarse=6)
        self.sentence_distance = DistanceEmbedding(width, exact=2, coarse=1)
        self.context = TransformerStack(width, context_layers, heads)
        self.role_context = feed_forward(2 * width, width, width)
        self.proposer = Proposer(width, max_width)
        self.argument_encoder = SpanEncoder(width)
        self.sources = nn.Parameter(torch.randn(len(Source), width) * 0.3)
        self.joint = TransformerStack(width, set_layers, heads)
        self.role_output = nn.Linear(width, width)
        # For each source, the weights of the proposer's odds for the exact span and for any
        # span that shares a word with it.
        self.trust = nn.Parameter(torch.tensor([[0.6, 0.2], [0.0, 0.8], [0.0, 0.5]]))

    def forward(self, vectors: Tensor, queries: Sequence[Query]) -> list[LinkScores]:
        run = partial(self._link, self.project(vectors))
        return in_batches(run, queries, [len(q.sentences) for q in queries], _BATCH_WORDS)

    def _link(self, words: Tensor, queries: list[Query]) -> list[LinkScores]:
        device = words.device
        sentences, mask = pad_rows([query.sentences for query in queries], device)
        positions = torch.arange(mask.shape[1], device=device)
        starts = torch.tensor([query.start for query in queries], device=device)
        states = words[(starts[:, None] + positions) * mask]
        spans = torch.tensor([[query.trigger] for query in queries], device=device)

        # The encoder never saw which word is the trigger, so every word is told here.
        trigger = self.trigger_encoder(states, spans)
        event_type = self.types()[[query.type for query in queries]][:, None]
        distances = positions - positions.clamp(spans[..., 0], spans[..., 1] - 1)
        states = states + self.agreement(states * states[range(len(queries)), spans[:, 0, 0], None])
        states = states + trigger + event_type
        states = states + self.word_distance(distances) + self.sentence_distance(sentences)
        states = self.context(states, mask)
        trigger = trigger + states[range(len(queries)), spans[:, 0, 0], None]

        # Only the roles that the ontology permits are scored: the mask of equation 4.
        role_ids, role_mask = pad_rows([self.role_ids[query.type] for query in queries], device)
        roles = (self.roles(role_ids) + self.slots.weight[: role_ids.shape[1]]) * 0.5
        event = (trigger + event_type).expand_as(roles)
        roles = roles + self.role_context(torch.cat([roles, event], dim=-1))

        log_probs = self.proposer(states, sentences, mask, roles)
        best = log_probs[..., :-1].detach().masked_fill(~role_mask[..., None], MASKED).amax(1)
        owners = [i for i, query in enumerate(queries) for _ in query.sets]
        sets = [candidates for query in queries for candidates in query.sets]
        members = [self._members(c, best[i]) for i, c in zip(owners, sets, strict=True)]
        sources = torch.tensor([candidates.source for candidates in sets], device=device)
        logits = self._score_sets(
            members, sources, *(t[owners] for t in (states, trigger, roles, log_probs.detach()))
        )

        results = []
        for i, query in enumerate(queries):
            n_roles = len(self.role_ids[query.type])
            scored = [
                ScoredSet(members[j], logits[j, : len(members[j]), :n_roles])
                for j, owner in enumerate(owners)
                if owner == i
            ]
            proposals = log_probs[i, :n_roles, :-1].unflatten(-1, (len(positions), -1))
            results.append(LinkScores(proposals, log_probs[i, :n_roles, -1], scored))
        return results

    def _members(self, candidates: CandidateSet, best: Tensor) -> list[Extent]:
        spans = list(candidates.spans)
        if not candidates.propose:
            return spans
        apart = candidates.source is not Source.PROPOSED
        scores, order = best.topk(min(self.n_proposals * (8 if apart else 1), len(best)))
        for index in order[scores > MASKED / 2].tolist():
            start, extra = divmod(index, self.proposer.max_width)
            end = start + extra + 1
            clashes = apart and any(start < e and s < end for s, e in spans)
            if len(spans) < self.n_proposals and not clashes:
                spans.append((start, end))
        return spans

    def _score_sets(
        self,
        members: list[list[Extent]],
        sources: Tensor,  # (sets,)
        states: Tensor,  # (sets, words, width)
        trigger: Tensor,  # (sets, 1, width)
        roles: Tensor,  # (sets, roles, width)
        log_probs: Tensor,  # (sets, roles, words * max_width + 1)
    ) -> Tensor:  # (sets, candidates, roles)
        device, max_width = states.device, self.proposer.max_width
        starts, mask = pad_rows([[start for start, _ in spans] for spans in members], device)
        extras, _ = pad_rows([[end - start - 1 for start, end in s] for s in members], device)
        spans = torch.stack([starts, starts + extras + 1], dim=-1)

        elements = torch.cat([trigger, self.argument_encoder(states, spans)], dim=1)
        elements = elements + self.sources[sources, None]
        joint = self.joint(elements, torch.cat([mask.new_ones(len(mask), 1), mask], dim=1))[:, 1:]
        logits = joint @ self.role_output(roles).transpose(1, 2) / math.sqrt(joint.shape[-1])

        index = starts * max_width + extras.clamp(max=max_width - 1)
        exact = log_probs.gather(2, index[:, None].expand(-1, roles.shape[1], -1)).exp()
        inside = covers(spans, states.shape[1])[:, None]
        touching = (self.proposer.coverage(log_probs)[:, :, None] * inside).amax(-1)
        odds = torch.stack([exact, touching], dim=-1).logit(eps=1e-4).transpose(1, 2)
        return logits + (odds * self.trust[sources, None, None]).sum(-1)
