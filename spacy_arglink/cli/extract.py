"""`arglink extract`: a pipeline's results for many documents."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, BinaryIO

import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from tqdm import tqdm

from ..errors import ArglinkError
from ..files import replacing, visible_files
from ..formats.inputs import BY_ENDING, InputReader, Item
from ..formats.outputs import WRITERS, write_jsonl
from .failures import report
from .gpu import GpuId

#: Endings that promise a format which we do not write.
_OTHER_OUTPUTS = (".xlsx", ".xls", ".parquet", ".xml", ".pdf")
_BATCH_DOCS = 16


class InputFormat(StrEnum):
    text = "text"
    jsonl = "jsonl"
    csv = "csv"
    spacy = "spacy"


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
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A .jsonl, .csv, .tsv, .html or .spacy file; by default JSON Lines are printed.",
        ),
    ] = None,
    text_field: Annotated[
        str | None, typer.Option(help="The field or column with the text; by default text.")
    ] = None,
    id_field: Annotated[
        str | None, typer.Option(help="The one that names a document; by default id.")
    ] = None,
    input_format: Annotated[
        InputFormat | None, typer.Option(help="By default a file's ending decides.")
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
    gpu_id: GpuId = -1,
) -> None:
    """Find events and discourse relations."""
    from ..pretrained.loader import load_model
    from .tuning import tune

    records = bool(text_field or id_field or input_format not in (None, InputFormat.text))
    sources = [source for path in inputs for source in _expand(path, records)]
    _check_output(output, sources)
    nlp = load_model(model)
    tune(
        nlp,
        events=not no_events,
        discourse=not no_discourse,
        trigger_threshold=trigger_threshold,
        argument_threshold=argument_threshold,
    )
    reader = InputReader(nlp, input_format, text_field, id_field)
    write = WRITERS.get(output.suffix.lower() if output else "", write_jsonl)
    failures = 0

    def skip(error: ArglinkError) -> None:
        nonlocal failures
        with tqdm.external_write_mode(sys.stderr):
            report(error)
        failures += 1

    def results() -> Iterator[Doc]:
        docs = _process(nlp, (item for source in sources for item in reader.read(source)), skip)
        # How many records a file holds is not known before it is read.
        plain = not records and not any(source.suffix.lower() in BY_ENDING for source in sources)
        hidden = (output is None and sys.stdout.isatty()) or None
        done = limited = 0
        for doc in tqdm(docs, total=len(sources) if plain else None, unit="doc", disable=hidden):
            done += 1
            limited += "candidates" in doc.spans
            yield doc
        if limited and not no_events:
            note = f"{limited:,} document(s) came with candidates, and only those can be arguments"
            typer.echo(f"note: {note}.", err=True)
        if failures and not done:
            raise ArglinkError("No input could be read.")

    with _open(output) as file:
        write(results(), file)
    if failures:
        raise ArglinkError(f"{failures:,} file(s) or record(s) were skipped; see above.")


def _expand(path: Path, records: bool) -> list[Path]:
    if not path.is_dir():
        if str(path) != "-" and not path.exists():
            raise ArglinkError(f"{path}: no such file or folder.")
        return [path]
    files = visible_files(path)
    texts = [file for file in files if file.suffix.lower() == ".txt"]
    others = [file for file in files if file.suffix.lower() in BY_ENDING]
    chosen = (others or texts) if records else (texts or others)
    if not chosen:
        raise ArglinkError(
            f"{path}: this folder has no files that end in .txt, {', '.join(BY_ENDING)}. "
            "Name other files one by one."
        )
    if left := len(files) - len(chosen):
        typer.echo(f"note: {path}: passed over {left} file(s) of other kinds.", err=True)
    return chosen


def _check_output(output: Path | None, sources: list[Path]) -> None:
    if output is None:
        return
    if output.suffix.lower() in _OTHER_OUTPUTS:
        raise ArglinkError(f"{output}: end the name in .jsonl, {', '.join(WRITERS)}.")
    if output.resolve() in {source.resolve() for source in sources if str(source) != "-"}:
        raise ArglinkError(f"{output}: this is an input too, and would be overwritten.")


def _process(
    nlp: Language, items: Iterable[Item], skip: Callable[[ArglinkError], None]
) -> Iterator[Doc]:
    for batch in minibatch(items, _BATCH_DOCS):
        good = []
        for item in batch:
            if isinstance(item, ArglinkError):
                skip(item)
            else:
                good.append(item)
        try:
            yield from list(nlp.pipe(doc for _, doc in good))
        except ArglinkError:  # such as a stored trigger of an unknown type: find whose it is
            for place, doc in good:
                try:
                    yield nlp(doc)
                except ArglinkError as error:
                    skip(ArglinkError(f"{place}: {error}"))


@contextmanager
def _open(output: Path | None) -> Iterator[BinaryIO]:
    if output is None or str(output) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with replacing(output) as scratch, scratch.open("wb") as file:
            yield file
