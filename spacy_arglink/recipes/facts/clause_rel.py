"""What `clause_rel` learns from: GDTB's relations, with GUM's syntax and discourse trees."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from pathlib import Path
from typing import Any, NamedTuple, cast

import conllu
from spacy.language import Language
from spacy.tokens import Doc, Span

from ...corpora.discourse.gum import read_gum
from ...corpora.discourse.treebank import read_sentences
from ...io.jsonl import source_of
from ...tasks.clause_rel.gold import BRANCHES, SEGMENTS
from . import Dataset

# As in "causal-result:9->8:0": segment 9 hangs on segment 8, and is the first to attach.
_LINK = re.compile(r"(?P<label>[^:]+):\d+->(?P<head>\d+):(?P<order>\d+)")


class _Dependent(NamedTuple):
    order: int
    segment: int
    label: str


def datasets(assets: Path, corpus: Path, nlp: Language) -> Iterator[Dataset]:
    root = assets / "gum"
    for split in ("train", "dev"):
        notes = Counter[str]()
        docs = list(read_gum(root, split, nlp.vocab, notes))
        for doc in docs:
            add_trees(doc, read_sentences(root / "dep" / f"{source_of(doc)['id']}.conllu"))
            notes["segments"] += len(doc.spans[SEGMENTS])
            notes["branches inside a sentence"] += len(doc.spans[BRANCHES]) // 2
        yield f"gum-clauses-{split}", docs, notes


def add_trees(doc: Doc, sentences: Sequence[conllu.TokenList]) -> None:
    words = [word for each in sentences for word in each if isinstance(word["id"], int)]
    misc = (word["misc"] or {} for word in words)
    links = {i: fields["Discourse"] for i, fields in enumerate(misc) if "Discourse" in fields}
    segments = [doc[start:end] for start, end in pairwise([*links, len(doc)])]
    doc.spans[SEGMENTS] = segments
    doc.spans[BRANCHES] = list(_branches(segments, list(links.values())))
    heads = [i + (word["head"] or word["id"]) - word["id"] for i, word in enumerate(words)]
    deps = [word["deprel"] for word in words]
    parsed = Doc(doc.vocab, words=[token.text for token in doc], heads=heads, deps=deps)
    doc.from_array(["HEAD", "DEP"], cast(Any, parsed.to_array(["HEAD", "DEP"])))


def _branches(segments: Sequence[Span], links: Sequence[str]) -> Iterator[Span]:
    """The two sides of each relation inside a sentence, cut as GDTB cuts its arguments."""
    dependents: dict[int, list[_Dependent]] = defaultdict(list)
    for i, link in enumerate(map(_LINK.match, links)):
        if link and segments[head := int(link["head"]) - 1].sent.start == segments[i].sent.start:
            dependents[head].append(_Dependent(int(link["order"]), i, link["label"]))

    def subtree(head: int, before: float = inf) -> list[int]:
        below = (d.segment for d in dependents.get(head, ()) if d.order < before)
        return [head, *(member for segment in below for member in subtree(segment))]

    for head, own in dependents.items():
        for order, segment, label in own:
            if label.startswith("same-unit"):
                continue
            # A member of a list goes with the one before it.
            earlier = [
                d.segment
                for d in own
                if (d.order, d.label) == (order, label) and d.segment < segment
            ]
            first = (
                subtree(earlier[-1]) if earlier and label.endswith("_m") else subtree(head, order)
            )
            for name, members in (("Arg1", first), ("Arg2", subtree(segment))):
                start, end = segments[min(members)].start, segments[max(members)].end
                yield Span(segments[0].doc, start, end, label=name)
