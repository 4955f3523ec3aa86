"""Telling the relations between two whole adjacent sentences from all others."""

from __future__ import annotations

from collections.abc import Sequence

from .words import Extent, Words


def joined_sentence(
    words: Words, arg1: Extent, arg2: Extent, connective: Sequence[Extent] = ()
) -> int | None:
    """The number of the sentence that Arg2 is, if Arg1 is the one before it.

    Corpora leave the connective out of an argument, and some the punctuation at its ends.
    """
    second = int(words.sentence[arg2[0]])
    if words.sentence[arg1[0]] != second - 1:
        return None
    for (start, end), sentence in ((arg1, second - 1), (arg2, second)):
        low, high = words.bounds[sentence : sentence + 2]
        rest = (*range(low, start), *range(end, high))
        others = (words.texts[i] for i in rest if not any(a <= i < b for a, b in connective))
        if end > high or any(character.isalnum() for word in others for character in word):
            return None
    return second
