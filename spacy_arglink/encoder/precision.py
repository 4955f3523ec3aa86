"""The number format that training uses."""

from __future__ import annotations

import torch

from ..errors import ArglinkError

PRECISIONS = ("auto", "bf16", "fp32")


def cpu_has_bf16() -> bool:
    """Whether the processor has bfloat16 instructions. Emulating them is slower than fp32."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def use_bf16(precision: str) -> bool:
    if precision not in PRECISIONS:
        raise ArglinkError(f"The precision must be one of {PRECISIONS}, not {precision!r}.")
    return cpu_has_bf16() if precision == "auto" else precision == "bf16"
