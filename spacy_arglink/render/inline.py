"""Text with marked spans, which may cross."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Span

from .page import Markup, element

_TRIGGER_KINDS = ("trigger", "connective", "predicate")


class Owner(NamedTuple):
    """A trigger, by its result's key and with its kind as first class, or a role, by its number."""

    is_trigger: bool
    name: str
    classes: tuple[str, ...] = ()


class Inline:
    """The text is cut at the edges of all spans, and each piece lists its owners."""

    def __init__(self) -> None:
        self.opening: defaultdict[int, list[Owner]] = defaultdict(list)
        self.closing: defaultdict[int, list[Owner]] = defaultdict(list)
        self.after: defaultdict[int, list[Markup]] = defaultdict(list)

    def cover(self, span: Span, owner: Owner) -> None:
        if span.start_char < span.end_char:
            self.opening[span.start_char].append(owner)
            self.closing[span.end_char].append(owner)

    def sentences(self, text: str, bounds: list[int]) -> Iterator[list[str]]:
        active: list[Owner] = []
        content: list[str] = []
        ends = set(bounds)
        for start, end in pairwise(sorted({*bounds, *self.opening, *self.closing})):
            for owner in self.closing.get(start, ()):
                active.remove(owner)
            active += self.opening.get(start, ())
            content += [_piece(text[start:end], active), *self.after.get(end, ())]
            if end in ends:
                yield content
                content = []


def _piece(text: str, owners: Sequence[Owner]) -> str:
    if not owners:
        return text
    triggers = [owner for owner in owners if owner.is_trigger]
    others = [owner for owner in owners if not owner.is_trigger]
    triggers.sort(key=lambda owner: _TRIGGER_KINDS.index(owner.classes[0]))
    # A shared trigger has the look of its first kind, and is weak only if all of that kind are.
    looks = [t.classes for t in triggers if t.classes[0] == triggers[0].classes[0]]
    classes = [c for c in looks[0] if all(c in other for other in looks)] if looks else []
    if "trigger" not in classes:
        classes += [c for owner in others for c in owner.classes]
    return element(
        "span",
        text,
        class_=" ".join(dict.fromkeys(classes)) or None,
        data_trigger=" ".join(owner.name for owner in triggers) or None,
        data_in=" ".join(owner.name for owner in others) or None,
    )
