"""Text with marked spans, which may cross."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Span

from .page import Markup, element


class Owner(NamedTuple):
    """A trigger, by its event's key, or any other span, by its role's number."""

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
    if triggers:  # A shared trigger looks negated or weak only if all its events are.
        classes = [c for c in triggers[0].classes if all(c in t.classes for t in triggers)]
    else:
        classes = [c for owner in others for c in owner.classes]
    return element(
        "span",
        text,
        class_=" ".join(dict.fromkeys(classes)) or None,
        data_trigger=" ".join(owner.name for owner in triggers) or None,
        data_in=" ".join(owner.name for owner in others) or None,
    )
