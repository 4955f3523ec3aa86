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

from ..words import Words

#: What a word's unmarked uses weigh together, against its marked ones.
BALANCE = 0.3
#: The weight of a span that is never marked, and the least weight of one that sometimes is.
NEVER_MARKED, LEAST = 0.3, 0.005

_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")


def phrases(texts: Sequence[str], max_width: int) -> list[list[str]]:
    """For each word, the keys of the spans that start there. Inflections share a key."""
    stems = [_ENDING.sub("", text.lower()) for text in texts]
    return [
        [" ".join(stems[i : i + n]) for n in range(1, min(max_width, len(stems) - i) + 1)]
        for i in range(len(stems))
    ]


def unmarked_weights(docs: Iterable[Doc], max_width: int) -> dict[str, float]:
    """The weight of an unmarked use of each phrase that is marked somewhere."""
    marked: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    for doc in docs:
        if doc._.triggers_partial:
            words = Words(doc)
            keys = phrases(words.texts, max_width)
            uses.update(key for row in keys for key in row)
            for start, end in {words.extent(event.trigger) for event in doc._.events or ()}:
                if end - start <= max_width:
                    marked[keys[start][end - start - 1]] += 1
    return {
        key: min(max(BALANCE * count / max(uses[key] - count, 1), LEAST), NEVER_MARKED)
        for key, count in marked.items()
    }
