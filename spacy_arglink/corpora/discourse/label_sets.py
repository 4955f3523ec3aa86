"""The flat sets of labels under which discourse relations are classified in the literature."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ...annotations import KINDS, DiscourseRelation, sense_at
from ...errors import ArglinkError


@dataclass(frozen=True)
class LabelSet:
    labels: tuple[str, ...]
    #: The kinds of relation that the task classifies.
    kinds: tuple[str, ...] = ("Implicit",)
    #: Senses that count as another label.
    merges: Mapping[str, str] = field(default_factory=dict)

    def label(self, sense: str) -> str | None:
        """The most specific label that covers a sense. Corpora differ in case, so it is ignored."""
        for level in (3, 2, 1):
            if label := self._by_sense.get(sense_at(sense, level).lower()):
                return label
        return None

    def labels_of(self, relation: DiscourseRelation) -> list[str]:
        """The labels that are right for a gold relation. A kind may be a label, as EntRel is."""
        found = map(self.label, relation.accepted_senses or [relation.kind])
        return list(dict.fromkeys(filter(None, found)))

    @cached_property
    def _by_sense(self) -> dict[str, str]:
        pairs = {**{label: label for label in self.labels}, **self.merges}
        return {sense.lower(): label for sense, label in pairs.items()}


LABEL_SETS = {
    "classes": LabelSet(("Comparison", "Contingency", "Expansion", "Temporal")),
    # PDTB 2.0's sixteen types, without the five that are almost never implicit.
    "pdtb2": LabelSet(
        (
            "Comparison.Concession",
            "Comparison.Contrast",
            "Contingency.Cause",
            "Contingency.Pragmatic cause",
            "Expansion.Alternative",
            "Expansion.Conjunction",
            "Expansion.Instantiation",
            "Expansion.List",
            "Expansion.Restatement",
            "Temporal.Asynchronous",
            "Temporal.Synchrony",
        )
    ),
    "conll16": LabelSet(
        (
            "Comparison.Concession",
            "Comparison.Contrast",
            "Contingency.Cause.Reason",
            "Contingency.Cause.Result",
            "Contingency.Condition",
            "EntRel",
            "Expansion.Alternative",
            "Expansion.Alternative.Chosen alternative",
            "Expansion.Conjunction",
            "Expansion.Exception",
            "Expansion.Instantiation",
            "Expansion.Restatement",
            "Temporal.Asynchronous.Precedence",
            "Temporal.Asynchronous.Succession",
            "Temporal.Synchrony",
        ),
        kinds=tuple(kind for kind in KINDS if kind != "Explicit"),
        merges={
            "Comparison.Pragmatic concession": "Comparison.Concession",
            "Comparison.Pragmatic contrast": "Comparison.Contrast",
            "Contingency.Pragmatic cause": "Contingency.Cause.Reason",
            "Contingency.Pragmatic condition": "Contingency.Condition",
            "Expansion.List": "Expansion.Conjunction",
        },
    ),
    "pdtb3": LabelSet(
        (
            "Comparison.Concession",
            "Comparison.Concession+SpeechAct",
            "Comparison.Contrast",
            "Comparison.Similarity",
            "Contingency.Cause",
            "Contingency.Cause+Belief",
            "Contingency.Cause+SpeechAct",
            "Contingency.Condition",
            "Contingency.Condition+SpeechAct",
            "Contingency.Negative-condition",
            "Contingency.Negative-condition+SpeechAct",
            "Contingency.Purpose",
            "Expansion.Conjunction",
            "Expansion.Disjunction",
            "Expansion.Equivalence",
            "Expansion.Exception",
            "Expansion.Instantiation",
            "Expansion.Level-of-detail",
            "Expansion.Manner",
            "Expansion.Substitution",
            "Temporal.Asynchronous",
            "Temporal.Synchronous",
        )
    ),
}


def get_label_set(name: str) -> LabelSet:
    if name not in LABEL_SETS:
        raise ArglinkError(f"Unknown label set {name!r}: expected one of {', '.join(LABEL_SETS)}.")
    return LABEL_SETS[name]
