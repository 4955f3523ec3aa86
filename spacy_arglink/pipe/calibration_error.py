"""How far scores are from being probabilities."""

from __future__ import annotations

from collections.abc import Iterable

import numpy

BINS = 10


def calibration_error(judged: Iterable[tuple[float | None, bool]]) -> float | None:
    """The expected calibration error of scores, each beside whether its prediction was right.

    It is the gap between the mean score and the share that is right, in bins of equal width,
    weighted by their size. Predictions without a score do not count.
    """
    scored = [(score, right) for score, right in judged if score is not None]
    if not scored:
        return None
    scores, right = numpy.array(scored, dtype="float64").T
    bins = numpy.minimum(scores * BINS, BINS - 1).astype("int64")
    return float(numpy.abs(numpy.bincount(bins, scores - right)).sum() / len(scored))
