"""The parser, and behind it the network that gives each pair of arguments its sense."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from torch import Tensor

from ...errors import ArglinkError
from ...pipe.network import Network
from ...pipe.senses.network import RelationNetwork, RelationScores
from ...pipe.senses.pairs import Pair
from .items import Attachment, Passage
from .parser import Parser


@dataclass(frozen=True)
class Request:
    passage: Passage
    threshold: float
    #: The pairs to score, given what the parser found. In training it looks for nothing.
    pairs: Callable[[Sequence[Attachment]], Sequence[Pair]]


@dataclass(frozen=True)
class Parse:
    attachments: Sequence[Attachment]
    scores: Sequence[RelationScores]  # for each of the request's pairs
    loss: Tensor | None  # the parser's on the whole batch, in training


class ClauseNetwork(Network):
    adjustable = ("before", "after")

    def __init__(
        self,
        n_in: int,
        senses: dict[str, Any],
        width: int,
        depth: int,
        before: int,
        after: int,
        syntax: bool,
    ) -> None:
        super().__init__()
        if width < 2 or width % 2 or min(depth, before, after) < 1:
            raise ArglinkError(
                "The clause parser needs an even `width`, and `depth`, `before` and `after` of 1 "
                f"or more, not {width}, {depth}, {before} and {after}."
            )
        sizes = {"n_in": n_in, "width": width, "depth": depth, "before": before, "after": after}
        self.spec = {**sizes, "syntax": syntax}
        self.parser = Parser(n_in, width, depth, before, after, syntax)
        self.use_senses(RelationNetwork(**{**senses, "n_in": n_in}))

    def use_senses(self, network: RelationNetwork) -> None:
        self.senses = network.to(next(self.parser.parameters()).device)
        self.spec["senses"] = network.spec

    def forward(self, vectors: Tensor, requests: Sequence[Request]) -> list[Parse]:
        passages = [request.passage for request in requests]
        if passages[0].gold is None:
            found, loss = self.parser(vectors, passages, requests[0].threshold), None
        else:
            found, loss = [[] for _ in passages], self.parser.loss(vectors, passages)
        pairs = [request.pairs(own) for request, own in zip(requests, found, strict=True)]
        flat = [pair for own in pairs for pair in own]
        scores = iter(self.senses(vectors, flat) if flat else ())
        return [
            Parse(attachments, list(islice(scores, len(own))), loss)
            for attachments, own in zip(found, pairs, strict=True)
        ]
