"""Bootstrap intervals for the headline scores.

Whole documents are drawn, since the errors within one are not independent.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy
from spacy.training import Example

from ..annotations.storage import offsets
from ..tasks.arg_linker.scoring import count_links
from ..tasks.discourse_rel.scoring import labels_at, match_relations
from ..tasks.event_trigger.scoring import judge_types

SAMPLES = 2000

Counts = Counter[Any]
#: What to count in a document, and the score that such counts give when they are added up.
Measure = tuple[Callable[[Example], Counts], Callable[[Mapping[Any, float]], float]]


def intervals(examples: Sequence[Example], scores: Mapping[str, Any]) -> dict[str, list[float]]:
    """The 95% percentile interval of each headline score that `scores` has."""
    return {
        name: bootstrap([count(example) for example in examples], score)
        for name, (count, score) in MEASURES.items()
        if scores.get(name) is not None
    }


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


def _links(example: Example) -> Counts:
    if example.reference._.events is None:
        return Counter()
    ours, theirs = count_links(example)
    right, both = (ours & theirs).total(), ours.total() + theirs.total()
    return Counter({True: 2 * right, False: both - 2 * right})


def _found(example: Example) -> Counts:
    gold = {offsets(event.trigger) for event in example.reference._.events or ()}
    ours = {offsets(event.trigger) for event in example.predicted._.events or ()}
    return Counter(trigger in ours for trigger in gold)


def _types(example: Example) -> Counts:
    return Counter(levels[-1] for levels in judge_types(example))


def _implicit(example: Example, level: int) -> list[tuple[str, str]]:
    return [
        labels_at(gold, ours, level)
        for gold, ours in match_relations([example])
        if gold.kind == "Implicit" and gold.accepted_senses
    ]


def share(counts: Mapping[Any, float]) -> float:
    return counts.get(True, 0) / sum(counts.values())


def _macro_f(confusion: Mapping[Any, float]) -> float:
    sides: defaultdict[str, float] = defaultdict(float)
    for pair, count in confusion.items():
        for label in pair:
            sides[label] += count
    classes = {gold for (gold, _), count in confusion.items() if count}
    return fmean(2 * confusion.get((label, label), 0) / sides[label] for label in classes)


MEASURES: dict[str, Measure] = {
    "trigger_id_r": (_found, share),
    "type_acc_3": (_types, share),
    "link_f": (_links, share),
    "e2e_link_f": (_links, share),
    "implicit_acc_2": (lambda eg: Counter(a == b for a, b in _implicit(eg, 2)), share),
    "implicit_macro_f_1": (lambda eg: Counter(_implicit(eg, 1)), _macro_f),
}
