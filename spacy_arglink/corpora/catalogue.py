"""The formats that `arglink convert` reads. A new one is a module and a row of `FORMATS`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from ..errors import ArglinkError
from . import own_json
from .discourse import conll16, disrpt, gum, pdtb2, pdtb3, sentence_pairs
from .events import dygie, oneie, rams, textee, wikievents
from .reading import ReadRequest, Sample
from .tools import brat, doccano, inline, label_studio, prodigy
from .tools.arrows import add_frames
from .tools.exports import export_files, read_export
from .tools.graph_docs import to_docs
from .tools.graphs import Graph


class Format(NamedTuple):
    recognise: Callable[[Sample], bool]
    read: Callable[[ReadRequest], Iterable[Doc]]
    #: The fields of `ReadRequest` that mean something here.
    options: Sequence[str] = ()
    #: Whether people type the labels, and so may vary their letter case.
    typed: bool = False


def _tool(
    recognise: Callable[[Sample], bool], read: Callable[[ReadRequest], Iterable[Graph]]
) -> Format:
    """An annotation tool's export is a file, or a folder with a file for each annotator."""

    def recognise_export(sample: Sample) -> bool:
        if sample.path.is_dir():
            return any(recognise(Sample(file)) for file in export_files(sample.path)[:1])
        return recognise(sample)

    def read_docs(request: ReadRequest) -> Iterable[Doc]:
        if graphs := read_export(request, read):
            add_frames(graphs, request)
        return to_docs(graphs, request.nlp, request.notes, request.roles_from_labels)

    options = ["trigger_labels", "arrows", "text_field", "roles_from_labels"]
    return Format(recognise_export, read_docs, options, typed=True)


#: The first that recognises an input reads it.
FORMATS = {
    "rams": Format(rams.recognise, rams.read, ["split"]),
    "oneie": Format(oneie.recognise, oneie.read),
    "textee": Format(textee.recognise, textee.read),
    "wikievents": Format(wikievents.recognise, wikievents.read),
    "dygie": Format(dygie.recognise, dygie.read),
    "gum": Format(gum.recognise, gum.read, ["split"]),
    "pdtb2": Format(pdtb2.recognise, pdtb2.read, ["split"]),
    "brat": Format(
        brat.recognise,
        brat.read,
        ["trigger_labels", "arrows", "roles_from_labels", "skip_unchanged"],
        typed=True,
    ),
    "pdtb3": Format(pdtb3.recognise, pdtb3.read, ["split"]),
    "conll16": Format(conll16.recognise, conll16.read),
    "disrpt": Format(disrpt.recognise, disrpt.read, ["split"]),
    "jsonl": Format(own_json.recognise, own_json.read, typed=True),
    "label-studio": _tool(label_studio.recognise, label_studio.read),
    "prodigy": _tool(prodigy.recognise, prodigy.read),
    "doccano": _tool(doccano.recognise, doccano.read),
    "pairs": Format(sentence_pairs.recognise, sentence_pairs.read, ["columns"], typed=True),
    "inline": Format(inline.recognise, inline.read, typed=True),
}


def detect_format(path: Path) -> str:
    sample = Sample(path)
    for name, candidate in FORMATS.items():
        if candidate.recognise(sample):
            return name
    if sample.json_error:
        raise sample.json_error
    if not path.is_dir() and not sample.line:
        raise ArglinkError(f"{path}: there are no records in this file.")
    hint = f" {inline.HINT}" if path.suffix.lower() == ".txt" else ""
    raise ArglinkError(
        f"{path}: its {'layout' if path.is_dir() else 'first line'} is that of no known format. "
        f"Name one with --format to learn what is wrong: {', '.join(FORMATS)}.{hint}"
    )
