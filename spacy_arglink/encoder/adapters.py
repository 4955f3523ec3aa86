"""Low-rank updates to linear layers (Hu et al., 2022)."""

from __future__ import annotations

import torch
from torch import Tensor, nn


class LowRankLinear(nn.Module):
    """A frozen linear layer plus a trainable update of small rank, which starts at zero."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base.requires_grad_(False)
        self.down = nn.Linear(base.in_features, rank, bias=False).to(base.weight.device)
        self.up = nn.Linear(rank, base.out_features, bias=False).to(base.weight.device)
        nn.init.zeros_(self.up.weight)

    @property
    def weight(self) -> Tensor:
        """Some models ask a layer for this, mostly to learn its dtype."""
        return self.base.weight + self.up.weight @ self.down.weight

    @property
    def bias(self) -> Tensor | None:
        return self.base.bias

    def forward(self, inputs: Tensor) -> Tensor:  # (..., in) -> (..., out)
        rows = inputs.reshape(-1, inputs.shape[-1])
        outputs = torch.addmm(self.base(rows), self.down(rows), self.up.weight.T)
        return outputs.view(*inputs.shape[:-1], -1)


def add_adapters(module: nn.Module, rank: int) -> None:
    for name, child in module.named_children():
        if isinstance(child, nn.Linear):
            setattr(module, name, LowRankLinear(child, rank))
        else:
            add_adapters(child, rank)


@torch.no_grad()
def merge_adapters(module: nn.Module) -> None:
    """Fold each update into its layer, so that it costs nothing at inference."""
    for name, child in module.named_children():
        if isinstance(child, LowRankLinear):
            # In place, or the pages of the mapped file would stay in memory beside the sum.
            child.base.weight.add_(child.up.weight @ child.down.weight)
            setattr(module, name, child.base)
        else:
            merge_adapters(child)
