"""Scores as tables, for `evaluate` and `score`."""

from ..pipe.tables import Scores, class_table, confusion_table, percent, score_table
from ..pipe.task import all_tasks


def pipeline_tables(scores: Scores, level: int) -> str:
    """The figures of the components' scorers."""
    tasks = all_tasks()
    totals = [
        [title, *(percent(scores[f"{key}_{figure}"]) for figure in "prf")]
        for task in tasks
        for key, title in task.totals.items()
        if f"{key}_r" in scores
    ]
    errors = [
        [title, f"{scores[key]:.3f}"]
        for task in tasks
        for key, title in task.calibration_errors.items()
        if scores.get(key) is not None
    ]
    intervals = [
        [key, percent(scores[key]), *map(percent, ends)]
        for key, ends in scores.get("intervals", {}).items()
    ]
    return "".join(
        [
            score_table(["", "P", "R", "F1"], totals),
            *(task.overview(scores) for task in tasks),
            score_table(["Scores of", "Calibration error"], errors),
            score_table(["95% interval", "Score", "From", "To"], intervals),
            *(task.details(scores, level) for task in tasks),
        ]
    )


def shared_task_tables(scores: Scores) -> str:
    keys = ("precision", "recall", "f1", "accuracy", "macro_f1")
    parts = {"All": scores, "Explicit": scores.get("explicit"), "Other": scores.get("non_explicit")}
    found = {"Connectives": scores.get("connective")} | {
        f"{name}: {title}": part.get(key)
        for name, part in parts.items()
        for key, title in (("arg1", "Arg1"), ("arg2", "Arg2"), ("arguments", "both arguments"))
        if part
    }
    spans = score_table(
        ["Spans", "P", "R", "F1"],
        [[name, *(percent(part[key]) for key in keys[:3])] for name, part in found.items() if part],
    )
    if "per_class" not in scores:
        return spans
    rows = [[name, *(percent(part[key]) for key in keys)] for name, part in parts.items() if part]
    totals = score_table(["Relations", "P", "R", "F1", "Accuracy", "Macro-F1"], rows)
    if unscored := scores.get("unscored"):
        totals += f"Gold relations not scored, as their sense is not the task's: {unscored:,}\n"
    totals += spans
    return totals + class_table("Sense", scores["per_class"]) + confusion_table(scores["confusion"])
