"""Events, arguments, incidents, links and discourse relations, as users see them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeVar

from spacy.tokens import Span
from spacy.util import SimpleFrozenDict, SimpleFrozenList

from .dates import event_date
from .participants import distinct_participants

T = TypeVar("T")

KINDS_WITH_SENSE = ("Explicit", "Implicit", "AltLex")
KINDS = (*KINDS_WITH_SENSE, "Hypophora", "EntRel", "NoRel")
STATUSES = ("actual", "negated", "possible")
LINK_KINDS = ("cause", "before")
MAX_EVENT_NESTING = 16


def read_only(items: Iterable[T]) -> list[T]:
    """A list that refuses changes, since they would never reach the Doc."""
    return SimpleFrozenList(
        items,
        error="This list is a read-only view. Assign a new list to the Doc's extension, such as "
        "doc._.events, to change what the Doc holds.",
    )


@lru_cache(maxsize=4096)
def sense_at(sense: str, level: int) -> str:
    """Cut a dotted label to a level. One with fewer levels stays as it is."""
    return ".".join(sense.split(".")[:level])


@dataclass(frozen=True, kw_only=True)
class Argument:
    """A span in a role. `parts` holds the pieces of a discontinuous span."""

    role: str
    span: Span
    score: float | None = None
    event: Event | None = None
    parts: Sequence[Span] | None = None
    quantity: float | None = None
    referent: Span | None = None

    def __post_init__(self) -> None:
        _check_label(self.role, "An argument's role")
        _freeze(self, "parts")


@dataclass(frozen=True, kw_only=True)
class Event:
    """A typed trigger with its arguments. `score` is None for a given trigger."""

    trigger: Span
    type: str
    score: float | None = None
    arguments: Sequence[Argument] = ()
    status: str | None = None
    status_score: float | None = None
    time: Span | None = None
    date: str | None = None
    attributes: Mapping[str, str] | None = None

    def __post_init__(self) -> None:
        _check_label(self.type, "An event's type")
        _freeze(self, "arguments")
        if self.status is not None and self.status not in STATUSES:
            raise ValueError(
                f"Unknown status {self.status!r}: expected one of {', '.join(STATUSES)}."
            )
        if self.date is not None:
            object.__setattr__(self, "date", event_date(self.date))
        if self.attributes is not None:
            object.__setattr__(self, "attributes", _checked_attributes(self.attributes))


@dataclass(frozen=True, kw_only=True)
class Incident:
    """The mentions of one occurrence, in text order. All else but `score` follows from them."""

    events: Sequence[Event]
    score: float | None = None

    def __post_init__(self) -> None:
        events = list(self.events)
        if not events or not all(isinstance(event, Event) for event in events):
            raise ValueError("An incident needs a list of one or more Event objects.")
        events.sort(key=lambda event: (event.trigger.start_char, event.trigger.end_char))
        object.__setattr__(self, "events", read_only(events))

    @property
    def type(self) -> str:
        """The commonest among the mentions, where a specific type beats one that ends in n/a."""
        types = Counter(event.type for event in self.events)
        return max(types, key=lambda name: (-name.count("n/a"), types[name]))

    @property
    def status(self) -> str | None:
        statuses = Counter(event.status for event in self.events if event.status)
        return max(statuses, key=statuses.__getitem__, default=None)

    @property
    def date(self) -> str | None:
        """The most precise date of a mention."""
        dates = Counter(event.date for event in self.events if event.date)
        return max(dates, key=lambda date: (len(date), dates[date]), default=None)

    @property
    def attributes(self) -> Mapping[str, str] | None:
        """For each name, the commonest value among the mentions that have one."""
        if all(event.attributes is None for event in self.events):
            return None
        counts = Counter(item for e in self.events for item in (e.attributes or {}).items())
        values: dict[str, str] = {}
        for (name, value), _ in counts.most_common():
            values.setdefault(name, value)
        return values

    @property
    def arguments(self) -> Sequence[Argument]:
        """Each participant once in a role, with its best name as the `span`."""
        return read_only(distinct_participants(a for e in self.events for a in e.arguments))


@dataclass(frozen=True, kw_only=True)
class EventLink:
    """Of the kind "cause" where `source` led to `target`, or "before" where it came first."""

    source: Event
    target: Event
    kind: str
    score: float | None = None

    def __post_init__(self) -> None:
        if self.kind not in LINK_KINDS:
            raise ValueError(
                f"Unknown kind {self.kind!r}: expected one of {', '.join(LINK_KINDS)}."
            )
        for end in (self.source, self.target):
            if not isinstance(end, Event):
                advice = " Give one of its `events`." if isinstance(end, Incident) else ""
                raise ValueError(f"A link joins Event objects, not {type(end).__name__}.{advice}")
        if self.source is self.target:
            raise self_link_error(self.source)


def self_link_error(event: Event) -> ValueError:
    return ValueError(f"A link cannot join the event on {event.trigger.text!r} to itself.")


@dataclass(frozen=True, kw_only=True)
class DiscourseRelation:
    """How `arg2` relates to `arg1`, in the terms of the Penn Discourse Treebank."""

    arg1: Span
    arg2: Span
    kind: str
    kind_score: float | None = None
    sense: str | None = None
    score: float | None = None
    gold_senses: Sequence[str] | None = None
    connective: str | None = None
    arg1_parts: Sequence[Span] | None = None
    arg2_parts: Sequence[Span] | None = None
    sense_distribution: Mapping[str, float] | None = field(default=None, repr=False)
    connective_parts: Sequence[Span] | None = None

    def __post_init__(self) -> None:
        if self.kind == "AltLexC":
            object.__setattr__(self, "kind", "AltLex")
        if self.kind not in KINDS:
            raise ValueError(f"Unknown kind {self.kind!r}: expected one of {', '.join(KINDS)}.")
        _freeze(self, "gold_senses", "arg1_parts", "arg2_parts", "connective_parts")
        for sense in self.accepted_senses:
            _check_label(sense, "A relation's sense")

    @property
    def accepted_senses(self) -> Sequence[str]:
        """The senses that count as right when this relation is gold."""
        return self.gold_senses or ([] if self.sense is None else [self.sense])

    def sense_scores(self, level: int = 3) -> dict[str, float]:
        """Probabilities at level 1, 2 or 3, best first. Empty for gold, which has none."""
        if level not in (1, 2, 3):
            raise ValueError(f"The level must be 1, 2 or 3, not {level!r}.")
        totals: dict[str, float] = {}
        for sense, probability in (self.sense_distribution or {}).items():
            label = sense_at(sense, level)
            totals[label] = totals.get(label, 0.0) + probability
        return dict(sorted(totals.items(), key=lambda item: -item[1]))


def describe_relation(relation: DiscourseRelation) -> str:
    senses = " or ".join(relation.accepted_senses)
    return f"{relation.kind}: {senses}" if senses else relation.kind


def _check_label(label: object, what: str) -> None:
    if not isinstance(label, str) or not label:
        raise ValueError(f"{what} must be a non-empty string, not {label!r}.")


class _Attributes(SimpleFrozenDict):
    def __reduce__(self) -> tuple[type, tuple[dict[str, str]]]:
        """A copy or a pickle is a plain dict, since it would be filled item by item."""
        return dict, (dict(self),)


def _checked_attributes(attributes: object) -> Mapping[str, str]:
    if not isinstance(attributes, Mapping):
        raise ValueError(
            f'`attributes` must be a dict, such as {{"Severity": "high"}}, not {attributes!r}.'
        )
    for name, value in attributes.items():
        _check_label(name, "An attribute's name")
        _check_label(value, f"The value of the attribute {name!r}")
    return _Attributes(
        attributes,
        error="These attributes are a read-only view. Assign new events to doc._.events to change "
        "what the Doc holds.",
    )


def _freeze(result: object, *names: str) -> None:
    for name in names:
        value = getattr(result, name)
        if isinstance(value, (str, Span)):
            raise ValueError(f"`{name}` must be a list, not a single {type(value).__name__}.")
        if value is not None:
            object.__setattr__(result, name, read_only(value))
