"""`arglink evaluate`: a pipeline's scores on annotated documents."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..corpora.events.rams_predictions import by_doc_key, to_prediction
from ..errors import ArglinkError
from ..evaluation.tables import pipeline_tables
from ..io.files import replacing
from ..io.jsonl import source_of, to_dict, to_line
from ..render.errors import render_errors
from .gpu import GpuId
from .options import Level


class Given(StrEnum):
    nothing = "nothing"
    sentences = "sentences"
    untyped = "untyped"
    triggers = "triggers"
    spans = "spans"


class PredictionsFormat(StrEnum):
    jsonl = "jsonl"
    rams = "rams"


def evaluate(
    model: Annotated[str, typer.Argument(help="A pipeline's name or folder, or base or small.")],
    data: Annotated[Path, typer.Argument(help="Gold: a .spacy file, a folder of them, or .jsonl.")],
    given: Annotated[
        list[Given] | None,
        typer.Option(
            help="What the pipeline gets besides the tokens: nothing (the default); "
            "sentences; triggers, with sentences and discourse pairs; or argument spans and "
            "connectives too. With untyped, it gets the triggers without their types, and only "
            "those are scored. Repeat it for several."
        ),
    ] = None,
    join: Annotated[
        int, typer.Option(min=1, help="Join the documents this many at a time first.")
    ] = 1,
    predictions: Annotated[
        Path | None, typer.Option(help="Also write the predictions here, as JSON Lines.")
    ] = None,
    predictions_format: Annotated[
        PredictionsFormat, typer.Option(help="Our own layout, or that of the RAMS scorer.")
    ] = PredictionsFormat.jsonl,
    errors: Annotated[
        Path | None, typer.Option(help="Write an HTML page of the errors, gold beside predicted.")
    ] = None,
    intervals: Annotated[
        bool, typer.Option("--intervals", help="Add 95% bootstrap intervals of the main scores.")
    ] = False,
    level: Level = 2,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
    gpu_id: GpuId = -1,
) -> None:
    """Score a pipeline on annotated documents."""
    from ..evaluation.gold import read_gold
    from ..evaluation.intervals import intervals as score_intervals
    from ..evaluation.predictions import predict, score
    from ..pretrained.loader import enable_optional, load_model
    from ..training import passages

    settings = list(dict.fromkeys(str(setting) for setting in given or [Given.nothing]))
    for option, path in (("--predictions", predictions), ("--errors", errors)):
        if path is not None and len(settings) > 1:
            raise ArglinkError(f"{option} takes one --given at a time.")
        if path is not None and path.resolve() == data.resolve():
            raise ArglinkError(f"{path}: this is the gold, and would be overwritten.")
    if errors and predictions and errors.resolve() == predictions.resolve():
        raise ArglinkError(f"{errors}: --errors and --predictions need a file each.")
    as_rams = predictions_format is PredictionsFormat.rams
    if as_rams and predictions is None:
        raise ArglinkError("--predictions-format needs --predictions, the file to write.")
    if as_rams and join > 1:
        raise ArglinkError("RAMS predictions are by document, so they do not go with --join.")
    nlp = load_model(model)
    gold = read_gold(data, nlp)
    enable_optional(nlp, gold)
    if as_rams:
        by_doc_key(gold, data)  # fails now, not after the predictions
    if join > 1:
        gold = list(passages.join(gold, lambda: join))
    examples = predict(nlp, gold, settings)
    scores = {setting: score(nlp, examples[setting], setting) for setting in settings}
    for setting, figures in scores.items() if intervals else ():
        figures["intervals"] = score_intervals(examples[setting], figures)
    if predictions is not None:
        with replacing(predictions) as scratch, scratch.open("w", encoding="utf-8") as file:
            for example in examples[settings[0]]:
                doc, marked = example.predicted, example.reference
                line = to_prediction(doc, marked) if as_rams else to_dict(doc, **source_of(marked))
                file.write(to_line(line))
    if errors is not None:
        with replacing(errors) as scratch:
            title = f"{model} on {data}, given {settings[0]}"
            scratch.write_bytes(
                render_errors(examples[settings[0]], title).encode(errors="replace")
            )
    if as_json:
        typer.echo(json.dumps(scores if len(scores) > 1 else scores[settings[0]], indent=2))
        return
    for setting, figures in scores.items():
        typer.echo(f"{data}: {len(gold):,} documents, given {setting}")
        typer.echo(pipeline_tables(figures, level))
