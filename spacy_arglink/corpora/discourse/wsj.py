"""The Wall Street Journal: the split by Ji and Eisenstein (2015)."""

from __future__ import annotations

import re

from ...errors import ArglinkError

SECTIONS = {"train": range(2, 21), "dev": range(2), "test": range(21, 23)}


def in_split(name: str, split: str | None, place: str) -> bool:
    if split is None:
        return True
    if not (match := re.fullmatch(r"wsj_(\d\d)\d\d", name)):
        raise ArglinkError(
            f"{place}: the split goes by Wall Street Journal section, and {name!r} is not a name "
            "such as wsj_2100. Leave out the split."
        )
    return int(match[1]) in SECTIONS[split]
