"""Scores as tables, for `evaluate` and `score`."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer
from wasabi import table

Scores = Mapping[str, Any]
Level = Annotated[
    int, typer.Option(min=1, max=3, help="The level of the senses in the tables by class.")
]

_TOTALS = {
    "trigger_id": "Triggers: span",
    "trigger": "Triggers: span and type",
    "link_id": "Links: span",
    "link": "Links: span and role",
    "typed_link": "Distinct links: span, role and type",
    "e2e_link_id": "Links at found triggers: span",
    "e2e_link": "Links at found triggers: span and role",
    "e2e_typed_link": "Distinct links at found triggers: span, role and type",
    "relation": "Relations: pair and sense",
}
_BREAKDOWNS = {
    "link_per_distance": "Sentence distance",
    "link_per_role": "Role",
    "e2e_link_per_distance": "Sentence distance, found triggers",
    "e2e_link_per_role": "Role, found triggers",
}
_CALIBRATED = {
    "link_ece": "Links",
    "e2e_link_ece": "Links at found triggers",
    "kind_ece": "Kinds",
    "sense_ece": "Senses",
}
_RELATION_COLUMNS = {
    "coverage": "Pair found",
    "kind_acc": "Kind",
    "sense_acc_1": "Level 1",
    "sense_acc_2": "Level 2",
    "sense_acc_3": "Level 3",
    "sense_macro_f_1": "Macro-F1 level 1",
}


def pipeline_tables(scores: Scores, level: int) -> str:
    """The figures of the components' scorers."""
    rows = [
        [title, *(_percent(scores[f"{key}_{figure}"]) for figure in "prf")]
        for key, title in _TOTALS.items()
        if f"{key}_r" in scores
    ]
    text = _table(["", "P", "R", "F1"], rows)
    if "events_per_100_words" in scores:
        text += f"Events per 100 words: {scores['events_per_100_words']:.2f}\n"
    if "type_acc_1" in scores:
        row = ["At gold triggers", *(_percent(scores[f"type_acc_{n}"]) for n in (1, 2, 3))]
        text += _table(["Types", "Level 1", "Level 2", "Level 3"], [row])
    errors = [[t, f"{scores[k]:.3f}"] for k, t in _CALIBRATED.items() if scores.get(k) is not None]
    text += _table(["Scores of", "Calibration error"], errors)
    rows = [
        [key, _percent(scores[key]), *map(_percent, ends)]
        for key, ends in scores.get("intervals", {}).items()
    ]
    text += _table(["95% interval", "Score", "From", "To"], rows)
    for key, title in _BREAKDOWNS.items():
        text += _by_class(title, scores.get(key))
    per_kind = scores.get("relations_per_kind", {})
    rows = [
        [kind, figures["count"], *(_percent(figures[key]) for key in _RELATION_COLUMNS)]
        for kind, figures in per_kind.items()
    ]
    text += _table(["Gold kind", "Count", *_RELATION_COLUMNS.values()], rows)
    for kind, figures in per_kind.items():
        text += _by_class(f"{kind} sense", figures.get(f"sense_per_class_{level}"))
        text += _confusion(figures.get(f"sense_confusion_{level}"))
    if "label_acc" in scores:
        row = ["Relations", _percent(scores["label_acc"]), _percent(scores["label_macro_f"])]
        text += _table(["", "Accuracy", "Macro-F1"], [row])
        text += _by_class("Label", scores["label_per_class"])
        text += _confusion(scores["label_confusion"])
    return text


def shared_task_tables(scores: Scores) -> str:
    keys = ("precision", "recall", "f1", "accuracy", "macro_f1")
    parts = {"All": scores, "Explicit": scores.get("explicit"), "Other": scores.get("non_explicit")}
    rows = [[name, *(_percent(part[key]) for key in keys)] for name, part in parts.items() if part]
    totals = _table(["Relations", "P", "R", "F1", "Accuracy", "Macro-F1"], rows)
    if unscored := scores.get("unscored"):
        totals += f"Gold relations not scored, as their sense is not the task's: {unscored:,}\n"
    return totals + _by_class("Sense", scores["per_class"]) + _confusion(scores["confusion"])


def _by_class(title: str, classes: Scores | None) -> str:
    rows = [
        [name, figures["count"], *(_percent(figures[figure]) for figure in "prf")]
        for name, figures in (classes or {}).items()
    ]
    return _table([title, "Gold", "P", "R", "F1"], rows)


def _confusion(confusion: Mapping[str, Mapping[str, int]] | None) -> str:
    """Columns carry the rows' numbers, since the names would not fit."""
    if not confusion:
        return ""
    names = sorted(confusion)
    names += sorted({name for row in confusion.values() for name in row} - set(names))
    rows = [
        [f"{number:>2} {name}", *(confusion.get(name, {}).get(n) or "." for n in names)]
        for number, name in enumerate(names, 1)
    ]
    return _table(["Gold \\ predicted", *map(str, range(1, len(names) + 1))], rows, spacing=2)


def _table(header: Sequence[str], rows: Sequence[Sequence[Any]], spacing: int = 3) -> str:
    if not rows:
        return ""
    aligns: Any = ["l", *"r" * (len(header) - 1)]
    return table(rows, header=header, divider=True, aligns=aligns, spacing=spacing, max_col=80)


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.1f}"
