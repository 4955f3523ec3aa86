"""Self-attention over windows that lie end to end, each attending only to itself."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

#: Queries, keys and values of (pieces, heads, size) to (pieces, heads * size).
Attend = Callable[[Tensor, Tensor, Tensor], Tensor]

#: oneDNN builds and keeps a kernel for each length.
_LENGTH_MULTIPLE = 16


def within_windows(lengths: list[int], device: torch.device) -> Attend:
    """A CPU pays for padding, and a GPU for each call."""
    return one_by_one(lengths) if device.type == "cpu" else padded(lengths, device)


def one_by_one(lengths: list[int]) -> Attend:
    return partial(_one_by_one, lengths)


def in_bf16(lengths: list[int]) -> Attend:
    """For prediction on a CPU with bf16, where PyTorch's own kernel is no faster than in fp32."""
    return partial(_in_bf16, lengths)


def padded(lengths: list[int], device: torch.device) -> Attend:
    real = torch.arange(max(lengths), device="cpu") < torch.tensor(lengths, device="cpu")[:, None]
    return partial(_padded, real.to(device), real.flatten().nonzero()[:, 0].to(device))


def _attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    if queries.requires_grad and queries.dtype == torch.bfloat16:  # thrice as fast on a CPU
        return (queries * queries.shape[-1] ** -0.5 @ keys.mT).softmax(-1) @ values
    return scaled_dot_product_attention(queries[None], keys[None], values[None])[0]


def _one_by_one(lengths: list[int], *parts: Tensor) -> Tensor:
    mixed = [
        _attend(*(part.transpose(0, 1) for part in window))
        for window in zip(*(part.split(lengths) for part in parts), strict=True)
    ]
    return torch.cat([window.transpose(0, 1).flatten(1) for window in mixed])


def _in_bf16(lengths: list[int], *parts: Tensor) -> Tensor:
    _, heads, size = parts[0].shape
    mixed = parts[0].new_empty(parts[0].shape)
    for output, *window in zip(*(part.split(lengths) for part in (mixed, *parts)), strict=True):
        n = len(output)
        rounded = mixed.new_zeros(3, heads, n + -n % _LENGTH_MULTIPLE, size, dtype=torch.bfloat16)
        for target, part in zip(rounded[:, :, :n].transpose(1, 2), window, strict=True):
            target.copy_(part)
        queries, keys, values = rounded
        scores = torch.baddbmm(keys.new_empty(()), queries, keys.mT, beta=0, alpha=size**-0.5)
        scores[..., n:].fill_(-torch.inf)
        output.copy_(torch.bmm(scores.softmax(-1), values)[:, :n].transpose(0, 1))
    return mixed.flatten(1)


def _padded(real: Tensor, places: Tensor, *parts: Tensor) -> Tensor:
    stacked = torch.stack(parts, dim=1)
    spread = stacked.new_zeros(real.numel(), *stacked.shape[1:]).index_copy(0, places, stacked)
    queries, keys, values = spread.unflatten(0, real.shape).permute(2, 0, 3, 1, 4)
    # cuDNN's kernel, which PyTorch prefers on new GPUs, is compiled anew for each shape.
    with sdpa_kernel([SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]):
        mixed = scaled_dot_product_attention(queries, keys, values, real[:, None, None])
    return mixed.transpose(1, 2).flatten(2).flatten(0, 1).index_select(0, places)
