"""A Doc's relations, as the parser learns them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from spacy.tokens import Doc, Span

from ...annotations import DiscourseRelation
from ...annotations.groups import MARKED_CONNECTIVES, read_group
from ...annotations.layers import CLAUSE_RELATIONS, RELATIONS
from ...annotations.results import read_layer
from ...annotations.senses import pair_of
from ...annotations.storage import offsets
from ...text.words import Extent, Words
from .items import SIGNALLED, Anchor, Arc, Attachment, Gold

#: The span group in which gold may mark all its discourse segments.
SEGMENTS = "discourse_segments"
#: The span group of a discourse tree's branches: each is a span `Arg1` and then a span `Arg2`.
BRANCHES = "discourse_branches"

Placement = tuple[Extent, Extent, tuple[Extent, ...]]  # Arg1, Arg2 and the connective's parts


def all_relations(doc: Doc) -> list[DiscourseRelation]:
    """Those of both layers."""
    layers = (read_layer(layer, doc) or () for layer in (CLAUSE_RELATIONS, RELATIONS))
    return distinct(relation for relations in layers for relation in relations)


def distinct(relations: Iterable[DiscourseRelation]) -> list[DiscourseRelation]:
    """Relations that differ only in sense are one, which has all their senses."""
    found: dict[Any, DiscourseRelation] = {}
    for relation in relations:
        key = relation.kind, pair_of(relation), *map(offsets, relation.connective_parts or ())
        if (known := found.setdefault(key, relation)).accepted_senses != relation.accepted_senses:
            senses = dict.fromkeys([*known.accepted_senses, *relation.accepted_senses])
            found[key] = replace(known, gold_senses=list(senses))
    return list(found.values())


def has_given_pairs(doc: Doc) -> bool:
    return "discourse_arg1" in doc.spans


def unplaced_words(doc: Doc, relations: Iterable[DiscourseRelation]) -> list[Span]:
    """The tokens that may be a connective though no relation's `connective_parts` has them."""
    tokens = [token for span in read_group(doc, MARKED_CONNECTIVES) for token in span]
    for relation in relations:
        if relation.kind in SIGNALLED and not relation.connective_parts:
            names, arg2 = (relation.connective or "").lower().split(), relation.arg2
            # It may stand just outside Arg2, with a comma.
            around = doc[max(arg2.start - max(len(names), 1) - 1, 0) : arg2.end]
            tokens += [t for t in around if t.lower_ in names] if names else around[:3]
    return [doc[token.i : token.i + 1] for token in tokens]


def read_gold(words: Words, reference: Doc, relations: Sequence[DiscourseRelation]) -> Gold:
    attachments: dict[Anchor, Attachment] = {}
    edges = {start for start, _ in _extents(words, read_group(reference, SEGMENTS))}
    for relation in relations:
        arg1, arg2, parts = _extents_of(words, relation)
        edges.update(arg1, arg2)
        if relation.kind == "Implicit" and is_in_one_sentence(words, arg1, arg2):
            parts = ((arg2[0], arg2[0] + 1),)
        elif not parts:
            continue
        anchor = Anchor(relation.kind, parts)
        attachments.setdefault(anchor, Attachment(anchor, arg1, arg2))
    masked = [start for start, _ in _extents(words, unplaced_words(reference, relations))]
    taken = {anchor.parts[0][0] for anchor in attachments}
    branches = [branch for branch in _branches(words, reference) if branch.arg2[0] not in taken]
    edges.update(edge for branch in branches for edge in (*branch.arg1, *branch.arg2))
    arcs = list(_arcs(words, reference))
    return Gold(list(attachments.values()), sorted(edges - {len(words)}), masked, arcs, branches)


def _branches(words: Words, reference: Doc) -> Iterator[Attachment]:
    for first, second in pairwise(read_group(reference, BRANCHES)):
        if (first.label_, second.label_) == ("Arg1", "Arg2"):
            for arg1, arg2 in zip(
                _extents(words, [first]), _extents(words, [second]), strict=False
            ):
                if is_in_one_sentence(words, arg1, arg2):
                    yield Attachment(Anchor("Implicit", ((arg2[0], arg2[0] + 1),)), arg1, arg2)


def _arcs(words: Words, reference: Doc) -> Iterator[Arc]:
    """Between the gold's tokens that start a word."""
    if reference.has_annotation("DEP"):
        starts = {words.doc[i].idx: word for word, i in enumerate(words.tokens.tolist())}
        for token in reference:
            if token.dep and token.idx in starts and token.head.idx in starts:
                yield Arc(starts[token.idx], starts[token.head.idx], token.dep_)


def sense_pairs(
    words: Words, relations: Iterable[DiscourseRelation]
) -> dict[Placement, list[DiscourseRelation]]:
    groups: dict[Placement, list[DiscourseRelation]] = {}
    for relation in relations:
        groups.setdefault(_extents_of(words, relation), []).append(relation)
    return groups


def is_in_one_sentence(words: Words, *extents: Extent) -> bool:
    return len({words.sentence[i] for start, end in extents for i in (start, end - 1)}) == 1


def without(extent: Extent, parts: Sequence[Extent]) -> Extent:
    """Less the parts at its ends, unless they are all of it."""
    left = pieces(extent, parts)
    return (left[0][0], left[-1][1]) if left else extent


def pieces(extent: Extent, gaps: Iterable[Extent]) -> list[Extent]:
    """What the gaps leave of an extent."""
    (start, end), left = extent, []
    for low, high in (*sorted(gaps), (end, end)):
        if start < min(low, end):
            left.append((start, min(low, end)))
        start = max(start, high)
    return left


def _extents_of(words: Words, relation: DiscourseRelation) -> Placement:
    parts = _extents(words, relation.connective_parts or ()) if relation.kind in SIGNALLED else []
    arg1, arg2 = (without(words.extent(span), parts) for span in (relation.arg1, relation.arg2))
    return arg1, arg2, tuple(parts)


def _extents(words: Words, spans: Iterable[Span]) -> list[Extent]:
    return sorted(words.extents(span for span in spans if span.text.strip()))
