"""The pieces of the tables in which `evaluate` and `score` print a task's scores."""

from collections.abc import Mapping, Sequence
from typing import Any

from wasabi import table

Scores = Mapping[str, Any]


def class_table(title: str, classes: Scores | None) -> str:
    rows = [
        [name, figures["count"], *(percent(figures[figure]) for figure in "prf")]
        for name, figures in (classes or {}).items()
    ]
    return score_table([title, "Gold", "P", "R", "F1"], rows)


def confusion_table(confusion: Mapping[str, Mapping[str, int]] | None) -> str:
    """Columns carry the rows' numbers, since the names would not fit."""
    if not confusion:
        return ""
    names = sorted(confusion)
    names += sorted({name for row in confusion.values() for name in row} - set(names))
    rows = [
        [f"{number:>2} {name}", *(confusion.get(name, {}).get(n) or "." for n in names)]
        for number, name in enumerate(names, 1)
    ]
    return score_table(["Gold \\ predicted", *map(str, range(1, len(names) + 1))], rows, spacing=2)


def score_table(header: Sequence[str], rows: Sequence[Sequence[Any]], spacing: int = 3) -> str:
    if not rows:
        return ""
    aligns: Any = ["l", *"r" * (len(header) - 1)]
    return table(rows, header=header, divider=True, aligns=aligns, spacing=spacing, max_col=80)


def percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.1f}"
