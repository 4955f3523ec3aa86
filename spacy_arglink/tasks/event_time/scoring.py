"""Scores for times and dates. An event counts only at a gold trigger's exact offsets."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ...annotations.coverage import annotates
from ...annotations.layers import EVENTS
from ...annotations.results import read_layer
from ...annotations.storage import Offsets, offsets
from ...pipe.metrics import Counts, precision_recall_f
from ...text.words import Words

TIME, DATE = "events.time", "events.date"


def score_times(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """`time` wants the exact span, and `time_overlap` a shared character.

    `time_far_r` is the exact recall of the times outside their trigger's sentence.
    """
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    far: Counts = Counter()
    for example in examples:
        if annotates(example.reference, TIME):
            found, gold = _times(example.predicted), _times(example.reference)
            overlapping = _overlapping(found, gold)
            for name, right in (("time", len(found & gold)), ("time_overlap", overlapping)):
                totals[name].update(right=right, found=len(found), gold=len(gold))
            far.update(time in found for time in _far_times(example.reference))
        if annotates(example.reference, DATE):
            found_dates, gold_dates = _dates(example.predicted), _dates(example.reference)
            right = len(found_dates & gold_dates)
            totals["date"].update(right=right, found=len(found_dates), gold=len(gold_dates))
    scores = {"time_far_r": far[True] / far.total()} if far else {}
    for name, counts in totals.items():
        if counts["found"] or counts["gold"]:
            figures = precision_recall_f(counts["right"], counts["found"], counts["gold"])
            scores |= {f"{name}_{key}": value for key, value in zip("prf", figures, strict=True)}
    return scores


def create_time_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.time_scorer.v1`."""
    return score_times


def count_times(example: Example) -> Counts:
    return _agreement(example, TIME, _times)


def count_dates(example: Example) -> Counts:
    return _agreement(example, DATE, _dates)


def _agreement(example: Example, path: str, values: Callable[[Doc], set[Any]]) -> Counts:
    """Counts whose share of True is the F1."""
    if not annotates(example.reference, path):
        return Counter()
    found, gold = values(example.predicted), values(example.reference)
    return Counter({True: 2 * len(found & gold), False: len(found ^ gold)})


def _times(doc: Doc) -> set[tuple[Offsets, Offsets]]:
    return {(offsets(e.trigger), offsets(e.time)) for e in read_layer(EVENTS, doc) or () if e.time}


def _dates(doc: Doc) -> set[Hashable]:
    return {(offsets(e.trigger), e.date) for e in read_layer(EVENTS, doc) or () if e.date}


def _far_times(doc: Doc) -> set[tuple[Offsets, Offsets]]:
    words = Words(doc)
    return {
        (offsets(e.trigger), offsets(e.time))
        for e in read_layer(EVENTS, doc) or ()
        if e.time and len({words.sentence[words.extent(s)[0]] for s in (e.trigger, e.time)}) > 1
    }


def _overlapping(found: set[tuple[Offsets, Offsets]], gold: set[tuple[Offsets, Offsets]]) -> int:
    """Each gold time is matched at most once."""
    waiting: defaultdict[Offsets, list[Offsets]] = defaultdict(list)
    for trigger, time in sorted(gold):
        waiting[trigger].append(time)
    for trigger, (start, end) in sorted(found):
        if match := next((t for t in waiting[trigger] if t[0] < end and start < t[1]), None):
            waiting[trigger].remove(match)
    return len(gold) - sum(map(len, waiting.values()))
