"""What `predicate_roles` learns from: PropBank's annotation of the English Web Treebank."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...annotations import Argument, Event
from ...tasks.predicate_roles.gold import UNMARKED
from ...tasks.predicate_roles.types import PREDICATE_TYPE
from . import Dataset
from .propbank import Passage, read_passages

_AUXILIARIES = frozenset({"be.03", "do.01", "get.03", "have.01"})
_REST_OF_PREDICATE = "C-V"  # such as the "up" of "pick it up", which is no argument


def datasets(assets: Path, corpus: Path, nlp: Language) -> Iterator[Dataset]:
    held_out = set[str]()
    for split in ("test", "dev", "train"):
        notes = Counter[str]()
        passages = list(read_passages(assets, split, nlp.vocab, notes))
        unmarked = held_out if split == "train" else ()
        docs = [_labelled(p, unmarked, notes) for p in passages if p.predicates is not None]
        yield f"propbank-{split}", docs, notes
        held_out.update(sentence.text for passage in passages for sentence in passage.doc.sents)


def _labelled(passage: Passage, held_out: Collection[str], notes: Counter[str]) -> Doc:
    """Sentences whose text is in `held_out` stay as context, without labels."""
    doc, events = passage.doc, []
    if repeated := [sentence for sentence in doc.sents if sentence.text in held_out]:
        doc.spans[UNMARKED] = repeated
    for predicate in passage.predicates or ():
        if predicate.roleset in _AUXILIARIES:
            notes["auxiliaries left out"] += 1
        elif any(s.start <= predicate.word.start < s.end for s in repeated):
            notes["predicates left out, in a sentence of dev or test"] += 1
        else:
            arguments = [
                Argument(role=span.label_, span=span)
                for span in predicate.roles
                if span.label_ != _REST_OF_PREDICATE
            ]
            events.append(Event(trigger=predicate.word, type=PREDICATE_TYPE, arguments=arguments))
    doc._.predicates = events
    return doc
