"""A bidirectional LSTM over stretches of different lengths."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ...text.words import Extent


class Layout:
    """Stretches of a list of words, side by side. Each tensor is (longest, stretches)."""

    def __init__(self, stretches: Sequence[Extent], device: torch.device) -> None:
        start, end = torch.tensor(stretches, device=device).T
        steps = torch.arange(max(b - a for a, b in stretches), device=device)[:, None]
        #: False for padding.
        self.real = steps < end - start
        #: Each place's word in the list.
        self.words = start + steps * self.real
        mirrored = (end - start - 1 - steps).where(self.real, steps)
        self._mirror = mirrored * len(start) + torch.arange(len(start), device=device)

    def reverse(self, states: Tensor) -> Tensor:
        """Turn each stretch around, and leave its padding at the end."""
        return take(states.flatten(0, 1), self._mirror)


class TwoWayLSTM(nn.Module):
    """PyTorch's own reads the padding, and with packed sequences it is slow on a CPU."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.from_left = nn.LSTM(width, width // 2)
        self.from_right = nn.LSTM(width, width // 2)

    def forward(self, states: Tensor, layout: Layout) -> Tensor:
        """(longest, stretches, width), in and out."""
        from_right = layout.reverse(self.from_right(layout.reverse(states))[0])
        return torch.cat([self.from_left(states)[0], from_right], dim=-1)


def take(rows: Tensor, indices: Tensor) -> Tensor:
    """`rows[indices]`, with a faster backward pass."""
    return rows.index_select(0, indices.flatten()).unflatten(0, indices.shape)
