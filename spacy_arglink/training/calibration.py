"""Fitting each head's scores to dev data, so that they are probabilities."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial

from spacy.language import Language
from spacy.tokens import Doc
from wasabi import msg

from ..evaluation.predictions import components, predict_with
from ..pipe.head import CALIBRATION, Head


def calibrate(nlp: Language, gold: list[Doc], exclude: Collection[str] = ()) -> None:
    """`gold` must be documents that the pipeline never trained on."""
    for head in components(nlp, Head):
        if head.name in exclude:
            continue
        head.learnt.pop(CALIBRATION, None)
        fits = head.fit_calibration(
            list(filter(head.has_gold, gold)), partial(predict_with, nlp, head)
        )
        if fits:
            head.cfg[CALIBRATION] = fits
            msg.good(f"Calibrated {head.name}: {fits}")
        elif fits is not None:
            msg.warn(f"{head.name} is not calibrated: see Calibration in docs/training.md.")
