"""Any corpus format to a DocBin. A new format is a reader and a row of `FORMATS`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import KINDS
from ..errors import ArglinkError
from . import detect
from .conll16 import read_conll16
from .disrpt import read_disrpt
from .docbin import write_docs
from .gum import SPLITS, read_gum
from .jsonl import read_jsonl
from .oneie import read_oneie
from .pdtb2 import read_pdtb2
from .pdtb3 import read_pdtb3
from .rams import read_rams
from .relations import DROPPED
from .textee import read_textee
from .wikievents import read_wikievents


@dataclass(frozen=True)
class Job:
    path: Path
    nlp: Language
    split: str | None
    notes: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Format:
    recognise: Callable[[detect.Sample], bool]
    read: Callable[[Job], Iterable[Doc]]
    has_splits: bool = False


@dataclass(frozen=True)
class Summary:
    target: Path
    format: str
    kept: Counter[str]
    notes: Counter[str]

    def __str__(self) -> str:
        lines = [f"Wrote {self.target} from {self.format}.", "Kept:", *_rows(self.kept.items())]
        if self.notes:
            lines += ["Adjusted or dropped:", *_rows(self.notes.most_common())]
        else:
            lines.append("Nothing was adjusted or dropped.")
        return "\n".join(lines)


def _read_rams(job: Job) -> Iterator[Doc]:
    files = [job.path]
    if job.path.is_dir():
        folder = job.path / "data" if (job.path / "data").is_dir() else job.path
        files = [folder / f"{split}.jsonlines" for split in _splits(job)]
    elif job.split not in (None, job.path.stem):
        raise ArglinkError(f"{job.path}: a RAMS file is one split. Give its folder, or no split.")
    for file in files:
        yield from read_rams(file, job.nlp.vocab)


def _read_gum(job: Job) -> Iterator[Doc]:
    for split in _splits(job):
        yield from read_gum(job.path, split, job.nlp.vocab, job.notes)


def _splits(job: Job) -> Sequence[str]:
    return SPLITS if job.split is None else [job.split]


#: The first that recognises an input reads it.
FORMATS = {
    "rams": Format(detect.is_rams, _read_rams, has_splits=True),
    "oneie": Format(detect.is_oneie, lambda j: read_oneie(j.path, j.nlp.vocab, j.notes)),
    "textee": Format(detect.is_textee, lambda j: read_textee(j.path, j.nlp.vocab, j.notes)),
    "wikievents": Format(
        detect.is_wikievents, lambda j: read_wikievents(j.path, j.nlp.vocab, j.notes)
    ),
    "gum": Format(detect.is_gum, _read_gum, has_splits=True),
    "pdtb2": Format(
        detect.is_pdtb2, lambda j: read_pdtb2(j.path, j.nlp, j.notes, j.split), has_splits=True
    ),
    "pdtb3": Format(
        detect.is_pdtb3, lambda j: read_pdtb3(j.path, j.nlp, j.notes, j.split), has_splits=True
    ),
    "conll16": Format(detect.is_conll16, lambda j: read_conll16(j.path, j.nlp, j.notes)),
    "disrpt": Format(
        detect.is_disrpt,
        lambda j: read_disrpt(j.path, j.nlp.vocab, j.notes, j.split),
        has_splits=True,
    ),
    "jsonl": Format(detect.is_jsonl, lambda j: read_jsonl(j.path, j.nlp)),
}


def detect_format(path: Path) -> str:
    sample = detect.Sample(path)
    for name, candidate in FORMATS.items():
        if candidate.recognise(sample):
            return name
    if not path.is_dir() and not sample.line:
        raise ArglinkError(f"{path}: there are no records in this file.")
    raise ArglinkError(
        f"{path}: its {'layout' if path.is_dir() else 'first line'} is that of no known format. "
        f"Name one with --format to learn what is wrong: {', '.join(FORMATS)}."
    )


def convert_file(
    source: Path,
    target: Path,
    *,
    format: str | None = None,
    split: str | None = None,
    lang: str = "en",
) -> Summary:
    """Write `source` to the DocBin `target`, which stays as it was if anything fails."""
    if target.suffix != ".spacy":
        raise ArglinkError(f"{target}: the output is a DocBin, so its name must end in .spacy.")
    if not source.exists():
        raise ArglinkError(f"{source}: No such file or directory.")
    name = detect_format(source) if format is None else format
    if name not in FORMATS:
        raise ArglinkError(f"Unknown format {name!r}: expected one of {', '.join(FORMATS)}.")
    if split is not None and split not in SPLITS:
        raise ArglinkError(f"Unknown split {split!r}: expected one of {', '.join(SPLITS)}.")
    if split is not None and not FORMATS[name].has_splits:
        raise ArglinkError(
            f"{source}: in the format {name}, each split is an input of its own. Give that, "
            "and leave out --split."
        )
    job = Job(source, _blank(lang), split)
    docs = list(FORMATS[name].read(job))
    kept = _count(docs)
    dropped = any(note.startswith(DROPPED) for note in job.notes)
    if not docs or (dropped and not kept["relations"]):
        where = "" if split is None else f" in the split {split}"
        causes = "".join(f"\n{row}" for row in _rows(job.notes.most_common()))
        raise ArglinkError(f"{source}: found nothing to convert{where}, as {name}.{causes}")
    write_docs(docs, target)
    return Summary(target, name, kept, job.notes)


def _blank(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise ArglinkError(
            f"spaCy has no tokenizer for the language {lang!r} here; 'xx' serves any. {error}"
        ) from None


def _count(docs: Sequence[Doc]) -> Counter[str]:
    events = [event for doc in docs for event in doc._.events or ()]
    relations = [relation for doc in docs for relation in doc._.discourse_relations or ()]
    kinds = Counter(relation.kind for relation in relations)
    return +Counter(
        {
            "documents": len(docs),
            "tokens": sum(map(len, docs)),
            "events": len(events),
            "arguments": sum(len(event.arguments) for event in events),
            "candidates": sum(len(doc.spans.get("candidates", ())) for doc in docs),
            "relations": len(relations),
            **{f"of kind {kind}": kinds[kind] for kind in KINDS},
            "with several senses": sum(len(r.accepted_senses) > 1 for r in relations),
            "with a discontinuous argument": sum(
                bool(r.arg1_parts or r.arg2_parts) for r in relations
            ),
        }
    )


def _rows(counts: Iterable[tuple[str, int]]) -> list[str]:
    return [f"{count:>11,} {what}" for what, count in counts]
