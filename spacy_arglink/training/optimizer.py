"""Adam with gradient clipping as the papers have it."""

from thinc.api import Optimizer
from thinc.optimizers import FloatOrSeq

from ..backend.shim import ClippedOptimizer
from ..errors import ArglinkError


def create_clipped_adam(
    learn_rate: FloatOrSeq,
    max_norm: float,
    L2: float = 0.0,
    L2_is_weight_decay: bool = True,
    eps: float = 1e-8,
) -> Optimizer:
    """`spacy_arglink.ClippedAdam.v1`; docs/training.md describes the settings."""
    if max_norm <= 0:
        raise ArglinkError(f"`max_norm` must be above zero, not {max_norm}.")
    optimizer = ClippedOptimizer(
        learn_rate,
        L2=L2,
        L2_is_weight_decay=L2_is_weight_decay,
        eps=eps,
        grad_clip=0.0,
        use_averages=False,
    )
    optimizer.max_norm = max_norm
    return optimizer
