"""Precision and recall at each threshold: python benchmarks/thresholds.py --help."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy
import typer
from matplotlib.figure import Figure

from spacy_arglink.annotations.storage import offsets
from spacy_arglink.evaluation.gold import read_gold
from spacy_arglink.evaluation.predictions import predict, setting
from spacy_arglink.pretrained.loader import load_model
from spacy_arglink.tasks.arg_linker.scoring import judge_links

THRESHOLDS = [n / 100 for n in range(5, 96)]


def draw(axes: Any, title: str, judged: Sequence[Any], gold: int, default: float) -> None:
    """Decoding takes the best first, so a higher threshold only drops the lower scores."""
    scores, right = numpy.array(judged, dtype="float64").reshape(-1, 2).T
    reached = [t for t in THRESHOLDS if (scores >= t).sum() >= 20]
    precision = [100 * right[scores >= t].mean() for t in reached]
    recall = [100 * right[scores >= t].sum() / gold for t in reached]
    axes.plot(recall, precision)
    print(title)
    for threshold, p, r in zip(reached, precision, recall, strict=True):
        if round(100 * threshold) % 10 == 0 or threshold == default:
            label = f"{threshold:g}{' (default)' * (threshold == default)}"
            axes.plot(r, p, "o", color="C1" if threshold == default else "C0")
            axes.annotate(label, (r, p), xytext=(5, 4), textcoords="offset points", fontsize=8)
            print(f"  {label}: P {p:.1f}, R {r:.1f}, F1 {2 * p * r / (p + r or 1):.1f}")
    axes.set(title=title, xlabel="Recall (%)", ylabel="Precision (%)", xlim=(0, 100), ylim=(0, 100))
    axes.grid(alpha=0.3)


def main(
    links: Annotated[Path, typer.Argument(help="Gold for the arguments.")],
    triggers: Annotated[Path, typer.Argument(help="Gold that marks all its triggers.")],
    output: Annotated[Path, typer.Argument(help="The picture to write.")],
    model: str = "spacy_arglink",
) -> None:
    nlp = load_model(model)
    finder: Any = nlp.get_pipe("event_trigger")
    linker: Any = nlp.get_pipe("arg_linker")
    for_links, for_triggers = (
        [doc for doc in read_gold(path, nlp) if doc._.events is not None]
        for path in (links, triggers)
    )
    if any(doc._.triggers_partial for doc in for_triggers):
        raise typer.BadParameter(f"{triggers} marks only some triggers, so it gives no precision.")
    with setting([finder, linker], threshold=THRESHOLDS[0]):
        linked = predict(nlp, for_links, ["triggers"])["triggers"]
        with nlp.select_pipes(disable="arg_linker"):
            found = predict(nlp, for_triggers, ["nothing"])["nothing"]
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    left, right = figure.subplots(1, 2)
    n_links = sum(len(event.arguments) for eg in linked for event in eg.reference._.events)
    judged = [link for example in linked for link in judge_links(example)]
    draw(left, f"Arguments at given triggers: {links.stem}", judged, n_links, linker.threshold)
    marked = [{offsets(event.trigger) for event in eg.reference._.events} for eg in found]
    judged = [
        (event.score, offsets(event.trigger) in gold)
        for example, gold in zip(found, marked, strict=True)
        for event in example.predicted._.events
    ]
    draw(right, f"Triggers: {triggers.stem}", judged, sum(map(len, marked)), finder.threshold)
    figure.savefig(output, dpi=90)


if __name__ == "__main__":
    typer.run(main)
