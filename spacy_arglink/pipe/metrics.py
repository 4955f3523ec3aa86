"""Classification scores where an item may have several right labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

#: The confusion matrix's column for items without a prediction.
NO_LABEL = "(none)"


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
