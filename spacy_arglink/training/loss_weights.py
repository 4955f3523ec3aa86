"""A weight for each head's loss."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language

from ..errors import ArglinkError
from ..pipe.head import Head


def create_loss_weights(weights: dict[str, float]) -> Callable[[Language, dict[str, Any]], None]:
    """`spacy_arglink.LossWeights.v1`, a callback for `[training.before_update]`."""

    def set_weights(nlp: Language, _: dict[str, Any]) -> None:
        heads = {name: head for name, head in nlp.pipeline if isinstance(head, Head)}
        for name, weight in weights.items():
            if name not in heads:
                raise ArglinkError(f"Cannot weigh the loss of {name!r}: the heads are {[*heads]}.")
            if not weight >= 0:
                raise ArglinkError(f"The loss weight of {name!r} must be 0 or more, not {weight}.")
            heads[name].loss_weight = weight

    return set_weights
