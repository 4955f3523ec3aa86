"""Setting some documents aside for development."""

from __future__ import annotations

import random
from collections.abc import Sequence

from spacy.tokens import Doc

from ..errors import ArglinkError
from ..io.jsonl import source_of


def hold_out(docs: Sequence[Doc], share: float, seed: int) -> tuple[list[Doc], list[Doc]]:
    """Train and dev. Records with the same text, id or `doc_id` stay on one side."""
    if not 0 < share < 1:
        raise ArglinkError(f"--dev-share must lie between 0 and 1, not {share}.")
    leaders = list(range(len(docs)))

    def leader(i: int) -> int:
        while leaders[i] != i:
            leaders[i] = leaders[leaders[i]]
            i = leaders[i]
        return i

    first: dict[tuple[str, str], int] = {}
    for i, doc in enumerate(docs):
        source = source_of(doc)
        keys = {
            "text": " ".join(doc.text.split()),
            "id": source.get("id"),
            "doc_id": source.get("meta", {}).get("doc_id"),
        }
        for name, value in keys.items():
            if value is not None:
                leaders[leader(i)] = leader(first.setdefault((name, str(value)), i))
    groups = sorted(set(map(leader, range(len(docs)))))
    if len(groups) < 2:
        raise ArglinkError("There is only one document, so none can be set aside for --dev.")
    size = min(max(round(share * len(groups)), 1), len(groups) - 1)
    chosen = set(random.Random(seed).sample(groups, size))
    train = [doc for i, doc in enumerate(docs) if leader(i) not in chosen]
    return train, [doc for i, doc in enumerate(docs) if leader(i) in chosen]
