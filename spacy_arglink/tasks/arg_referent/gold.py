"""What gold teaches, with whole chains or with only the arguments' referents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from spacy.tokens import Doc

from ...annotations.participants import PRONOUNS
from ...text.words import Extent, Words
from .mentions import Form, read_mentions
from .network import Passage
from .scoring import referents_of

NO_ENTITY = -1
#: The weight of a mention's referent in the loss. That of an argument has 1.
_OTHER_REFERENT = 0.2


@dataclass(frozen=True)
class GoldMention:
    extent: Extent
    anchor: int
    forms: tuple[Form, ...]  # it has one of these
    entity: int = NO_ENTITY


@dataclass(frozen=True)
class Target:
    """Words count from the passage's start."""

    mentions: Sequence[GoldMention]
    complete: bool  # whether these are all the passage's mentions, with their entities
    answers: Sequence[Sequence[int]]  # for each query, the anchors that are right
    weights: Sequence[float]  # of the queries


class Gold:
    """A Doc's gold, in words."""

    def __init__(self, words: Words, reference: Doc) -> None:
        self.words = words
        self.arguments = {
            words.extent(span): words.extent(referent) if referent else None
            for span, referent in referents_of(reference).values()
        }
        chains = _in_chains(words, reference)
        self.complete = bool(chains)
        self.by_extent = {m.extent: m for m in chains or self._from_arguments()}
        by_length = sorted(self.by_extent.values(), key=lambda m: m.extent[1] - m.extent[0])
        self.mentions = list({m.anchor: m for m in by_length}.values())  # the longest on a word
        #: The spans to train on.
        self.queries = sorted({*self.arguments, *(m.extent for m in self.mentions if chains)})

    def target(self, passage: Passage) -> tuple[Passage, Target]:
        first, end = passage.first_word, passage.first_word + len(passage.sentence)
        mentions = [m for m in self.mentions if first <= m.extent[0] and m.extent[1] <= end]
        entities: dict[tuple[int, Form], list[int]] = {}
        for mention in mentions:
            entities.setdefault((mention.entity, mention.forms[0]), []).append(mention.anchor)
        anchors, answers, weights = [], [], []
        for query in (_shift(extent, first) for extent in passage.queries):
            own = self.by_extent.get(query)
            if not (own and self.complete):
                right = self._repeats(self.arguments[query], first, end)
            elif own.forms == (Form.NAME,):
                right = []
            else:
                right = entities.get((own.entity, Form.NAME), [])
                if not right and own.forms == (Form.PRONOUN,):
                    right = entities.get((own.entity, Form.DESCRIPTION), [])
            anchors.append(min(own.anchor if own else query[1] - 1, end - 1) - first)
            answers.append([word - first for word in right if not query[0] <= word < query[1]])
            weights.append(1.0 if query in self.arguments else _OTHER_REFERENT)
        local = [
            replace(m, extent=_shift(m.extent, -first), anchor=m.anchor - first) for m in mentions
        ]
        known = [*anchors, *(m.anchor for m in local)]
        return replace(passage, known=known), Target(local, self.complete, answers, weights)

    def _from_arguments(self) -> list[GoldMention]:
        """This gold does not state forms, so spelling narrows them down."""
        mentions = []
        for start, end in {*self.arguments, *filter(None, self.arguments.values())}:
            last = self.words.texts[end - 1]
            resolved = self.arguments.get((start, end)) is not None
            forms = (Form.DESCRIPTION,) if resolved else (Form.DESCRIPTION, Form.NAME)
            if end - start == 1 and last.lower() in PRONOUNS and not last[1:].isupper():
                forms = (Form.PRONOUN,)
            elif all(word.islower() for word in self.words.texts[max(start, end - 2) : end]):
                forms = (Form.DESCRIPTION,)
            elif (start, end) not in self.arguments and self._is_capitalized(end - 1):
                forms = (Form.NAME,)
            anchor = end - 1
            if last.islower() and "of" in self.words.texts[start + 1 : end]:
                anchor = self.words.texts.index("of", start + 1) - 1
            mentions.append(GoldMention((start, end), anchor, forms))
        return sorted(mentions, key=lambda m: m.extent)

    def _is_capitalized(self, word: int) -> bool:
        """Whether it has a capital that the start of a sentence does not explain."""
        starts_sentence = word == self.words.bounds[self.words.sentence[word]]
        return self.words.texts[word][0].isupper() and not starts_sentence

    def _repeats(self, referent: Extent | None, first: int, end: int) -> list[int]:
        """Its anchor, and the words that repeat that, or a name's first word without the rest."""
        if referent is None:
            return []
        texts = self.words.texts
        opening, closing = texts[referent[0]], texts[referent[1] - 1]
        own = self.by_extent.get(referent)
        anchor = own.anchor if own else referent[1] - 1
        if anchor != referent[1] - 1 or not closing[0].isalpha():
            return [anchor] if first <= anchor < end else []
        repeats = [i for i in range(first, end) if texts[i].lower() == closing.lower()]
        if opening != closing and opening.istitle() and closing.istitle():
            alone = (i for i in range(first, end - 1) if texts[i + 1].islower())
            repeats += [i for i in alone if texts[i] == opening]
        return repeats


def _in_chains(words: Words, reference: Doc) -> list[GoldMention]:
    # A citation mark can be a mention, but is not read, and so has no extent.
    mentions = [(extent, m) for m in read_mentions(reference) for extent in words.extents([m.span])]
    last_start = {end: start for (start, end), _ in sorted(mentions, key=lambda pair: pair[0])}
    entities: dict[str, int] = {}
    found = []
    for (start, end), mention in mentions:
        anchor = _anchor(words.texts, (start, end), last_start[end], mention.form is Form.NAME)
        entity = entities.setdefault(mention.entity, len(entities))
        found.append(GoldMention((start, end), anchor, (mention.form,), entity))
    return found


def _anchor(texts: Sequence[str], extent: Extent, inner: int, is_name: bool) -> int:
    """`inner` is the start of the shortest mention that ends as this one does."""
    for i in reversed(range(extent[0] + 1, inner)):
        if texts[i] in ("and", "or"):
            return i
        if texts[i] == "of" and not is_name:
            return i - 1
    return extent[1] - 1


def _shift(extent: Extent, by: int) -> Extent:
    return extent[0] + by, extent[1] + by
