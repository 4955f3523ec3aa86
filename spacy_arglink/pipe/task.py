"""The description of a task, which the commands loop over. It needs no torch.

A task is registered under the entry points `spacy_arglink_tasks`; see docs/architecture.md.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from typing import Any

import catalogue
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.coverage import annotates
from ..text.sentences import sentence_starts
from .metrics import Measure
from .tables import Scores

TASKS = catalogue.create("spacy_arglink", "tasks")

Section = dict[str, Any]  # of a config


@dataclass(frozen=True)
class InitRequest:
    """What `arglink init` knows when it asks a task for its part of the config."""

    docs: Sequence[Doc]
    from_shipped: bool = False
    partial: bool = False  # whether the gold marks only some of its triggers


@dataclass(frozen=True)
class Setup:
    """A head's part of a new config."""

    #: The scores that choose the best step and the thresholds. None hides one of the factory's.
    score_weights: Mapping[str, float | None]
    #: Changes to the component's settings and to those of its model.
    settings: Section = field(default_factory=dict)
    model: Section = field(default_factory=dict)
    initialize: Section = field(default_factory=dict)
    #: The settings of `given` under which training scores it on dev.
    dev_given: Sequence[str] = ("triggers",)
    #: Whether the encoder should put a mask token between sentences.
    sentence_masks: bool = False
    #: What to tell the user, given the component's finished section.
    warnings: Callable[[Section], Sequence[str]] = lambda section: ()


@dataclass(frozen=True, kw_only=True)
class Task:
    #: The name of its component's factory.
    name: str
    #: Heads run in the order of these numbers.
    position: int
    #: The layer or field that it learns and writes, as a path of `annotations.coverage`.
    gold: str
    #: More such paths. Gold that annotates any one of them trains and scores it.
    other_gold: Sequence[str] = ()
    #: The flag of `arglink extract` that leaves it out, and the option that sets its `threshold`.
    off_flag: str = "--no-events"
    threshold_option: str | None = None
    #: Whether it is shipped disabled. `arglink evaluate` enables it for gold that annotates it.
    optional: bool = False

    #: `arglink init`: None if the documents have nothing for it to learn.
    setup: Callable[[InitRequest], Setup | None]
    #: `arglink labels`: from the component's `learnt`, lines by heading.
    labels: Callable[[Mapping[str, Any]], Mapping[str, Sequence[str]]] = lambda learnt: {}
    #: `arglink evaluate`: puts on a bare Doc what it gets of the gold under a setting of `given`.
    give: Callable[[Doc, Doc, str], None] = lambda doc, gold, given: None
    #: `arglink score`, which has no component to ask. It counts what it leaves out in the notes.
    score: Callable[[list[Example], Counter[str]], dict[str, Any]]

    #: The titles of its scores: the stems of `_p`, `_r` and `_f` keys, and calibration errors.
    totals: Mapping[str, str] = field(default_factory=dict)
    calibration_errors: Mapping[str, str] = field(default_factory=dict)
    #: More tables: under the totals, and at the end for a `--level`.
    overview: Callable[[Scores], str] = lambda scores: ""
    details: Callable[[Scores, int], str] = lambda scores, level: ""
    #: The scores that `--intervals` covers.
    measures: Mapping[str, Measure] = field(default_factory=dict)

    @property
    def layer(self) -> str:
        return self.gold.partition(".")[0]

    def is_annotated(self, doc: Doc) -> bool:
        return any(annotates(doc, path) for path in (self.gold, *self.other_gold))


def all_tasks() -> list[Task]:
    """In the order of a pipeline."""
    return sorted((_installed() | TASKS.get_all()).values(), key=lambda task: task.position)


@cache  # every example asks for the tasks, and a search of the entry points takes a millisecond
def _installed() -> dict[str, Task]:
    return {entry.name: entry.load() for entry in entry_points(group="spacy_arglink_tasks")}


def covering(values: Sequence[int], least: int, most: int) -> int:
    """The smallest limit in this range that 98% of the values keep to."""
    return min(max(sorted(values)[len(values) * 98 // 100], least), most)


def are_single_sentences(docs: Sequence[Doc]) -> bool:
    """Whether most of them are."""
    return 2 * sum(len(sentence_starts(doc)) == 1 for doc in docs) > len(docs)


def too_wide(widths: Sequence[int], what: str, section: Section) -> list[str]:
    """A warning about the gold spans that a component cannot predict."""
    count = sum(width > section["model"]["max_width"] for width in widths)
    limit = f"{section['factory']}'s max_width"
    return [f"{count:,} of {len(widths):,} {what} are wider than {limit}."] if count else []
