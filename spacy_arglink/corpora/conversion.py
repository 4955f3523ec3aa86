"""Annotated data in any known format to a DocBin."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.coverage import mark_partial
from ..annotations.results import annotated_layers
from ..errors import ArglinkError
from ..io.docbin import docs_to_bytes
from ..io.files import replacing
from ..text.tokenizer import tokenizer_config
from .attributes import complete_attributes, map_statuses
from .catalogue import FORMATS, detect_format
from .holdout import hold_out
from .notes import Notes
from .reading import SPLITS, ReadRequest
from .report import data_report
from .spelling import note_lookalikes, unify_labels
from .summary import Summary, count_contents


class Corpus(NamedTuple):
    docs: list[Doc]
    format: str
    notes: Notes


def read_corpus(
    source: Path,
    nlp: Language,
    *,
    format: str | None = None,
    partial: bool = False,
    status: Sequence[str] = (),
    **options: Any,
) -> Corpus:
    """`status` holds rules such as "Negation=negated". `options` are fields of `ReadRequest`."""
    if not source.exists():
        raise ArglinkError(f"{source}: No such file or directory.")
    name = format or ("pairs" if options.get("columns") else detect_format(source))
    if name not in FORMATS:
        raise ArglinkError(f"Unknown format {name!r}: expected one of {', '.join(FORMATS)}.")
    if (split := options.get("split")) not in (None, *SPLITS):
        raise ArglinkError(f"Unknown split {split!r}: expected one of {', '.join(SPLITS)}.")
    for option, value in options.items():
        if value and option not in FORMATS[name].options:
            flag = "--" + option.replace("_", "-")
            raise ArglinkError(f"{source}: the format {name} has no use for it: leave out {flag}.")
    request = ReadRequest(source, nlp, **options)
    docs = list(FORMATS[name].read(request))
    if FORMATS[name].typed:
        unify_labels(docs, request.notes)
        note_lookalikes(docs, request.notes)
    if partial:
        mark_partial(docs)
    is_empty = not any(results for doc in docs for results in annotated_layers(doc).values())
    if not docs or (request.notes.dropped and is_empty):
        where = "" if split is None else f" in the split {split}"
        causes = "".join(f"\n{line}" for line in request.notes.lines())
        raise ArglinkError(f"{source}: found nothing to convert{where}, as {name}.{causes}")
    complete_attributes(docs)
    if status:
        map_statuses(docs, status, request.notes)
    return Corpus(docs, name, request.notes)


def convert_file(
    source: Path,
    target: Path,
    *,
    lang: str = "en",
    dev: Path | None = None,
    dev_share: float = 0.2,
    seed: int = 0,
    **options: Any,
) -> Summary:
    """Write `source` to the DocBins `target` and `dev`, which stay as they were if it fails.

    `options` are those of `read_corpus`.
    """
    _check_paths(source, [target, dev] if dev else [target])
    docs, name, notes = read_corpus(source, blank(lang), **options)
    train, held_out = hold_out(docs, dev_share, seed) if dev else (docs, [])
    with ExitStack() as stack:
        for path, part in ((target, train), (dev, held_out)):
            if path:
                stack.enter_context(replacing(path)).write_bytes(docs_to_bytes(part))
    set_aside = (dev, count_contents(held_out)) if dev else None
    report = data_report(train, held_out)
    return Summary(target, name, count_contents(train), notes, set_aside, report)


def blank(lang: str) -> Language:
    try:
        return spacy.blank(lang, config={"nlp": tokenizer_config(lang)})
    except ImportError as error:
        raise ArglinkError(
            f"spaCy has no tokenizer for the language {lang!r} here; 'xx' serves any. {error}"
        ) from None


def _check_paths(source: Path, targets: list[Path]) -> None:
    for target in targets:
        if target.suffix != ".spacy":
            raise ArglinkError(f"{target}: the output is a DocBin, so its name must end in .spacy.")
    if len({path.resolve() for path in (source, *targets)}) <= len(targets):
        raise ArglinkError(f"{targets[-1]}: this file is named twice, and would be overwritten.")
