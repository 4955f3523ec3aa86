"""`arglink extract`: a pipeline's results for many documents."""

import os
import sys
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language
from tqdm import tqdm

from ..backend.environment import PRECISION_VARIABLE
from ..errors import ArglinkError
from ..io.compression import ending
from ..io.files import is_pipe, reading_as
from ..io.written_dates import DateOrder
from ..pretrained import shipped_size
from ..runner.batches import batches
from ..runner.extractor import Extractor, Results, by_confidence
from ..runner.inputs import BY_ENDING, InputReader
from ..runner.job import ExtractionJob
from ..runner.notes import LanguageWarning, note
from ..runner.output import Output
from ..runner.output_formats import OutputFormat, choose_format
from ..runner.reference_dates import ReferenceDates
from ..runner.resumable import ResumableOutput
from ..runner.sources import find_sources
from ..runner.tool_outputs import TOOL_OUTPUTS
from ..runner.workers import Workers
from . import gpu
from .options import Size


class InputFormat(StrEnum):
    text = "text"
    jsonl = "jsonl"
    csv = "csv"
    spacy = "spacy"
    html = "html"


class Tool(StrEnum):
    brat = "brat"
    label_studio = "label-studio"


def extract(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...",
            help="Text, .jsonl, .csv, .tsv or .spacy files, folders, or - for standard input.",
            allow_dash=True,
        ),
    ],
    model: Annotated[
        str | None,
        typer.Option("--model", "-m", help="A pipeline's name or folder; by default the shipped."),
    ] = None,
    size: Size = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A .jsonl, .csv, .tsv, .parquet, .html or .spacy file; by default it is printed.",
        ),
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(
            help="One table: incidents, events, arguments, relations, links or predicates."
        ),
    ] = None,
    output_format: Annotated[
        Tool | None,
        typer.Option(help="Write events to correct: a new folder for brat, or a new .json file."),
    ] = None,
    least_sure_first: Annotated[
        bool,
        typer.Option("--least-sure-first", help="Order the documents by their events' scores."),
    ] = False,
    text_field: Annotated[
        str | None, typer.Option(help="The field or column with the text; by default text.")
    ] = None,
    id_field: Annotated[
        str | None, typer.Option(help="The one that names a document; by default id.")
    ] = None,
    date_field: Annotated[
        str | None, typer.Option(help="The one that says when a document was written.")
    ] = None,
    date: Annotated[
        str | None, typer.Option(help="When all the documents were written, as in 2021-03-07.")
    ] = None,
    date_order: Annotated[
        DateOrder | None, typer.Option(help="How to read a date such as 03/04/2021.")
    ] = None,
    input_format: Annotated[
        InputFormat | None, typer.Option(help="By default a file's ending decides.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The files' encoding; by default UTF-8 or Windows-1252.")
    ] = None,
    trigger_threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The least score of an event.")
    ] = None,
    argument_threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The least score of an argument.")
    ] = None,
    no_events: Annotated[bool, typer.Option("--no-events", help="Leave out events.")] = False,
    no_discourse: Annotated[
        bool, typer.Option("--no-discourse", help="Leave out discourse relations.")
    ] = False,
    predicates: Annotated[
        bool, typer.Option("--predicates", help="Add PropBank's roles for every predicate.")
    ] = False,
    workers: Annotated[int, typer.Option(min=1, help="How many processes run the pipeline.")] = 1,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on where an interrupted run to --output stopped.")
    ] = False,
    gpu_id: Annotated[int, typer.Option(help=gpu.HELP)] = -1,
) -> None:
    """Find events, incidents, links and discourse relations."""
    shipped_size(model, size)  # fails now, not in each worker
    if gpu_id >= 0 and workers > 1:
        raise ArglinkError("--workers is for the CPU. With --gpu-id, leave it out.")
    gpu.activate(gpu_id)
    whole = input_format in (None, InputFormat.text, InputFormat.html)
    records = bool(text_field or id_field or date_field or not whole)
    if output_format:
        others = {"--table": table, "--predicates": predicates, "--no-events": no_events}
        _check_tool_options(output_format, output, others)
        destination: Output = TOOL_OUTPUTS[output_format](output or Path("-"))
    else:
        destination = Output(output, choose_format(output or Path("-"), table))
    form = destination.form
    dates = ReferenceDates.from_options(date_field, date, date_order)
    kind = "html" if input_format is InputFormat.html else "records" if records else "text"
    sources, faults = find_sources(inputs, kind, output)
    reading = {"text_field": text_field, "id_field": id_field, "input_format": input_format}
    reading |= {"date_field": date_field, "date": dates.for_all, "date_order": date_order}
    tuning = {
        "trigger_threshold": trigger_threshold,
        "argument_threshold": argument_threshold,
        "no_events": no_events,
        "no_discourse": no_discourse or bool(output_format),
        "predicates": predicates or table == "predicates" or None,
    }
    options = {f"--{key.replace('_', '-')}": v for key, v in {**reading, **tuning}.items()}
    options |= {"--encoding": encoding, PRECISION_VARIABLE: os.getenv(PRECISION_VARIABLE) or None}
    options |= {"--table": table, "compression": form.compression}
    options |= {"--least-sure-first": least_sure_first or None}
    if output is not None and not output_format:
        if ending(output) == ".parquet":
            destination = _parquet_output(output, form)
        elif not is_pipe(output) and form.join is None:
            job = ExtractionJob.of(sources, model, size, options)
            destination = ResumableOutput(output, form, job, resume)
    if resume and not isinstance(destination, ResumableOutput):
        raise ArglinkError("--resume needs --output with a JSON Lines, .csv or .tsv file.")
    # How many records a file holds is not known before it is read.
    plain = not records and not any(ending(source) in BY_ENDING for source in sources)
    hidden = (output is None and sys.stdout.isatty()) or None
    load = partial(_load, model, size, tuning)
    make = partial(Extractor, load, form.piece, rated=least_sure_first)

    with reading_as(encoding), destination:
        destination.open()
        destination.report([str(fault) for fault in faults])
        runner = make() if workers == 1 else destination.enter_context(Workers(make, workers))
        pipeline = runner.describe()
        if (output_format or least_sure_first) and "doc._.events" not in pipeline.assigns:
            option = "--output-format" if output_format else "--least-sure-first"
            raise ArglinkError(
                f"{option} is for events, and no component that finds any would run."
            )
        if pipeline.needs_triggers and not any(ending(source) == ".spacy" for source in sources):
            note("the pipeline has no event_trigger, so only Docs with given triggers get events.")
        destination.form = form.for_pipeline(pipeline)
        foreign = LanguageWarning(pipeline.language)
        reader = InputReader(pipeline.max_length, input_format, text_field, id_field, dates)
        items = (item for source in sources for item in reader.read(source))
        destination.pass_over_done(items)
        tally, total = destination.tally, len(sources) if plain else None
        with tqdm(initial=tally.documents, total=total, unit="doc", disable=hidden) as bar:
            results = _watched(runner.run(batches(items, any(map(is_pipe, sources)))), foreign, bar)
            for batch, outcomes in by_confidence(results) if least_sure_first else results:
                destination.add(batch, outcomes)
        if destination.skipped and not tally.documents:
            raise ArglinkError("No input could be read.")
        destination.finish()
    if (limited := tally.with_candidates) and not no_events:
        note(f"{limited:,} document(s) came with candidates, and only those can be arguments.")
    dates.report(wanted=table in ("incidents", "events", "links"))
    if destination.skipped:
        raise ArglinkError(f"{destination.skipped:,} file(s) or record(s) were skipped; see above.")


