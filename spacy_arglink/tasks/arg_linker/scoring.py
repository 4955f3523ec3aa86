"""Scores for links. Spans match by their exact character offsets."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any

from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ...annotations import Argument, Event
from ...annotations.coverage import annotates
from ...annotations.provenance import predicted_scores
from ...annotations.storage import offsets
from ...pipe.calibration_error import calibration_error
from ...pipe.metrics import Counts
from ...text.sentences import sentence_starts

ARGUMENTS = "events.arguments"

_LINK_KEYS: dict[str, Callable[[Event, Argument], Hashable]] = {
    "link_id": lambda event, arg: (offsets(event.trigger), offsets(arg.span)),
    "link": lambda event, arg: (offsets(event.trigger), offsets(arg.span), arg.role),
    "typed_link": lambda e, arg: (offsets(e.trigger), offsets(arg.span), arg.role, e.type),
}


def score_links(
    examples: Iterable[Example], *, triggers_key: str = "triggers", **_: Any
) -> dict[str, Any]:
    """`link` counts multisets, as the RAMS scorer does. Every gold link not found is a miss.

    Keys start with `e2e_` for documents whose triggers were predicted. Under partial gold,
    only the predictions at marked triggers count. `link_per_distance` goes by the gold's
    sentences, from the trigger's to that of the argument's first token. A discontinuous argument
    is matched by the span that covers its pieces; `link_discontinuous` counts the gold's.
    """
    totals: defaultdict[str, PRFScore] = defaultdict(PRFScore)
    tables: dict[str, defaultdict[Any, PRFScore]] = defaultdict(lambda: defaultdict(PRFScore))
    judged: defaultdict[str, list[tuple[float | None, bool]]] = defaultdict(list)
    discontinuous = 0
    for example in examples:
        if not annotates(example.reference, ARGUMENTS):
            continue
        gold = example.reference._.events
        discontinuous += sum(bool(a.parts) for event in gold for a in event.arguments)
        prefix = "" if predicted_scores(example.predicted, triggers_key) is None else "e2e_"
        predicted = _judgeable(example)
        judged[f"{prefix}link_ece"] += _judge(predicted, gold)
        for name in _LINK_KEYS:
            found, wanted = _count(predicted, name), _count(gold, name)
            if name != "link":  # events that share a trigger repeat each other's links
                found, wanted = Counter(set(found)), Counter(set(wanted))
            totals[prefix + name] += PRFScore(
                tp=(found & wanted).total(),
                fp=(found - wanted).total(),
                fn=(wanted - found).total(),
            )
            if name == "link":
                per_role = tables[f"{prefix}link_per_role"]
                per_distance = tables[f"{prefix}link_per_distance"]
                for role, distance, score in _each_link(found, wanted, example.reference):
                    per_role[role] += score
                    per_distance[distance] += score
    return {
        **{k: v for name, total in totals.items() for k, v in _figures(name, total).items()},
        **{name: calibration_error(links) for name, links in judged.items()},
        **{name: _rows(table) for name, table in tables.items()},
        **({"link_discontinuous": discontinuous} if discontinuous else {}),
    }


def score_link_file(examples: list[Example], notes: Counter[str]) -> dict[str, Any]:
    for example in examples:
        predicted = example.predicted._.events or ()
        unjudged = _count(predicted, "link").total() - _count(_judgeable(example), "link").total()
        notes["links not scored, as the partial gold does not mark their trigger"] += unjudged
    return score_links(examples)


def count_links(example: Example) -> Counts:
    """Counts whose share of True is the F1 of `link`."""
    if not annotates(example.reference, ARGUMENTS):
        return Counter()
    predicted, gold = (
        _count(_judgeable(example), "link"),
        _count(example.reference._.events, "link"),
    )
    right, both = (predicted & gold).total(), predicted.total() + gold.total()
    return Counter({True: 2 * right, False: both - 2 * right})


def judge_links(example: Example) -> list[tuple[float | None, bool]]:
    """Each predicted link's score, and whether it is right."""
    return _judge(_judgeable(example), example.reference._.events or ())


def create_link_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.link_scorer.v1`."""
    return score_links


def _count(events: Iterable[Event], name: str) -> Counter[Any]:
    return Counter(_LINK_KEYS[name](event, a) for event in events for a in event.arguments)


def _judge(predicted: Iterable[Event], gold: Iterable[Event]) -> list[tuple[float | None, bool]]:
    right, key = _count(gold, "link"), _LINK_KEYS["link"]
    return [(a.score, key(event, a) in right) for event in predicted for a in event.arguments]


def _judgeable(example: Example) -> list[Event]:
    predicted = example.predicted._.events or []
    if not example.reference._.triggers_partial:
        return predicted
    marked = {offsets(event.trigger) for event in example.reference._.events or ()}
    return [event for event in predicted if offsets(event.trigger) in marked]


def _each_link(
    found: Counter[Any], wanted: Counter[Any], gold: Doc
) -> Iterator[tuple[str, int, PRFScore]]:
    """Each distinct link's role, its distance in sentences, and its counts."""
    starts = [gold[i].idx for i in sentence_starts(gold)]
    for link in found | wanted:
        (trigger, _), (argument, _), role = link
        distance = bisect_right(starts, argument) - bisect_right(starts, trigger)
        right = min(found[link], wanted[link])
        yield role, distance, PRFScore(tp=right, fp=found[link] - right, fn=wanted[link] - right)


def _rows(table: Mapping[Any, PRFScore]) -> dict[str, dict[str, float]]:
    return {
        str(name): {"p": s.precision, "r": s.recall, "f": s.fscore, "count": s.tp + s.fn}
        for name, s in sorted(table.items())
    }


def _figures(name: str, score: PRFScore) -> dict[str, float | None]:
    return {f"{name}_p": score.precision, f"{name}_r": score.recall, f"{name}_f": score.fscore}
