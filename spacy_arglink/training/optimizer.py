"""Adam with gradient clipping as the papers have it, and an optimizer's config."""

from collections.abc import Callable

from spacy.language import Language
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


def create_interpolate_optimizer() -> Callable[[Language], Language]:
    """`spacy_arglink.InterpolateOptimizer.v1`, a callback for `[nlp.after_pipeline_creation]`."""
    return _interpolate_optimizer


def _interpolate_optimizer(nlp: Language) -> Language:
    """`nlp.create_optimizer`, which `spacy debug data` calls, does not resolve variables."""
    nlp.config["training"]["optimizer"] = nlp.config.interpolate()["training"]["optimizer"]
    return nlp