def _check_tool_options(tool: Tool, output: Path | None, others: dict[str, Any]) -> None:
    if output is None:
        what = "a new folder" if tool is Tool.brat else "a new .json file"
        raise ArglinkError(f"--output-format {tool} needs --output, with {what}.")
    for option in (option for option, value in others.items() if value):
        raise ArglinkError(f"--output-format {tool} writes only events: leave out {option}.")


def _watched(results: Results, foreign: LanguageWarning, bar: tqdm) -> Results:
    for batch, outcomes in results:
        yield batch, outcomes
        for item in batch:
            if not isinstance(item, ArglinkError):
                foreign.check(item.text, item.place)
        bar.update(sum(not isinstance(outcome, ArglinkError) for outcome in outcomes))


def _load(model: str | None, size: str | None, tuning: dict[str, Any]) -> Language:
    from ..pretrained.loader import load_model
    from ..runner.tuning import tune

    nlp = load_model(model, size)
    tune(nlp, **tuning)
    return nlp


def _parquet_output(output: Path, form: OutputFormat) -> Output:
    try:
        from ..runner.parquet import ParquetOutput
    except ImportError as error:
        raise ArglinkError(
            f"{output}: Parquet needs pyarrow. Install the extra spacy-arglink[parquet], or write "
            f"a .csv file. ({error})"
        ) from None
    return ParquetOutput(output, form)
