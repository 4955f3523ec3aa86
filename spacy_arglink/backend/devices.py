"""What differs between a CPU and a GPU."""

from __future__ import annotations

import spacy
import torch

from ..errors import ArglinkError

#: A CPU is fastest on batches that fit its cache, and a GPU on few large ones.
_GPU_FACTOR = 8


def use_gpu(gpu_id: int) -> None:
    """Build all later pipelines on this GPU."""
    if gpu_id >= (count := torch.accelerator.device_count()):
        raise ArglinkError(f"Cannot use GPU {gpu_id}: PyTorch finds {count} GPUs.")
    try:
        spacy.require_gpu(gpu_id)
    except ValueError as error:
        raise ArglinkError(f"Cannot use GPU {gpu_id}: {error}.") from None


def batch_budget(on_cpu: int, device: torch.device) -> int:
    return on_cpu if device.type == "cpu" else on_cpu * _GPU_FACTOR
