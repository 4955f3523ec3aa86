"""`arglink extract`: text to JSON Lines."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from ..errors import ArglinkError
from ..files import decode, read_text, replacing
from ..formats.jsonl import to_dict, to_line
from .failures import report

#: Endings that promise something other than plain text in, or JSON Lines out.
_OTHER_INPUTS = (".jsonl", ".csv", ".tsv", ".spacy")
_OTHER_OUTPUTS = (".csv", ".tsv", ".html", ".spacy")


def extract(
    inputs: Annotated[
        list[Path],
        typer.Argument(
            metavar="INPUT...",
            help="Text files, folders of .txt files, or - for standard input.",
            allow_dash=True,
        ),
    ],
    model: Annotated[
        str | None,
        typer.Option("--model", "-m", help="A pipeline's name or folder; by default the shipped."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The file to write; by default standard output."),
    ] = None,
) -> None:
    """Find events and discourse relations, and write one line of JSON for each document."""
    from ..pretrained.loader import load_model

    sources = [source for path in inputs for source in _expand(path)]
    _check_output(output, sources)
    nlp = load_model(model)
    failures = []

    def skip(error: ArglinkError) -> None:
        report(error)
        failures.append(error)

    with _open(output) as file:
        texts = _read(sources, nlp.max_length, skip)
        for doc, name in nlp.pipe(texts, as_tuples=True):
            # A file's name need not be valid Unicode; the escape that this leaves is valid JSON.
            file.write(to_line(to_dict(doc, id=name)).encode("utf-8", "backslashreplace"))
        if len(failures) == len(sources):
            raise ArglinkError("No input could be read.")
    if failures:
        raise ArglinkError(f"{len(failures)} of {len(sources)} inputs were skipped; see above.")


def _expand(path: Path) -> list[Path]:
    if not path.is_dir():
        if str(path) != "-" and not path.exists():
            raise ArglinkError(f"{path}: no such file or folder.")
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if not file.is_dir() and not any(p.startswith(".") for p in file.relative_to(path).parts)
    ]
    texts = [file for file in files if file.suffix.lower() == ".txt"]
    if not texts:
        raise ArglinkError(f"{path}: this folder has no .txt files. Name other files one by one.")
    if left := len(files) - len(texts):
        typer.echo(f"note: {path}: passed over {left} file(s) not ending in .txt.", err=True)
    return texts


def _check_output(output: Path | None, sources: list[Path]) -> None:
    if output is None:
        return
    if output.suffix.lower() in _OTHER_OUTPUTS:
        raise ArglinkError(f"{output}: only JSON Lines can be written. End the name in .jsonl.")
    if output.resolve() in {source.resolve() for source in sources}:
        raise ArglinkError(f"{output}: this is an input too, and would be overwritten.")


def _read(
    sources: Iterable[Path], max_length: int, skip: Callable[[ArglinkError], None]
) -> Iterator[tuple[str, str]]:
    for source in sources:
        try:
            if source.suffix.lower() in _OTHER_INPUTS:
                raise ArglinkError(f"{source}: only plain text can be read.")
            piped = str(source) == "-"
            text = decode(sys.stdin.buffer.read(), "standard input") if piped else read_text(source)
            if len(text) > max_length:
                raise ArglinkError(
                    f"{source}: {len(text):,} characters, and the limit is {max_length:,}. "
                    "Split it into several files."
                )
        except ArglinkError as error:
            skip(error)
        else:
            yield text, source.as_posix()


@contextmanager
def _open(output: Path | None) -> Iterator[BinaryIO]:
    if output is None or str(output) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with replacing(output) as scratch, scratch.open("wb") as file:
            yield file
