"""The number format that training uses."""

from __future__ import annotations

import torch
from thinc.api import get_torch_default_device

from ..errors import ArglinkError

PRECISIONS = ("auto", "bf16", "fp32")


def cpu_has_bf16() -> bool:
    """Whether the processor has bfloat16 instructions. Emulating them is slower than fp32."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def use_bf16(precision: str) -> bool:
    if precision not in PRECISIONS:
        raise ArglinkError(f"The precision must be one of {PRECISIONS}, not {precision!r}.")
    if precision != "auto":
        return precision == "bf16"
    device = get_torch_default_device()
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and cpu_has_bf16()


def mixed_precision(device: torch.device, bf16: bool) -> torch.autocast:
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=bf16)
