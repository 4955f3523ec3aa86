"""Event type embeddings that are shared along the type hierarchy."""

from __future__ import annotations

import torch
from torch import Tensor, nn


class TypeEmbedding(nn.Module):
    """A type's vector is the sum of its own and its ancestors'."""

    membership: Tensor  # (types, nodes)

    def __init__(self, ancestry: list[list[int]], width: int, scale: float) -> None:
        super().__init__()
        membership = torch.zeros(len(ancestry), max(map(max, ancestry)) + 1)
        for row, nodes in zip(membership, ancestry, strict=True):
            row[nodes] = 1
        self.register_buffer("membership", membership, persistent=False)
        self.nodes = nn.Parameter(torch.randn(membership.shape[1], width) * scale)

    def forward(self, types: Tensor | slice = slice(None)) -> Tensor:  # (types, width)
        return self.membership[types] @ self.nodes
