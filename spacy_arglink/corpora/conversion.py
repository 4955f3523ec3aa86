"""Annotated data in any known format to a DocBin."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..annotations.coverage import mark_partial
from ..errors import ArglinkError
from ..io.docbin import docs_to_bytes
from ..io.files import replacing
from ..text.tokenizer import tokenizer_config
from .catalogue import FORMATS, detect_format
from .holdout import hold_out
from .reading import SPLITS, ReadRequest
from .spelling import unify_labels
from .summary import Summary, count_contents


def convert_file(
    source: Path,
    target: Path,
    *,
    format: str | None = None,
    lang: str = "en",
    partial: bool = False,
    dev: Path | None = None,
    dev_share: float = 0.2,
    seed: int = 0,
    **options: Any,
) -> Summary:
    """Write `source` to the DocBins `target` and `dev`, which stay as they were if it fails.

    `options` are the fields of `ReadRequest`.
    """
    _check_paths(source, [target, dev] if dev else [target])
    name = format or ("pairs" if options.get("columns") else detect_format(source))
    if name not in FORMATS:
        raise ArglinkError(f"Unknown format {name!r}: expected one of {', '.join(FORMATS)}.")
    if (split := options.get("split")) not in (None, *SPLITS):
        raise ArglinkError(f"Unknown split {split!r}: expected one of {', '.join(SPLITS)}.")
    for option, value in options.items():
        if value and option not in FORMATS[name].options:
            flag = "--" + option.replace("_", "-")
            raise ArglinkError(f"{source}: the format {name} has no use for it: leave out {flag}.")
    request = ReadRequest(source, blank(lang), **options)
    docs = list(FORMATS[name].read(request))
    if FORMATS[name].typed:
        unify_labels(docs, request.notes)
    if partial:
        mark_partial(docs)
    kept = count_contents(docs)
    if not docs or (request.notes.dropped and not kept["events"] and not kept["relations"]):
        where = "" if split is None else f" in the split {split}"
        causes = "".join(f"\n{line}" for line in request.notes.lines())
        raise ArglinkError(f"{source}: found nothing to convert{where}, as {name}.{causes}")
    parts = {target: docs}
    if dev:
        parts[target], parts[dev] = hold_out(docs, dev_share, seed)
        kept = count_contents(parts[target])
    with ExitStack() as stack:
        for path, part in parts.items():
            stack.enter_context(replacing(path)).write_bytes(docs_to_bytes(part))
    return Summary(
        target, name, kept, request.notes, (dev, count_contents(parts[dev])) if dev else None
    )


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
    if not source.exists():
        raise ArglinkError(f"{source}: No such file or directory.")
    if len({path.resolve() for path in (source, *targets)}) <= len(targets):
        raise ArglinkError(f"{targets[-1]}: this file is named twice, and would be overwritten.")
