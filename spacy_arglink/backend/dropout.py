"""Dropout whose masks are cheap on a CPU."""

from __future__ import annotations

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class QuickDropout(nn.Dropout):
    """PyTorch draws a random number for each element. Here one serves four."""

    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and 0 < self.p < 1 and inputs.device.type == "cpu"):
            return super().forward(inputs)
        count = inputs.numel()
        draws = inputs.new_empty(count // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.int16)[:count] >= int((self.p - 0.5) * _LEVELS)
        return inputs * kept.view(inputs.shape).to(inputs.dtype).div_(1 - self.p)
