"""What the readers of discourse corpora share: a relation as a file states it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from spacy.tokens import Doc, Span

from ...annotations import KINDS, KINDS_WITH_SENSE, DiscourseRelation
from ...text.adjacency import joined_sentence
from ...text.words import Words
from ..characters import CharRange
from ..notes import Notes

CLASSES = ("Comparison", "Contingency", "Expansion", "Temporal")
#: The kinds whose connective, or other signal, stands in the text.
SIGNALLED = ("Explicit", "AltLex")
LOST_CONNECTIVE = "connectives left without a span: they are not at their offsets"
MASKED = "documents skipped (distributed without text)"

_KINDS = {kind.lower(): kind for kind in KINDS} | {"altlexc": "AltLex"}
_MISSPELT = {"cmparison.concession": "Comparison.Concession"}


class Unreadable(ValueError):
    """A well-formed record that makes no relation. Its message is a key of the notes."""


@contextmanager
def counting_unreadable(notes: Notes, place: str | None = None) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        notes.drop(f"relations dropped: {str(error).removesuffix('.')}", place)


@dataclass(frozen=True, kw_only=True)
class StatedRelation:
    kind: str
    senses: Sequence[str]
    connective: str | None = None
    #: Each argument's parts, in characters or in tokens as the format has them.
    arguments: Sequence[Sequence[CharRange]] = ()
    #: Each argument's text, where the format repeats it.
    quotes: Sequence[str] | None = None
    #: The parts of a connective that stands in the text, and their words if the format has them.
    connective_ranges: Sequence[CharRange] = ()
    connective_quote: str = ""

    def __post_init__(self) -> None:
        if not all(self.arguments):
            raise Unreadable("an argument is missing.")

    def relation(
        self, arg1: Sequence[Span], arg2: Sequence[Span], connective: Sequence[Span] = ()
    ) -> DiscourseRelation:
        return DiscourseRelation(
            arg1=cover(arg1),
            arg2=cover(arg2),
            arg1_parts=arg1 if len(arg1) > 1 else None,
            arg2_parts=arg2 if len(arg2) > 1 else None,
            kind=self.kind,
            sense=self.senses[0] if self.senses else None,
            gold_senses=self.senses or None,
            connective=self.connective or " ".join(s.text.lower() for s in connective) or None,
            connective_parts=connective or None,
        )

    def is_quoted_as(self, texts: Iterable[str]) -> bool:
        """Whether these are the arguments' texts, apart from whitespace."""
        quotes = self.quotes or ()
        return all(
            "".join(a.split()) == "".join(b.split()) for a, b in zip(quotes, texts, strict=True)
        )


def read_labels(kind: str, labels: Iterable[str], notes: Counter[str]) -> tuple[str, list[str]]:
    """The kind and the senses. Several formats put a kind without a sense in the sense column."""
    senses, stated = [], None
    for label in filter(None, map(str.strip, labels)):
        if label.lower() in _MISSPELT:
            notes["misspelt senses corrected"] += 1
            senses.append(_MISSPELT[label.lower()])
        elif (other := _KINDS.get(label.lower())) and other not in KINDS_WITH_SENSE:
            stated = other
        else:
            senses.append(label)
    known = _KINDS.get(kind.strip().lower())
    if stated and stated != known:
        if senses:
            notes[f"{stated} labels left out beside a sense"] += 1
        else:
            notes["kinds taken from the sense column, which disagreed"] += 1
            known = stated
    if known is None:
        raise Unreadable(f"the kind {kind!r} is none of {', '.join(KINDS)}.")
    if known in KINDS_WITH_SENSE and not senses:
        notes["relations kept that lack a sense"] += 1
    return known, senses


def set_parse(doc: Doc, relations: Sequence[DiscourseRelation]) -> None:
    """Store all the relations of a whole text. With connectives they are gold for a parser too."""
    doc._.discourse_relations = relations
    if any(relation.connective_parts for relation in relations):
        words = Words(doc)
        doc._.clause_relations = [r for r in relations if not _joins_sentences(words, r)]


def _joins_sentences(words: Words, relation: DiscourseRelation) -> bool:
    arg1, arg2 = (words.extents([span]) for span in (relation.arg1, relation.arg2))
    connective = sorted(words.extents(relation.connective_parts or ()))
    return any(joined_sentence(words, a, b, connective) is not None for a in arg1 for b in arg2)


def is_masked(text: str) -> bool:
    """Corpora that may not share their text put underscores in its place."""
    return set("".join(text.split())) == {"_"}


def cover(parts: Sequence[Span]) -> Span:
    return parts[0].doc[min(part.start for part in parts) : max(part.end for part in parts)]
