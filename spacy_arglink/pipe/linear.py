"""The heads' linear layer, which predicts on the faster of PyTorch's two CPU libraries."""

from __future__ import annotations

from functools import cache

import torch
from torch import Tensor, nn

#: A product with fewer multiplications gains less than it costs to call oneDNN.
_LEAST_WORK = 4_000_000
_LEAST_ROWS = _LEAST_OUTPUTS = 32


class Linear(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        return linear(input, self.weight, self.bias)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    n_out, n_in = weight.shape
    count = inputs.numel() // max(n_in, 1)
    if not (
        count * n_in * n_out >= _LEAST_WORK
        and count >= _LEAST_ROWS
        and n_out >= _LEAST_OUTPUTS
        and not torch.is_grad_enabled()
        and inputs.is_cpu
        and inputs.dtype is torch.float32
        and onednn_is_faster()
    ):
        return nn.functional.linear(inputs, weight, bias)
    rows = inputs.reshape(count, n_in)
    # oneDNN builds a kernel for each number of rows, so there are only four for each power of two.
    if spare := -count % 2 ** (count.bit_length() - 3):
        rows = torch.cat([rows, rows.new_zeros(spare, n_in)])
    return _onednn_linear(rows, weight, bias)[:count].unflatten(0, inputs.shape[:-1])


@cache
def onednn_is_faster() -> bool:
    """MKL, the default, uses AVX-512 only on Intel's processors. On AMD's it has half the rate."""
    processor = torch.cpu.get_capabilities()
    if not processor.get("avx512_f") or "AMD" not in processor.get("cpu_name", ""):
        return False
    try:  # the operation is no public part of PyTorch
        ones = torch.ones(2, 2, dtype=torch.float32, device="cpu")
        return bool((_onednn_linear(ones, ones, None) == 2).all())
    except (AttributeError, RuntimeError):
        return False


def _onednn_linear(rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise.default(rows, weight, bias, "none", [], "")
