"""Fitting each head's scores to dev data, so that they are probabilities."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from spacy.language import Language
from spacy.tokens import Doc
from wasabi import msg

from ..evaluation.predictions import components, predict_with
from ..pipe.calibration import LEAST
from ..pipe.head import CALIBRATION, Head
from ..pipe.saved import BORROWED


def calibrate(nlp: Language, gold: list[Doc], exclude: Collection[str] = ()) -> bool:
    """Whether a head was fitted. `gold` must be documents that the pipeline never trained on."""
    fitted = False
    for head in components(nlp, Head):
        if head.name in exclude or BORROWED in head.model.attrs:
            continue
        earlier = head.learnt.pop(CALIBRATION, None)
        own = [doc for doc in gold if head.learns_from(doc)]
        fits = head.fit_calibration(own, partial(predict_with, nlp, head))
        if fits or earlier:  # what this gold is too small for keeps its earlier fit
            head.cfg[CALIBRATION] = {**(earlier or {}), **(fits or {})}
        if fits:
            fitted = True
            msg.good(f"Calibrated {head.name}")
        elif fits is not None:
            outcome = "keeps its calibration" if earlier else "is not calibrated"
            msg.warn(f"{head.name} {outcome}: a fit needs {LEAST} predictions on dev.")
    return fitted
