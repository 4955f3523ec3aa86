"""A learning rate schedule."""

from collections.abc import Iterator
from itertools import count

import numpy

from ..errors import ArglinkError


def piecewise_linear(total_steps: int, points: list[list[float]]) -> Iterator[float]:
    """`spacy_arglink.piecewise_linear.v1`: from zero through each [step, rate], and back to zero.

    Points at or after `total_steps` are left out, so that a shorter run still ends at zero.
    """
    kept = [(step, rate) for step, rate in sorted(points) if step < total_steps]
    if not kept:
        raise ArglinkError(f"The learning rate needs a point before step {total_steps}.")
    steps, rates = zip((0, 0.0), *kept, (total_steps, 0.0), strict=True)
    return (float(numpy.interp(step, steps, rates)) for step in count())
