"""The network of `event_links`: a part for incidents and one for links, with no shared weights."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn

from ...pipe.linear import Linear
from .link_network import LinkNetwork
from .pairs import Batch, ContextPairs, Pairs


class PairNetwork(ContextPairs):
    """With no `n_link_features`, it finds only incidents."""

    def __init__(self, n_in: int, n_features: int, width: int, n_link_features: int = 0) -> None:
        super().__init__(n_in, n_features, width)
        self.spec = {"n_in": n_in, "n_features": n_features, "width": width}
        self.spec["n_link_features"] = n_link_features
        self.same = nn.Sequential(nn.GELU(), Linear(width, 1))
        if n_link_features:
            self.links = LinkNetwork(n_in, n_link_features, width)

    def forward(self, vectors: Tensor, items: Sequence[Pairs]) -> list[Tensor]:
        """For each item, the (pairs,) logits of being the same occurrence, or those of `links`."""
        results: dict[bool, Iterator[Tensor]] = {}
        for for_links in {item.for_links for item in items}:
            chosen = [item for item in items if item.for_links == for_links]
            batch, sizes = Batch.of(chosen, vectors.device), [len(item.pairs) for item in chosen]
            if for_links:
                results[for_links] = iter(self.links(vectors, batch).split(sizes, dim=1))
            else:
                logits = torch.cat([self.same(s)[:, 0] for s in self.states(vectors, batch)])
                results[for_links] = iter(logits.split(sizes))
        return [next(results[item.for_links]) for item in items]

    def resized(self, stored: dict[str, Tensor]) -> dict[str, Tensor]:
        """Weights that know only incidents leave the part for links as it is."""
        return {k: p for k, p in self.named_parameters() if k.startswith("links.")} | stored
