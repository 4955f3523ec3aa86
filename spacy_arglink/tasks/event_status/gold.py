"""What a Doc's gold says of each event's status."""

from __future__ import annotations

from spacy.tokens import Doc, Span

from ...annotations.groups import read_group
from ...annotations.storage import offsets

#: The span group of triggers whose events did not happen, where the gold does not say whether
#: they are negated or possible.
NOT_ACTUAL = "not_actual"


def accepted_statuses(gold: Doc) -> list[tuple[Span, tuple[str, ...]]]:
    """Each labelled event's trigger, and the statuses that it may have."""
    not_actual = set(map(offsets, read_group(gold, NOT_ACTUAL)))
    return [
        (event.trigger, (event.status,) if event.status else ("negated", "possible"))
        for event in gold._.events or ()
        if event.status or offsets(event.trigger) in not_actual
    ]
