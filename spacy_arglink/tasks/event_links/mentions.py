"""Events as `event_links` compares them: which pairs, and what it knows of each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import starmap
from math import inf, log1p

import numpy
from numpy.typing import NDArray

from ...annotations import Event, sense_at
from ...annotations.participants import PRONOUNS
from ...annotations.storage import Offsets, offsets
from ...pipe.fact_head import UNTYPED
from ...text.words import Extent, Words
from .places import Place, place_of

Pair = tuple[int, int]  # of mentions, the earlier first
Features = NDArray[numpy.float32]  # (pairs, features)

#: A mention is compared with this many of its kind: the document's first, which report its main
#: events, the latest, and the latest with a like trigger.
FIRST, LATEST, ALIKE = 6, 20, 6
#: The words on each side of a trigger that the network reads, within its sentence.
CONTEXT_WORDS = 16
N_FEATURES = 23
N_LINK_FEATURES = N_FEATURES + 35

_PLACE = "place"
#: A place with a lower score is likelier wrong than right, and must not split an incident.
_SURE = 0.5
_STEM_LETTERS = 4
_NEAR_WORDS = 4


@dataclass(frozen=True)
class Details:
    """What other heads have found. It is empty where they did not run."""

    date: str | None = None
    places: frozenset[Place] = frozenset()
    participants: dict[str, set[str]] = field(default_factory=dict)  # content words, by role
    quantities: frozenset[float] = frozenset()
    arguments: frozenset[Extent] = frozenset()
    time: Offsets | None = None


@dataclass(frozen=True)
class Mention:
    trigger: Extent
    context: Extent
    sentence: int
    kind: str  # the first two levels of the type
    status: str | None
    text: str
    around: frozenset[str]  # the content words of the context
    near: frozenset[str]  # those close to the trigger
    numbers: frozenset[str]
    details: Details

    @property
    def stem(self) -> str:
        return self.text[:_STEM_LETTERS]


def mention_of(event: Event, words: Words) -> Mention:
    start, end = words.extent(event.trigger)
    sentence = int(words.sentence[start])
    low = max(start - CONTEXT_WORDS, int(words.bounds[sentence]))
    high = max(end, min(end + CONTEXT_WORDS, int(words.bounds[sentence + 1])))
    before, after = words.texts[low:start], words.texts[end:high]
    around = _content([*before, *after])
    return Mention(
        trigger=(start, end),
        context=(low, high),
        sentence=sentence,
        kind=sense_at(event.type, 2),
        status=event.status,
        text=" ".join(words.texts[start:end]).lower(),
        around=around,
        near=_content([*before[-_NEAR_WORDS:], *after[:_NEAR_WORDS]]),
        numbers=frozenset(word for word in around if word[0].isdigit()),
        details=_details(event, words),
    )


def _details(event: Event, words: Words) -> Details:
    participants: dict[str, set[str]] = {}
    places = []
    for argument in event.arguments:
        role = argument.role.lower()
        texts = words.texts[slice(*words.extent(argument.referent or argument.span))]
        if content := _content(texts) - PRONOUNS:
            participants.setdefault(role, set()).update(content)
        sure = argument.score is None or argument.score >= _SURE
        if role == _PLACE and sure and (place := place_of(texts)):
            places.append(place)
    quantities = frozenset(a.quantity for a in event.arguments if a.quantity is not None)
    arguments = frozenset(words.extent(argument.span) for argument in event.arguments)
    time = None if event.time is None else offsets(event.time)
    return Details(event.date, frozenset(places), participants, quantities, arguments, time)


def _content(texts: Sequence[str]) -> frozenset[str]:
    """Long words, names and numbers, which needs no list of a language's function words."""
    return frozenset(
        word.lower() for word in texts if len(word) > 3 or word.isupper() or word.isdigit()
    )


def candidate_pairs(mentions: Sequence[Mention], kinds: Sequence[Hashable]) -> list[Pair]:
    """Each mention with a bounded number of earlier ones that have its entry in `kinds`."""
    by_kind: defaultdict[Hashable, list[int]] = defaultdict(list)
    by_stem: defaultdict[Hashable, list[int]] = defaultdict(list)
    pairs = []
    for later, (mention, kind) in enumerate(zip(mentions, kinds, strict=True)):
        peers, alike = by_kind[kind], by_stem[kind, mention.stem]
        chosen = {*peers[:FIRST], *peers[-LATEST:], *alike[-ALIKE:]}
        pairs += [(i, later) for i in sorted(chosen) if mentions[i].trigger != mention.trigger]
        peers.append(later)
        alike.append(later)
    return pairs


