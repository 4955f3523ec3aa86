"""`arglink evaluate`: a pipeline's scores on annotated documents."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from wasabi import table

from ..errors import ArglinkError
from ..files import replacing
from ..formats.jsonl import source_of, to_dict, to_line

_EVENT_ROWS = {
    "trigger_id": "Triggers: span",
    "trigger": "Triggers: span and type",
    "link_id": "Links: span",
    "link": "Links: span and role",
    "e2e_link_id": "Links at found triggers: span",
    "e2e_link": "Links at found triggers: span and role",
    "e2e_typed_link": "Links at found triggers: span, role and type",
}
_RELATION_COLUMNS = {
    "coverage": "Pair found",
    "kind_acc": "Kind",
    "sense_acc_1": "Level 1",
    "sense_acc_2": "Level 2",
    "sense_acc_3": "Level 3",
    "sense_macro_f_1": "Macro-F1 level 1",
}


class Given(StrEnum):
    nothing = "nothing"
    triggers = "triggers"
    spans = "spans"


def evaluate(
    model: Annotated[str, typer.Argument(help="A pipeline's name or folder, or spacy_arglink.")],
    data: Annotated[Path, typer.Argument(help="Gold: a .spacy file, a folder of them, or .jsonl.")],
    given: Annotated[
        list[Given] | None,
        typer.Option(
            help="What the pipeline gets besides the tokens: nothing (the default); triggers, "
            "sentences and discourse pairs; or the argument spans too. Repeat it for several."
        ),
    ] = None,
    join: Annotated[
        int, typer.Option(min=1, help="Join the documents this many at a time first.")
    ] = 1,
    predictions: Annotated[
        Path | None, typer.Option(help="Also write the predictions here, as JSON Lines.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
) -> None:
    """Score a pipeline on annotated documents."""
    from ..pretrained.loader import load_model
    from ..training import evaluation, passages
    from ..training.corpus import read_gold

    settings = list(dict.fromkeys(str(setting) for setting in given or [Given.nothing]))
    if predictions is not None and len(settings) > 1:
        raise ArglinkError("--predictions takes one --given at a time.")
    if predictions is not None and predictions.resolve() == data.resolve():
        raise ArglinkError(f"{predictions}: this is the gold, and would be overwritten.")
    nlp = load_model(model)
    gold = read_gold(data, nlp)
    if join > 1:
        gold = list(passages.join(gold, lambda: join))
    examples = evaluation.predict(nlp, gold, settings)
    scores = {setting: evaluation.score(nlp, examples[setting]) for setting in settings}
    if predictions is not None:
        with replacing(predictions) as scratch, scratch.open("w", encoding="utf-8") as file:
            for example in examples[settings[0]]:
                file.write(to_line(to_dict(example.predicted, **source_of(example.reference))))
    if as_json:
        typer.echo(json.dumps(scores if len(scores) > 1 else scores[settings[0]], indent=2))
        return
    for setting, figures in scores.items():
        typer.echo(f"{data}: {len(gold):,} documents, given {setting}\n{_tables(figures)}")


def _tables(scores: dict[str, Any]) -> str:
    text = ""
    rows = [
        [title, *(_percent(scores[f"{key}_{figure}"]) for figure in "prf")]
        for key, title in _EVENT_ROWS.items()
        if f"{key}_r" in scores
    ]
    if rows:
        text += table(
            rows, header=["", "P", "R", "F1"], divider=True, aligns=("l", "r", "r", "r"), max_col=50
        )
    if "events_per_100_words" in scores:
        text += f"Events per 100 words: {scores['events_per_100_words']:.2f}\n"
    rows = [
        [kind, figures["count"], *(_percent(figures[key]) for key in _RELATION_COLUMNS)]
        for kind, figures in scores.get("relations_per_kind", {}).items()
    ]
    if rows:
        header = ["Gold kind", "Count", *_RELATION_COLUMNS.values()]
        text += table(rows, header=header, divider=True, aligns=["l", *"r" * (len(header) - 1)])
    return text


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.1f}"
