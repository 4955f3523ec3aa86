"""What annotation tools share: spans of a text by character offsets, and links between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...errors import ArglinkError
from ..characters import CharRange
from ..spelling import label_key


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

    def add(self, name: str, item: Mention | Frame) -> None:
        known = self.mentions.get(name) or self.frames.get(name)
        if known is not None:
            raise ArglinkError(f"{item.place}: the id {name!r} is taken, by {known.place}.")
        if isinstance(item, Mention):
            self.mentions[name] = item
        else:
            self.frames[name] = item

    def contains(self, outer: str, inner: str) -> bool:
        """Whether the frame `inner` is `outer` or, at any depth, one of its arguments."""
        seen: set[str] = set()
        level = {outer}
        while level := level - seen:
            seen |= level
            frames = (self.frames[name] for name in level if name in self.frames)
            level = {target for frame in frames for _, target in frame.arguments}
        return inner in seen
