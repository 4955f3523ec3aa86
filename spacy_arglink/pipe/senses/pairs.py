"""What the network is told of two spans."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from ...text.words import Extent, Words

#: The connective is looked for among so many words before Arg2, and so many at its start.
BEFORE, INSIDE = 4, 28
SPELLINGS = 2048


class Pair(NamedTuple):
    """In rows of the vectors. `cues` are the connective's words if `marked`, else where to look."""

    arg1: Extent
    arg2: Extent
    cues: Sequence[int] = ()
    spellings: Sequence[int] = ()  # a hash of each cue
    marked: bool = False
    one_sentence: bool = False


def make_pair(
    words: Words, offset: int, arg1: Extent, arg2: Extent, connective: Sequence[Extent] = ()
) -> Pair:
    """For a Doc whose first word is row `offset`. The arguments may overlap, in any order."""
    nearby = max(arg2[0] - BEFORE, 0), min(arg2[1], arg2[0] + INSIDE)
    cues = [word for part in connective or [nearby] for word in range(*part)]
    return Pair(
        (arg1[0] + offset, arg1[1] + offset),
        (arg2[0] + offset, arg2[1] + offset),
        [word + offset for word in cues],
        [zlib.crc32(ascii(words.texts[word].lower()).encode()) % SPELLINGS for word in cues],
        marked=bool(connective),
        one_sentence=bool(words.sentence[arg1[0]] == words.sentence[arg2[0]]),
    )
