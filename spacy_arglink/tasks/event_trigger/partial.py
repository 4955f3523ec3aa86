"""Learning triggers from documents that mark only some of them.

An unmarked span is weak evidence against being a trigger, and how weak depends on its words:
RAMS marks half of the uses of "embargo" and one in thirty of "attacked". So the unmarked uses
of a word are weighted to count, all together, for less than its marked ones. What is left to
tell them apart is their context. These weights shape the loss only; prediction never sees them.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc

from ...text.words import Words

#: What a word's unmarked uses weigh together, against its marked ones.
BALANCE = 0.3
#: The weight of a span that is never marked, and the least weight of one that sometimes is.
NEVER_MARKED, LEAST = 0.3, 0.005

_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")


def _phrases(texts: Sequence[str], max_width: int) -> list[list[str]]:
    """For each word, the keys of the spans that start there. Inflections share a key."""
    stems = [_ENDING.sub("", text.lower()) for text in texts]
    return [
        [" ".join(stems[i : i + n]) for n in range(1, min(max_width, len(stems) - i) + 1)]
        for i in range(len(stems))
    ]


class UnmarkedWeights:
    """Counts how often each phrase is used and marked.

    A head that was loaded and not initialized has no corpus to count, so it counts as it trains.
    """

    def __init__(self) -> None:
        self.marked: Counter[str] = Counter()
        self.uses: Counter[str] = Counter()
        self.complete = False

    @classmethod
    def of_corpus(cls, docs: Iterable[Doc], max_width: int) -> UnmarkedWeights:
        weights = cls()
        for doc in docs:
            if doc._.triggers_partial:
                weights._count(Words(doc), doc, max_width)
        weights.complete = True
        return weights

    def weigh(self, words: Words, gold: Doc, max_width: int) -> list[list[float]]:
        """(words, max_width): each span's weight as a negative."""
        if not self.complete:
            self._count(words, gold, max_width)
        keys = _phrases(words.texts, max_width)
        return [[*map(self._weight, row), *[0.0] * (max_width - len(row))] for row in keys]

    def _count(self, words: Words, gold: Doc, max_width: int) -> None:
        keys = _phrases(words.texts, max_width)
        self.uses.update(key for row in keys for key in row)
        for start, end in {words.extent(event.trigger) for event in gold._.events or ()}:
            if end - start <= max_width:
                self.marked[keys[start][end - start - 1]] += 1

    def _weight(self, key: str) -> float:
        if not (marked := self.marked[key]):
            return NEVER_MARKED
        return min(max(BALANCE * marked / max(self.uses[key] - marked, 1), LEAST), NEVER_MARKED)
