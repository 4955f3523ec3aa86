"""Scores for incidents. Mentions match by the exact characters of their triggers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import comb
from typing import Any

from spacy.training import Example

from ...annotations import Incident, sense_at
from ...annotations.coverage import annotates
from ...annotations.storage import Offsets, offsets
from ...pipe.metrics import Counts, precision_recall_f
from .link_scoring import score_links


def count_pairs(example: Example) -> Counts:
    """The pairs of mentions that share an incident: predicted, gold, and both.

    Partial gold says nothing of a trigger that it does not mark.
    """
    if (sides := _incidents(example)) is None:
        return Counter()
    predicted, gold = map(_numbers, sides)
    if example.reference._.triggers_partial:
        predicted = {mention: n for mention, n in predicted.items() if mention in gold}
    both = [(n, gold[mention]) for mention, n in predicted.items() if mention in gold]
    return Counter(
        right=_pairs(both), predicted=_pairs(predicted.values()), gold=_pairs(gold.values())
    )


def count_incidents(example: Example) -> Counts:
    """Actual incidents: predicted, gold, and matched one to one by level-2 type and a mention."""
    # Slow to import, and every command loads the tasks.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    if (
        (sides := _incidents(example)) is None
        or example.reference._.triggers_partial
        or any(incident.status is None for side in sides for incident in side)
    ):
        return Counter()
    predicted, gold = ([i for i in side if i.status == "actual"] for side in sides)
    owners: dict[tuple[str, Offsets], list[int]] = {}
    for n, incident in enumerate(gold):
        for key in _typed_mentions(incident):
            owners.setdefault(key, []).append(n)
    edges = [
        (row, column)
        for row, incident in enumerate(predicted)
        for key in _typed_mentions(incident)
        for column in owners.get(key, ())
    ]
    right = 0
    if edges:
        graph = csr_array(([1] * len(edges), tuple(zip(*edges, strict=True))))
        graph.indices, graph.indptr = graph.indices.astype("int32"), graph.indptr.astype("int32")
        right = int((maximum_bipartite_matching(graph) >= 0).sum())
    return Counter(right=right, predicted=len(predicted), gold=len(gold))


def f_score(counts: Mapping[Any, float]) -> float:
    return 2 * counts["right"] / max(counts["predicted"] + counts["gold"], 1)


def score_incidents(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """With those of the links. A figure is left out if neither side has anything to count."""
    examples = list(examples)
    scores: dict[str, Any] = {}
    for name, count in (("incident", count_incidents), ("incident_pair", count_pairs)):
        n = sum(map(count, examples), Counter())
        if n:
            figures = precision_recall_f(n["right"], n["predicted"], n["gold"])
            scores |= {f"{name}_{key}": value for key, value in zip("prf", figures, strict=True)}
    return scores | score_links(examples)


def create_incident_scorer() -> Callable[..., dict[str, Any]]:
    """`spacy_arglink.incident_scorer.v1`."""
    return score_incidents


def _incidents(example: Example) -> tuple[Sequence[Incident], Sequence[Incident]] | None:
    """The predicted and the gold, if both Docs have the layer."""
    if annotates(example.reference, "incidents") and annotates(example.predicted, "incidents"):
        return example.predicted._.incidents, example.reference._.incidents
    return None


def _numbers(incidents: Sequence[Incident]) -> dict[tuple[Offsets, int], int]:
    """Each mention's incident. Events on one trigger count in the order of their types."""
    entries = sorted(
        (offsets(event.trigger), event.type, n)
        for n, incident in enumerate(incidents)
        for event in incident.events
    )
    numbers, seen = {}, Counter[Offsets]()
    for trigger, _, n in entries:
        numbers[trigger, seen[trigger]] = n
        seen[trigger] += 1
    return numbers


def _pairs(groups: Iterable[Any]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())


def _typed_mentions(incident: Incident) -> list[tuple[str, Offsets]]:
    kind = sense_at(incident.type, 2)
    return [(kind, offsets(event.trigger)) for event in incident.events]
