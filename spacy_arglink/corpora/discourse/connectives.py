"""Connectives that a corpus marks on its tokens, apart from its relations, as DISRPT does."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

import conllu
from spacy.tokens import Span

from ...annotations import DiscourseRelation
from ...annotations.senses import pair_of
from ...annotations.storage import Offsets

#: A comma or a quotation mark may stand between a connective and its argument.
_SLACK = 1


def marked_ranges(sentences: Iterable[conllu.TokenList]) -> list[tuple[int, int]]:
    """In tokens. The tags are `Conn=B-conn` and `Conn=I-conn`, or until 2023 `Seg=B-Conn`."""
    ranges: list[tuple[int, int]] = []
    words = (word for sentence in sentences for word in sentence if isinstance(word["id"], int))
    for i, word in enumerate(words):
        misc = word.get("misc") or {}
        tag = (misc.get("Conn") or misc.get("Seg") or "").lower()
        if tag == "i-conn" and ranges and ranges[-1][1] == i:
            ranges[-1] = ranges[-1][0], i + 1
        elif tag in ("b-conn", "i-conn"):
            ranges.append((i, i + 1))
    return ranges


def link_connectives(
    relations: Sequence[DiscourseRelation], connectives: Sequence[Span]
) -> list[DiscourseRelation]:
    """Each Explicit pair takes the free connective nearest to the start of Arg2, else of Arg1."""
    ending = {span.end: span for span in connectives}
    offers = [
        ((side, abs(span.start - argument.start), span.start, len(argument)), pair_of(r), span)
        for r in relations
        if r.kind == "Explicit"
        for side, argument in enumerate((r.arg2, r.arg1))
        for end in range(argument.start - _SLACK, argument.end + 1)
        if (span := ending.get(end))
    ]
    linked: dict[tuple[Offsets, Offsets], Span] = {}
    for _, pair, span in sorted(offers, key=lambda offer: offer[0]):
        if pair not in linked and span.end in ending:
            linked[pair] = ending.pop(span.end)
    return [
        replace(r, connective=span.text.lower(), connective_parts=[span])
        if r.kind == "Explicit" and (span := linked.get(pair_of(r)))
        else r
        for r in relations
    ]
