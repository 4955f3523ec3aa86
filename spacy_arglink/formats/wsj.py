"""The Wall Street Journal: its encoding, and the split by Ji and Eisenstein (2015)."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

from ..errors import ArglinkError
from ..files import read_text

SECTIONS = {"train": range(2, 21), "dev": range(2), "test": range(21, 23)}


def read_wsj_text(path: Path, notes: Counter[str]) -> str:
    """As `read_text`, but the Journal's articles, and the files that quote them, may be Latin-1."""
    try:
        return read_text(path)
    except ArglinkError:
        journal = path.name.startswith("wsj_") or path.suffix == ".pipe"
        if not (journal and path.is_file()) or "\0" in (
            text := path.read_bytes().decode("latin-1")
        ):
            raise
        notes["Wall Street Journal files read as Latin-1"] += 1
        return text


def in_split(name: str, split: str | None, place: str) -> bool:
    if split is None:
        return True
    if not (match := re.fullmatch(r"wsj_(\d\d)\d\d", name)):
        raise ArglinkError(
            f"{place}: the split goes by Wall Street Journal section, and {name!r} is not a name "
            "such as wsj_2100. Leave out the split."
        )
    return int(match[1]) in SECTIONS[split]
