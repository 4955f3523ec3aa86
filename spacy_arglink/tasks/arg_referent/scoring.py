"""Scores for referents. An argument's span counts once, however many events share it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from spacy.tokens import Doc, Span
from spacy.training import Example

from ...annotations.coverage import annotates
from ...annotations.layers import EVENTS
from ...annotations.results import read_layer
from ...annotations.storage import Offsets, offsets
from ...pipe.metrics import Counts, precision_recall_f
from .mentions import Form, Mention, read_mentions

REFERENTS = "events.arguments.referent"


def referents_of(doc: Doc) -> dict[Offsets, tuple[Span, Span | None]]:
    """Each distinct argument span, with the referent that any of its events gives it."""
    found: dict[Offsets, tuple[Span, Span | None]] = {}
    for event in read_layer(EVENTS, doc) or ():
        for argument in event.arguments:
            if argument.referent or offsets(argument.span) not in found:
                found[offsets(argument.span)] = argument.span, argument.referent
    return found


def score_referents(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Over the gold's arguments. The referent of one that was not found is a miss."""
    counts = sum(map(_count, examples), Counter())
    if not counts:
        return {}
    p, r, f = precision_recall_f(counts["right"], counts["predicted"], counts["gold"])
    return {"referent_p": p, "referent_r": r, "referent_f": f}


def count_referents(example: Example) -> Counts:
    """Counts whose share of True is `referent_f`."""
    counts = _count(example)
    right = 2 * counts["right"]
    return +Counter({True: right, False: counts["predicted"] + counts["gold"] - right})


def create_referent_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.referent_scorer.v1`."""
    return score_referents


def _count(example: Example) -> Counts:
    counts: Counts = Counter()
    if not annotates(example.reference, REFERENTS):
        return counts
    by_end: dict[int, list[Mention]] = {}
    for mention in read_mentions(example.reference):
        by_end.setdefault(mention.span.end_char, []).append(mention)
    predicted = referents_of(example.predicted)
    for place, (_, gold) in referents_of(example.reference).items():
        _, guess = predicted.get(place, (None, None))
        counts.update(gold=int(gold is not None), predicted=int(guess is not None))
        if gold is None or guess is None:
            continue
        if wanted := _mention_at(gold, by_end):
            found = _mention_at(guess, by_end)
            right = found and found.entity == wanted.entity and found.form is not Form.PRONOUN
        else:
            right = _spells_out(guess, gold)
        counts["right"] += bool(right)
    return counts


def _mention_at(span: Span, by_end: dict[int, list[Mention]]) -> Mention | None:
    """Of the mentions that end where the span does, the one that starts nearest to it."""
    mentions = by_end.get(span.end_char, ())
    return min(mentions, key=lambda m: abs(m.span.start_char - span.start_char), default=None)


def _spells_out(guess: Span, gold: Span) -> bool:
    """Whether it has the gold's words, alone or with more on one side: a name in full."""
    full, short = (" ".join(span.text.casefold().split()) for span in (guess, gold))
    return f"{full} ".startswith(f"{short} ") or f" {full}".endswith(f" {short}")
