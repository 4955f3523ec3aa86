"""What the network is asked: triggers, with the sentences around them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy

from ...annotations import Event
from ...text.words import Indices, Words

#: A time starts at most this many sentences, and this many words, from its trigger.
CONTEXT_SENTENCES, CONTEXT_WORDS = 2, 100
MAX_WIDTH = 40

#: PropBank's roles, which teach where phrases end and what they modify. "ARG" is any other.
ROLES = ("ARGM-TMP", "ARG0", "ARG1", "ARG2", "ARGM-LOC", "ARGM-ADV", "ARGM-MNR", "ARG")
#: The label of a gold span that is `event.time`. The others have their index in `ROLES`.
TIME = -1

_MAX_SENTENCE = 128
_MAX_TRIGGERS = 128


@dataclass(frozen=True)
class Queries:
    """Some triggers of one document. A position indexes `rows`."""

    rows: Indices  # (words,) the vectors of whole sentences
    lengths: Indices  # (sentences,)
    triggers: Indices  # (triggers,) the position of each one's first word
    windows: Indices  # (triggers, 2) the positions of the sentences around it, end exclusive
    #: For training: (spans, 4) the trigger's index, start and end counted from it, and a label.
    gold: Indices | None = None
    has_roles: bool = False


def make_queries(words: Words, offset: int, firsts: Sequence[int]) -> Iterator[Queries]:
    """`firsts` are the triggers' first words, ascending. Long sentences are read in parts."""
    starts = [i for start, end in words.sentences() for i in range(start, end, _MAX_SENTENCE)]
    bounds = numpy.array([*starts, len(words)])
    around = numpy.arange(-CONTEXT_SENTENCES, CONTEXT_SENTENCES + 1)
    for i in range(0, len(firsts), _MAX_TRIGGERS):
        triggers = numpy.array(firsts[i : i + _MAX_TRIGGERS])
        home = bounds.searchsorted(triggers, "right") - 1
        near = (home[:, None] + around).clip(0, len(starts) - 1)
        needed = numpy.unique(near)
        read = numpy.concatenate([numpy.arange(bounds[s], bounds[s + 1]) for s in needed])
        windows = read.searchsorted(bounds[near[:, [0, -1]] + [0, 1]])
        lengths = bounds[needed + 1] - bounds[needed]
        yield Queries(read + offset, lengths, read.searchsorted(triggers), windows)


def make_gold_queries(words: Words, offset: int, events: Iterable[Event]) -> Iterator[Queries]:
    """Where several events share a trigger, the time of any of them is right."""
    marked: dict[int, set[tuple[int, int, int]]] = {}
    for event in events:
        first = words.extent(event.trigger)[0]
        labelled = [(event.time, TIME)] if event.time else []
        for argument in event.arguments:
            if argument.role.startswith(ROLES[-1]):
                role = argument.role if argument.role in ROLES else ROLES[-1]
                labelled.append((argument.span, ROLES.index(role)))
        spans = marked.setdefault(first, set())
        for span, label in labelled:
            start, end = words.extent(span)
            spans.add((start - first, end - first, label))
    has_roles = any(label != TIME for spans in marked.values() for *_, label in spans)
    for queries in make_queries(words, offset, sorted(marked)):
        firsts = (queries.rows[queries.triggers] - offset).tolist()
        gold = [(i, *span) for i, first in enumerate(firsts) for span in sorted(marked[first])]
        yield replace(queries, gold=numpy.array(gold, "int64").reshape(-1, 4), has_roles=has_roles)
