"""Scores for predicates and their roles, by exact characters.

Each labelled span counts alone, so C-ARG1 and R-ARG1 are roles like any other.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ...annotations import Event
from ...annotations.groups import read_group
from ...annotations.storage import Offsets, offsets
from ...pipe.calibration_error import calibration_error
from ...pipe.metrics import Counts, precision_recall_f
from .gold import UNMARKED, marks_roles
from .types import PREDICATES_KEY

Scored = dict[Any, float | None]  # the score of each predicate or link


def score_predicates(
    examples: Iterable[Example], *, predicates_key: str = PREDICATES_KEY, **_: Any
) -> dict[str, Any]:
    """The roles of a missed predicate are misses, and those of a spurious one are spurious."""
    predicates, links = [], []
    for example in examples:
        predicted, gold = _sides(example)
        if predicates_key not in example.predicted.spans:
            predicates.append((_triggers(predicted), _triggers(gold)))
        if marks_roles(example.reference):
            links.append((_links(predicted), _links(gold)))
    scores = _figures("predicate", predicates) | _figures("predicate_role", links)
    if "predicate_role_f" in scores:
        scores["predicate_per_role"] = _per_role(links)
    return scores


def create_predicate_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.predicate_scorer.v1`."""
    return score_predicates


def count_predicates(example: Example) -> Counts:
    return _count(*map(_triggers, _sides(example)))


def count_roles(example: Example) -> Counts:
    return _count(*map(_links, _sides(example))) if marks_roles(example.reference) else Counter()


def f_score(counts: Mapping[Any, float]) -> float:
    return 2 * counts["right"] / (counts["predicted"] + counts["gold"])


def _sides(example: Example) -> tuple[list[Event], list[Event]]:
    """The predictions that the gold can judge, and the gold."""
    gold = example.reference._.predicates or []
    unmarked = _unmarked(example.reference) - {p.trigger.start_char for p in gold}
    predicted = example.predicted._.predicates or []
    return [p for p in predicted if p.trigger.start_char not in unmarked], gold


def _unmarked(gold: Doc) -> set[int]:
    return {char for span in read_group(gold, UNMARKED) for char in range(*offsets(span))}


def _triggers(predicates: list[Event]) -> dict[Offsets, float | None]:
    return {offsets(p.trigger): p.score for p in predicates}


def _links(predicates: list[Event]) -> dict[tuple[str, Offsets, Offsets], float | None]:
    return {
        (arg.role, offsets(p.trigger), offsets(arg.span)): arg.score
        for p in predicates
        for arg in p.arguments
    }


def _count(predicted: Scored, gold: Scored) -> Counts:
    return Counter(right=len(predicted.keys() & gold), predicted=len(predicted), gold=len(gold))


def _figures(name: str, pairs: list[tuple[Scored, Scored]]) -> dict[str, Any]:
    counts = sum((_count(*pair) for pair in pairs), Counter())
    if not counts:
        return {}
    p, r, f = precision_recall_f(counts["right"], counts["predicted"], counts["gold"])
    error = calibration_error(
        (score, key in gold) for predicted, gold in pairs for key, score in predicted.items()
    )
    return {f"{name}_p": p, f"{name}_r": r, f"{name}_f": f, f"{name}_ece": error}


def _per_role(pairs: list[tuple[Scored, Scored]]) -> dict[str, dict[str, float]]:
    right = Counter(key[0] for predicted, gold in pairs for key in predicted if key in gold)
    found, wanted = (Counter(key[0] for pair in pairs for key in pair[side]) for side in (0, 1))
    table = {}
    for role in sorted(found | wanted):
        p, r, f = precision_recall_f(right[role], found[role], wanted[role])
        table[role] = {"p": p, "r": r, "f": f, "count": wanted[role]}
    return table
