"""The argument models of Chen et al. (2020), with the product's additions as settings."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from itertools import islice

import torch
from torch import Tensor, nn

from ...backend.precision import has_int8
from ...backend.weight_cache import WeightCache
from ...pipe.linear import Linear
from ...pipe.network import Network, in_batches, on_extents, pad_rows, projection, with_rows
from ...text.words import Extent
from .event_context import EventContext
from .int8_network import int8_copy
from .span_layers import (
    MASKED,
    DistanceEmbedding,
    Independent,
    Proposer,
    SpanEncoder,
    TransformerStack,
    covers,
)
from .types import CandidateSet, LinkScores, Proposals, Query, ScoredSet, Source

#: At this width. A narrower network takes more words at a time.
_BATCH_WORDS, _USUAL_WIDTH = 1536, 256
# Without layers over the words, a padded word costs next to nothing.
_BATCH_WORDS_WITHOUT_CONTEXT = 8192


class LinkerNetwork(Network):
    """docs/models.md describes the settings. With no `set_layers` it is the independent model."""

    adjustable = ("proposals", "sentence_context")
    takes_int8 = True

    def __init__(
        self,
        n_in: int,
        ancestry: list[list[int]],
        role_ids: list[list[int]],
        width: int | None,
        context_layers: int,
        set_layers: int,
        heads: int,
        hidden: int | None,
        norm_first: bool,
        distance: bool,
        second_roles: bool,
        max_width: int,
        proposals: int,
        sentence_context: bool | None = None,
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
            "hidden": hidden,
            "norm_first": norm_first,
            "distance": distance,
            "second_roles": second_roles,
            "max_width": max_width,
            "proposals": proposals,
            "sentence_context": sentence_context,
        }
        self.role_ids, self.n_proposals = role_ids, proposals
        self.project = nn.Identity() if width is None else projection(n_in, width)
        width = width or n_in
        self.trigger_encoder = SpanEncoder(width)
        self.argument_encoder = SpanEncoder(width)
        self.relate = (
            TransformerStack(width, set_layers, heads, hidden, norm_first)
            if set_layers
            else Independent(width, hidden or width)
        )
        self.roles = nn.Embedding(max((i for ids in role_ids for i in ids), default=0) + 1, width)
        self.empty = None if second_roles else Linear(width, 1, bias=False)

        self.word_distance = DistanceEmbedding(width, exact=10, coarse=6) if distance else None
        self.sentence_distance = DistanceEmbedding(width, exact=2, coarse=1) if distance else None
        self.context: EventContext | None = None
        if context_layers:
            n_slots = max(1, *map(len, role_ids))
            self.context = EventContext(ancestry, n_slots, width, context_layers, heads)
            self.role_output = Linear(width, width)
        else:  # the roles' vectors are the rows of the output layer
            nn.init.uniform_(self.roles.weight, -(width**-0.5), width**-0.5)
        if proposals:
            self.proposer = Proposer(width, max_width)
            self.sources = nn.Parameter(torch.randn(len(Source), width) * 0.3)
            # For each source, the weights of the proposer's odds for the exact span and for any
            # span that shares a word with it.
            self.trust = nn.Parameter(torch.tensor([[0.6, 0.2], [0.0, 0.8], [0.0, 0.5]]))
        self._int8: WeightCache[LinkerNetwork] = WeightCache()

    def resized(self, stored: dict[str, Tensor]) -> dict[str, Tensor]:
        if (key := "proposer.widths") not in stored:
            return stored
        return {**stored, key: with_rows(stored[key], self.spec["max_width"])}

    def forward(
        self, vectors: Tensor, queries: Sequence[Query], int8: bool = False
    ) -> list[LinkScores]:
        # Without a projection, the encoder's few large channels would drown the others.
        if int8 and self.context and self.spec["width"] and has_int8(vectors.device):
            return self._int8.get(self, partial(int8_copy, self))(vectors, queries)
        lengths = [len(query.sentences) for query in queries]
        contexts = ((query.start, query.start + len(query.sentences)) for query in queries)
        words = on_extents(self.project, vectors, contexts) if self.spec["width"] else vectors
        run = partial(self._link, words)
        budget = _BATCH_WORDS * max(_USUAL_WIDTH // words.shape[1], 1)
        if not self.context and not self.n_proposals:
            budget = _BATCH_WORDS_WITHOUT_CONTEXT
        return in_batches(run, queries, lengths, budget, vectors.device)

    def _link(self, words: Tensor, queries: list[Query]) -> list[LinkScores]:
        device, types = words.device, [query.type for query in queries]
        sentences, mask = pad_rows([query.sentences for query in queries], device)
        starts = torch.tensor([query.start for query in queries], device=device)
        places = starts[:, None] + torch.arange(mask.shape[1], device=device)
        states = nn.functional.embedding(places * mask, words)
        spans = torch.tensor([[query.trigger] for query in queries], device=device)
        own, _ = pad_rows([range(*query.trigger) for query in queries], device)
        trigger = self.trigger_encoder(words[starts[:, None] + own], spans - spans[..., :1])
        # Only the roles that the ontology permits are scored: the mask of equation 4.
        role_ids, role_mask = pad_rows([self.role_ids[i] for i in types], device)
        roles = outputs = self.roles(role_ids)

        distances = self._distances(spans, sentences)
        if self.context is None:
            states = states + distances
        else:
            first = spans[:, 0, 0]
            read = mask & (sentences == 0) if self.spec["sentence_context"] else mask
            states, trigger, roles = self.context(
                states, distances, read, trigger, first, types, roles
            )
            outputs = self.role_output(roles) / math.sqrt(roles.shape[-1])

        owners = [i for i, query in enumerate(queries) for _ in query.sets]
        sets = [candidates for query in queries for candidates in query.sets]
        members, log_probs = [list(candidates.spans) for candidates in sets], None
        if self.n_proposals:
            brackets, _ = pad_rows([q.brackets or [0] * len(q.sentences) for q in queries], device)
            log_probs = self.proposer(states, sentences, brackets, mask, roles)
            best = log_probs[..., :-1].detach().masked_fill(~role_mask[..., None], MASKED).amax(1)
            ranked = self._ranked(best, spare=any(c.source is not Source.PROPOSED for c in sets))
            members = [self._members(c, ranked[i]) for i, c in zip(owners, sets, strict=True)]
        one_each = owners == list(range(len(queries)))  # as in prediction, which saves copies
        rows = slice(None) if one_each else torch.tensor(owners, device=device)
        logits, empty = self._score_sets(
            members,
            torch.tensor([candidates.source for candidates in sets], device=device),
            states[rows],
            trigger[rows],
            outputs[rows],
            None if log_probs is None else log_probs.detach()[rows],
        )

        results, numbers = [], iter(range(len(sets)))
        for i, event_type in enumerate(types):
            n_roles, proposals = len(self.role_ids[event_type]), None
            if log_probs is not None and torch.is_grad_enabled():  # only the loss reads them
                by_word = log_probs[i, :n_roles, :-1].unflatten(-1, (mask.shape[1], -1))
                proposals = Proposals(by_word, log_probs[i, :n_roles, -1])
            scored = [
                ScoredSet(
                    members[j],
                    logits[j, : len(members[j]), :n_roles],
                    None if empty is None else empty[j, : len(members[j]), 0],
                )
                for j in islice(numbers, len(queries[i].sets))
            ]
            results.append(LinkScores(proposals, scored))
        return results

    def _distances(self, triggers: Tensor, sentences: Tensor) -> Tensor:
        if self.word_distance is None or self.sentence_distance is None:
            return sentences.new_zeros((), dtype=torch.float32)
        positions = torch.arange(sentences.shape[1], device=sentences.device)
        in_words = positions - positions.clamp(triggers[..., 0], triggers[..., 1] - 1)
        return self.word_distance(in_words) + self.sentence_distance(sentences)

    def _ranked(self, best: Tensor, spare: bool) -> list[list[int]]:
        """For each event, its likeliest spans, with any spares for those that overlap."""
        scores, order = best.topk(min((8 if spare else 1) * self.n_proposals, best.shape[1]))
        counts = (scores > MASKED / 2).sum(1).tolist()
        return [row[:count] for row, count in zip(order.tolist(), counts, strict=True)]

    def _members(self, candidates: CandidateSet, ranked: list[int]) -> list[Extent]:
        spans = list(candidates.spans)
        if not candidates.propose:
            return spans
        apart = candidates.source is not Source.PROPOSED
        for index in ranked:
            if len(spans) >= self.n_proposals:
                break
            start, extra = divmod(index, self.proposer.max_width)
            end = start + extra + 1
            if not (apart and any(start < e and s < end for s, e in spans)):
                spans.append((start, end))
        return spans

    def _score_sets(
        self,
        members: list[list[Extent]],
        sources: Tensor,  # (sets,)
        states: Tensor,  # (sets, words, width)
        trigger: Tensor,  # (sets, 1, width)
        roles: Tensor,  # (sets, roles, width)
        log_probs: Tensor | None,  # (sets, roles, words * max_width + 1)
    ) -> tuple[Tensor, Tensor | None]:
        """(sets, candidates, roles) logits, and (sets, candidates, 1) for the empty role."""
        starts, mask = pad_rows([[start for start, _ in s] for s in members], states.device)
        extras, _ = pad_rows([[end - start - 1 for start, end in s] for s in members], mask.device)
        spans = torch.stack([starts, starts + extras + 1], dim=-1)

        elements = torch.cat([trigger, self.argument_encoder(states, spans)], dim=1)
        if log_probs is not None:
            elements = elements + self.sources[sources, None]
        related = self.relate(elements, torch.cat([mask.new_ones(len(mask), 1), mask], 1))[:, 1:]
        logits = related @ roles.transpose(1, 2)
        if log_probs is not None:
            odds = self._odds(spans, log_probs, states.shape[1])
            logits = logits + (odds * self.trust[sources, None, None]).sum(-1)
        return logits, None if self.empty is None else self.empty(related)

    def _odds(self, spans: Tensor, log_probs: Tensor, length: int) -> Tensor:
        """(sets, candidates, roles, 2): the log odds that `trust` weighs."""
        max_width, starts = self.proposer.max_width, spans[..., 0]
        index = starts * max_width + (spans[..., 1] - starts - 1).clamp(max=max_width - 1)
        exact = log_probs.gather(2, index[:, None].expand(-1, log_probs.shape[1], -1)).exp()
        inside = covers(spans, length)[:, None]
        touching = (self.proposer.coverage(log_probs)[:, :, None] * inside).amax(-1)
        return torch.stack([exact, touching], dim=-1).logit(eps=1e-4).transpose(1, 2)
