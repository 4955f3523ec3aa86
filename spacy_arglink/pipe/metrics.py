"""Scores that several tasks share."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

from spacy.training import Example

#: The confusion matrix's column for items without a prediction.
NO_LABEL = "(none)"

Counts = Counter[Any]
#: What to count in a document, and the score that such counts give when they are added up.
Measure = tuple[Callable[[Example], Counts], Callable[[Mapping[Any, float]], float]]


def label_scores(gold: Sequence[Sequence[str]], predicted: Sequence[str | None]) -> dict[str, Any]:
    """`accuracy`, `macro_f1`, `per_class` and `confusion`.

    An item belongs to the predicted class if that is one of its gold labels, and else to the
    first of them. Macro-F1 is the mean over the classes that have items.
    """
    if len(gold) != len(predicted):
        raise ValueError(f"There are {len(gold)} gold items, but {len(predicted)} predictions.")
    rows: dict[str, Counter[str]] = {}
    for i, (labels, guess) in enumerate(zip(gold, predicted, strict=True)):
        if isinstance(labels, str) or not labels:
            raise ValueError(f"Gold item {i} must be a list of one or more labels, not {labels!r}.")
        label = guess if guess is not None and guess in labels else labels[0]
        rows.setdefault(label, Counter())[NO_LABEL if guess is None else guess] += 1
    guesses = Counter(guess for guess in predicted if guess is not None)
    per_class = {}
    for label in sorted({*rows, *guesses}):
        row = rows.get(label, Counter())
        p, r, f = precision_recall_f(row[label], guesses[label], row.total())
        per_class[label] = {"p": p, "r": r, "f": f, "count": row.total()}
    return {
        "accuracy": sum(row[label] for label, row in rows.items()) / len(gold) if gold else 0.0,
        "macro_f1": fmean(per_class[label]["f"] for label in rows) if rows else 0.0,
        "per_class": per_class,
        "confusion": {label: dict(sorted(rows[label].items())) for label in sorted(rows)},
    }


def precision_recall_f(right: int, predicted: int, gold: int) -> tuple[float, float, float]:
    if not right:
        return 0.0, 0.0, 0.0
    return right / predicted, right / gold, 2 * right / (predicted + gold)


def share(counts: Mapping[Any, float]) -> float:
    """The share of True, among counts of True and False."""
    return counts.get(True, 0) / sum(counts.values())


def macro_f(confusion: Mapping[Any, float]) -> float:
    """From counts of (gold, predicted) labels, over the classes in the gold."""
    sides: defaultdict[str, float] = defaultdict(float)
    for pair, count in confusion.items():
        for label in pair:
            sides[label] += count
    classes = {gold for (gold, _), count in confusion.items() if count}
    return fmean(2 * confusion.get((label, label), 0) / sides[label] for label in classes)
