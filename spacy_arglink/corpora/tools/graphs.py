"""What annotation tools share: spans of a text by character offsets, and links between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...annotations import STATUSES
from ...errors import ArglinkError
from ..characters import CharRange
from ..notes import Notes
from ..spelling import label_key

# The labels that pre-annotations add to a pipeline's own.
ARGUMENT = "_argument"  # any span that is no trigger
STATUS = "_status"  # an attribute
TIME = "_time"  # an arrow from an event to its time
REFERENT = "_referent"  # an arrow from an argument to the span that names it
PART = "_part"  # an arrow to a further piece of a discontinuous span

#: The value of an attribute that is either set or not.
TRUE = "true"
#: Joins the values of an attribute that has several at once.
AND = "+"


@dataclass(frozen=True)
class Mention:
    place: str
    labels: Sequence[str]
    parts: Sequence[CharRange]
    quote: str | None = None

    @property
    def keys(self) -> list[str]:
        """The labels as they are compared, each once."""
        return list(dict.fromkeys(label_key(label) for label in self.labels))


@dataclass(frozen=True)
class Arrow:
    """A relation between two mentions, of which either may turn out to be the trigger."""

    place: str
    label: str | None
    source: str
    target: str
    directed: bool = True


@dataclass(frozen=True)
class Frame:
    """An event. Each argument is a role and the id of a mention or of another frame."""

    place: str
    type: str
    trigger: str
    arguments: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Graph:
    place: str
    id: Any
    text: str
    meta: dict[str, Any] = field(default_factory=dict)
    #: Whether the export says that somebody finished it, so that no spans means no events.
    submitted: bool = False
    mentions: dict[str, Mention] = field(default_factory=dict)
    arrows: list[Arrow] = field(default_factory=list)
    frames: dict[str, Frame] = field(default_factory=dict)
    #: By the id of a frame, or of a trigger for all its frames.
    attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    #: From the id of a mention to that of the mention that names it.
    referents: dict[str, str] = field(default_factory=dict)
    #: Whether `arglink extract` wrote it, so that every label but `ARGUMENT` is an event type.
    preannotated: bool = False
    reference_date: str | None = None
    #: The document's text, where the tool was given stand-ins for some of its characters.
    original: str | None = None

    def add(self, name: str, item: Mention | Frame) -> None:
        known = self.mentions.get(name) or self.frames.get(name)
        if known is not None:
            raise ArglinkError(f"{item.place}: the id {name!r} is taken, by {known.place}.")
        if isinstance(item, Mention):
            self.mentions[name] = item
        else:
            self.frames[name] = item

    def set_attribute(self, target: str, name: str, value: str, place: str, notes: Notes) -> None:
        if name == STATUS and value not in STATUSES:
            raise ArglinkError(f"{place}: a status is one of {', '.join(STATUSES)}, not {value!r}.")
        attributes = self.attributes.setdefault(target, {})
        if attributes.get(name, value) != value:
            notes.add("attributes with two values: the last is read", place)
        attributes[name] = value

    def contains(self, outer: str, inner: str) -> bool:
        """Whether the frame `inner` is `outer` or, at any depth, one of its arguments."""
        seen: set[str] = set()
        level = {outer}
        while level := level - seen:
            seen |= level
            frames = (self.frames[name] for name in level if name in self.frames)
            level = {target for frame in frames for _, target in frame.arguments}
        return inner in seen
