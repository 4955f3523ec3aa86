"""Bootstrap intervals for the headline scores.

Whole documents are drawn, since the errors within one are not independent.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy
from spacy.training import Example

from ..pipe.metrics import Counts, Measure
from ..pipe.task import all_tasks

SAMPLES = 2000


def intervals(examples: Sequence[Example], scores: Mapping[str, Any]) -> dict[str, list[float]]:
    """The 95% percentile interval of each headline score that `scores` has."""
    return {
        name: bootstrap([count(example) for example in examples], score)
        for name, (count, score) in measures().items()
        if scores.get(name) is not None
    }


def measures() -> dict[str, Measure]:
    return {name: measure for task in all_tasks() for name, measure in task.measures.items()}


def bootstrap(
    documents: Sequence[Counts], score: Callable[[Mapping[Any, float]], float]
) -> list[float]:
    documents = [counts for counts in documents if counts.total()]
    if not documents:
        return [0.0, 0.0]
    keys: list[Hashable] = list(dict.fromkeys(key for counts in documents for key in counts))
    table = numpy.array([[counts[key] for key in keys] for counts in documents])
    rng = numpy.random.default_rng(0)
    totals = (table[rng.integers(len(table), size=len(table))].sum(0) for _ in range(SAMPLES))
    values = [score(dict(zip(keys, row.tolist(), strict=True))) for row in totals]
    return numpy.percentile(values, [2.5, 97.5]).tolist()
