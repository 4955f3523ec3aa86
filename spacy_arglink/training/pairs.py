"""A corpus of argument pairs without their context, which is what the discourse paper reads."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from wasabi import msg

from ..annotations import DiscourseRelation
from ..corpora.discourse.label_sets import get_label_set
from ..errors import ArglinkError
from ..evaluation.gold import make_example, read_gold
from .corpus import Reader

REST = "Other"

Word = tuple[str, bool]  # its text, and whether a space follows


@dataclass(frozen=True)
class TextPair:
    arg1: Sequence[Word]
    arg2: Sequence[Word]
    labels: Sequence[str]

    def to_doc(self, vocab: Vocab) -> Doc:
        words, middle = [*self.arg1, *self.arg2], len(self.arg1)
        doc = Doc(
            vocab,
            words=[text for text, _ in words],
            spaces=[*(space for _, space in words[:-1]), False],
            sent_starts=[i in (0, middle) for i in range(len(words))],
        )
        doc._.discourse_relations = [
            DiscourseRelation(
                arg1=doc[:middle],
                arg2=doc[middle:],
                kind="Implicit",
                sense=self.labels[0],
                gold_senses=self.labels,
            )
        ]
        return doc


class Pairs:
    def __init__(
        self, path: Path | None, labels: str, against_rest: str | None, limit: int
    ) -> None:
        self.path, self.name, self.against_rest, self.limit = path, labels, against_rest, limit
        self.label_set = get_label_set(labels)
        if against_rest and against_rest not in self.label_set.labels:
            raise ArglinkError(
                f"`against_rest` must be a label of the set {labels!r}, not {against_rest!r}: "
                f"{', '.join(self.label_set.labels)}."
            )
        self._pairs: list[TextPair] | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self._pairs is None:
            self._pairs = self._read(nlp)
        for pair in self._pairs:
            yield make_example(pair.to_doc(nlp.vocab), "triggers")

    def _read(self, nlp: Language) -> list[TextPair]:
        if self.path is None:
            raise ArglinkError("A corpus has no path. Set it in the config's [paths].")
        pairs = []
        left_out: Counter[str] = Counter()
        for doc in read_gold(self.path, nlp):
            for relation in doc._.discourse_relations or ():
                if relation.kind not in self.label_set.kinds:
                    continue
                arg1 = _words(relation.arg1_parts or [relation.arg1])
                arg2 = _words(relation.arg2_parts or [relation.arg2])
                if not (labels := self._labels(relation)):
                    left_out[(relation.accepted_senses or [relation.kind])[0]] += 1
                elif not arg1 or not arg2:
                    left_out["with an argument of whitespace only"] += 1
                else:
                    pairs.append(TextPair(arg1, arg2, labels))
        causes = ", ".join(f"{count:,} {cause}" for cause, count in left_out.most_common())
        if not pairs:
            raise ArglinkError(
                f"{self.path}: no relation of kind {' or '.join(self.label_set.kinds)} has a "
                f"label in the set {self.name!r}.{f' Left out: {causes}.' if causes else ''}"
            )
        if left_out:
            msg.warn(
                f"{self.path}: {left_out.total():,} of {len(pairs) + left_out.total():,} "
                f"relations left out of the label set {self.name!r}",
                causes,
            )
        if 0 < self.limit < len(pairs):
            return random.Random(0).sample(pairs, self.limit)
        return pairs

    def _labels(self, relation: DiscourseRelation) -> list[str]:
        labels = self.label_set.labels_of(relation)
        if labels and self.against_rest:
            return [self.against_rest if self.against_rest in labels else REST]
        return labels


def _words(parts: Sequence[Span]) -> list[Word]:
    """A line break, like the end of a part, becomes a space."""
    words: list[Word] = []
    for part in parts:
        tokens = [(token.text, token.idx) for token in part if not token.is_space]
        following = [start for _, start in tokens[1:]] + [-1]
        words += [
            (text, start + len(text) != after)
            for (text, start), after in zip(tokens, following, strict=False)
        ]
    return words


def create_pairs(
    path: Path | None, labels: str, against_rest: str | None = None, limit: int = 0
) -> Reader:
    """`spacy_arglink.Pairs.v1`; docs/discourse-formats.md describes the settings."""
    return Pairs(None if path is None else Path(path), labels, against_rest, limit)