def incident_features(mentions: Sequence[Mention], pairs: Sequence[Pair]) -> Features:
    rows = (_pair_features(mentions[i], mentions[j]) for i, j in pairs)
    return numpy.fromiter(rows, ("float32", N_FEATURES), len(pairs))


def _pair_features(first: Mention, second: Mention) -> list[float]:
    """What the vectors show poorly: exact repeats, distance, and other heads' results."""
    sentences = second.sentence - first.sentence
    shared = len(first.around & second.around)
    a, b = first.details, second.details
    agreed = {
        role: not words.isdisjoint(b.participants[role])
        for role, words in a.participants.items()
        if role in b.participants
    }
    place = agreed.pop(_PLACE, None)
    return [
        first.text == second.text,
        first.stem == second.stem,
        log1p(shared) / 2,
        shared / max(min(len(first.around), len(second.around)), 1),
        log1p(len(first.near & second.around)),
        log1p(len(second.near & first.around)),
        *_agreement(first.numbers, second.numbers),
        sentences == 0,
        sentences == 1,
        log1p(min(sentences, 20)) / 2,
        log1p(min(second.trigger[0] - first.trigger[0], 40)) / 2,
        first.sentence == 0,
        first.sentence <= 2,
        second.sentence <= 2,
        True in agreed.values(),
        False in agreed.values(),
        place is True,
        place is False,
        *_agreement(a.quantities, b.quantities),
        a.date is not None and a.date == b.date,
        (a.date is None) != (b.date is None),
    ]


def link_features(mentions: Sequence[Mention], pairs: Sequence[Pair]) -> Features:
    """`incident_features`, with what bears on cause and order."""
    crowds = Counter(mention.sentence for mention in mentions)
    repeats = Counter(mention.stem for mention in mentions)
    opening = {mention.stem for mention in mentions if mention.sentence == 0}
    sentences = [None, *(mention.sentence for mention in mentions), None]
    people = [set().union(*mention.details.participants.values()) for mention in mentions]
    alone = [
        (
            1 / crowds[mention.sentence],
            sentences[i] != mention.sentence,
            sentences[i + 2] != mention.sentence,
            mention.status == "possible",
            mention.status == "negated",
            mention.details.time is not None,
            log1p(min(repeats[mention.stem], 20) - 1),
            mention.sentence > 0 and mention.stem in opening,
            log1p(mention.trigger[1] - mention.trigger[0] - 1),
        )
        for i, mention in enumerate(mentions)
    ]

    def compare(i: int, j: int) -> tuple[bool, ...]:
        first, second = mentions[i], mentions[j]
        a, b = first.details, second.details
        return (
            first.kind == second.kind != UNTYPED,
            not people[i].isdisjoint(people[j]),
            not a.arguments.isdisjoint(b.arguments),
            _covers(a.arguments, second.trigger[0]),
            _covers(b.arguments, first.trigger[0]),
            a.time is not None and a.time == b.time,
            _is_earlier(a.date, b.date),
            _is_earlier(b.date, a.date),
        )

    i, j = numpy.array(pairs).T
    places = [
        (*mention.trigger, mention.sentence, crowds[mention.sentence]) for mention in mentions
    ]
    start, end, sentence, crowd = numpy.array(places).T
    together = sentence[i] == sentence[j]
    gap = numpy.where(together, start[j] - end[i], inf)
    own = numpy.array(alone, dtype="float32")
    columns = [
        incident_features(mentions, pairs),
        *(own[i], own[j]),
        *(gap <= 0, gap <= 2, gap <= 5, gap <= 10),
        *(j - i == 1, j - i == 2, numpy.log1p(numpy.minimum(j - i, 30)) / 2),
        *(together * 2 / crowd[i], together * numpy.log1p(numpy.minimum(crowd[i], 12)) / 2),
        numpy.fromiter(starmap(compare, pairs), (bool, 8), len(pairs)),
    ]
    return numpy.hstack([column.reshape(len(pairs), -1) for column in columns], dtype="float32")


def _covers(extents: frozenset[Extent], word: int) -> bool:
    return any(start <= word < end for start, end in extents)


def _is_earlier(first: str | None, second: str | None) -> bool:
    return bool(first and second and first < second and not second.startswith(first))


def _agreement(first: frozenset[Hashable], second: frozenset[Hashable]) -> tuple[bool, bool]:
    """Whether they share a value, and whether both have values and share none."""
    shared = not first.isdisjoint(second)
    return shared, bool(first and second) and not shared
