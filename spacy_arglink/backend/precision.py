"""The number formats of training and of prediction."""

from __future__ import annotations

import os

import torch
from thinc.api import get_torch_default_device

from ..errors import ArglinkError
from .environment import PRECISION_VARIABLE

TRAINING_PRECISIONS = ("auto", "bf16", "fp32")
PRECISIONS = ("auto", "int8", "bf16", "fp32")


def cpu_has_bf16() -> bool:
    """Whether the processor has bfloat16 instructions. Emulating them is slower than fp32."""
    capabilities = torch.cpu.get_capabilities()
    return any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and cpu_has_bf16()


def has_int8(device: torch.device) -> bool:
    """Whether oneDNN has fast integer products there."""
    return (
        device.type == "cpu"
        and torch.backends.mkldnn.is_available()
        and bool(torch.cpu.get_capabilities().get("avx2"))
    )


def use_bf16(precision: str) -> bool:
    """Whether to train in bf16."""
    _check(precision, TRAINING_PRECISIONS, "`training_precision`")
    return has_bf16(get_torch_default_device()) if precision == "auto" else precision == "bf16"


def wanted_precision(setting: str) -> str:
    """For prediction. The environment stands in for "auto", since configs are saved with it."""
    if _check(setting, PRECISIONS, "`precision`") != "auto":
        return setting
    return _check(os.environ.get(PRECISION_VARIABLE) or "auto", PRECISIONS, PRECISION_VARIABLE)


def _check(precision: str, known: tuple[str, ...], name: str) -> str:
    if precision not in known:
        raise ArglinkError(f"{name} must be one of {', '.join(known)}, not {precision!r}.")
    return precision


def mixed_precision(device: torch.device, bf16: bool) -> torch.autocast:
    return torch.autocast(device.type, dtype=torch.bfloat16, enabled=bf16)
