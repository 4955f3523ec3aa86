"""A corpus as its holders have it, converted to one DocBin a split."""

from __future__ import annotations

import re
from pathlib import Path

from ...corpora.conversion import convert_file
from ...errors import ArglinkError
from .plan import CorpusLayout


def prepare(corpus: CorpusLayout, folder: Path | None, output: Path) -> dict[str, Path]:
    """Each split's DocBin, and under "ontology" the corpus's own, if it has one."""
    if folder is None or not folder.is_dir():
        cause = "is not set" if folder is None else f"{folder} does not exist"
        raise ArglinkError(
            f"This table needs the corpus {corpus.name!r}, whose folder {cause}. "
            "docs/papers.md names the variable for it."
        )
    sources = {split: _find(folder, pattern) for split, pattern in corpus.files.items()}
    paths = {split: output / f"{corpus.name}-{split}.spacy" for split in corpus.splits}
    for split, target in paths.items():
        source, part = (sources[split], None) if sources else (folder, split)
        print(convert_file(source, target, format=corpus.format, split=part))
    return paths | ({"ontology": folder / corpus.ontology} if corpus.ontology else {})


def _find(folder: Path, pattern: str) -> Path:
    entries = sorted([*folder.glob("*"), *folder.glob("*/*")])
    found = [path for path in entries if re.fullmatch(pattern, path.relative_to(folder).as_posix())]
    if len(found) != 1:
        names = ", ".join(path.name for path in found) or "none"
        raise ArglinkError(f"{folder}: expected one entry that matches {pattern}, found {names}.")
    return found[0]
