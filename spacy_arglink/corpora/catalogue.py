"""The formats that `arglink convert` reads. A new one is a reader and a row of `FORMATS`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import ArglinkError
from ..io.jsonl import read_jsonl
from . import detect
from .discourse.conll16 import read_conll16
from .discourse.disrpt import read_disrpt
from .discourse.gum import SPLITS, read_gum
from .discourse.pdtb2 import read_pdtb2
from .discourse.pdtb3 import read_pdtb3
from .discourse.sentence_pairs import read_pairs
from .events.oneie import read_oneie
from .events.rams import read_rams
from .events.textee import read_textee
from .events.wikievents import read_wikievents
from .notes import Notes
from .tools.arrows import Scheme, add_frames
from .tools.brat import read_brat
from .tools.doccano import read_doccano
from .tools.graph_docs import to_docs
from .tools.graphs import Graph
from .tools.label_studio import read_label_studio
from .tools.prodigy import read_prodigy


@dataclass(frozen=True)
class ReadRequest:
    path: Path
    nlp: Language
    split: str | None = None
    scheme: Scheme = Scheme()
    text_field: str | None = None
    columns: Sequence[str] = ()
    notes: Notes = field(default_factory=Notes)


@dataclass(frozen=True)
class Format:
    recognise: Callable[[detect.Sample], bool]
    read: Callable[[ReadRequest], Iterable[Doc]]
    #: The options of `arglink convert` that mean something here.
    options: Sequence[str] = ()
    #: Whether people type the labels, and so may vary their letter case.
    typed: bool = False


def _read_rams(request: ReadRequest) -> Iterator[Doc]:
    files = [request.path]
    if request.path.is_dir():
        folder = request.path / "data" if (request.path / "data").is_dir() else request.path
        files = [folder / f"{split}.jsonlines" for split in _splits(request)]
    elif request.split not in (None, request.path.stem):
        raise ArglinkError(
            f"{request.path}: a RAMS file is one split. Give its folder, or no split."
        )
    for file in files:
        yield from read_rams(file, request.nlp.vocab)


def _read_gum(request: ReadRequest) -> Iterator[Doc]:
    for split in _splits(request):
        yield from read_gum(request.path, split, request.nlp.vocab, request.notes)


def _splits(request: ReadRequest) -> Sequence[str]:
    return SPLITS if request.split is None else [request.split]


def _tool(
    recognise: Callable[[detect.Sample], bool], read: Callable[[ReadRequest], Iterable[Graph]]
) -> Format:
    def read_docs(request: ReadRequest) -> Iterator[Doc]:
        if graphs := list(read(request)):
            add_frames(graphs, request.scheme, request.notes, str(request.path))
        return to_docs(graphs, request.nlp, request.notes)

    return Format(recognise, read_docs, (*_SCHEME, "--text-field"), typed=True)


_SPLIT = ("--split",)
_SCHEME = ("--trigger-labels", "--arrows")

#: The first that recognises an input reads it.
FORMATS = {
    "rams": Format(detect.is_rams, _read_rams, _SPLIT),
    "oneie": Format(detect.is_oneie, lambda j: read_oneie(j.path, j.nlp.vocab, j.notes)),
    "textee": Format(detect.is_textee, lambda j: read_textee(j.path, j.nlp.vocab, j.notes)),
    "wikievents": Format(
        detect.is_wikievents, lambda j: read_wikievents(j.path, j.nlp.vocab, j.notes)
    ),
    "gum": Format(detect.is_gum, _read_gum, _SPLIT),
    "pdtb2": Format(detect.is_pdtb2, lambda j: read_pdtb2(j.path, j.nlp, j.notes, j.split), _SPLIT),
    "brat": Format(
        detect.is_brat,
        lambda j: to_docs(read_brat(j.path, j.scheme, j.notes), j.nlp, j.notes),
        _SCHEME,
        typed=True,
    ),
    "pdtb3": Format(detect.is_pdtb3, lambda j: read_pdtb3(j.path, j.nlp, j.notes, j.split), _SPLIT),
    "conll16": Format(detect.is_conll16, lambda j: read_conll16(j.path, j.nlp, j.notes)),
    "disrpt": Format(
        detect.is_disrpt, lambda j: read_disrpt(j.path, j.nlp.vocab, j.notes, j.split), _SPLIT
    ),
    "jsonl": Format(detect.is_jsonl, lambda j: read_jsonl(j.path, j.nlp), typed=True),
    "label-studio": _tool(
        detect.is_label_studio, lambda j: read_label_studio(j.path, j.text_field, j.notes)
    ),
    "prodigy": _tool(detect.is_prodigy, lambda j: read_prodigy(j.path, j.text_field, j.notes)),
    "doccano": _tool(detect.is_doccano, lambda j: read_doccano(j.path, j.text_field)),
    "pairs": Format(
        detect.is_pairs,
        lambda j: read_pairs(j.path, j.columns, j.nlp, j.notes),
        ("--columns",),
        typed=True,
    ),
}


def detect_format(path: Path) -> str:
    sample = detect.Sample(path)
    for name, candidate in FORMATS.items():
        if candidate.recognise(sample):
            return name
    if sample.json_error:
        raise sample.json_error
    if not path.is_dir() and not sample.line:
        raise ArglinkError(f"{path}: there are no records in this file.")
    raise ArglinkError(
        f"{path}: its {'layout' if path.is_dir() else 'first line'} is that of no known format. "
        f"Name one with --format to learn what is wrong: {', '.join(FORMATS)}."
    )
