"""What gold teaches, with whole chains or with only the arguments' referents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch
from spacy.tokens import Doc
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...annotations.participants import PRONOUNS
from ...text.words import Extent, Words
from .mentions import Form, read_mentions
from .network import REACH, Passage, Resolution
from .scoring import referents_of

#: The weights in the loss. An argument's referent has 1.
_OTHER_REFERENT, _ANTECEDENT, _TAG = 0.2, 0.4, 0.25
_UNKNOWN = -1


@dataclass(frozen=True)
class GoldMention:
    extent: Extent
    anchor: int
    forms: tuple[Form, ...]  # it has one of these
    entity: int = _UNKNOWN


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
            words.extent(span): referent and words.extent(referent)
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
        anchor = _anchor(words.texts, start, last_start[end], mention.form is Form.NAME)
        entity = entities.setdefault(mention.entity, len(entities))
        found.append(
            GoldMention(
                (start, end), end - 1 if anchor is None else anchor, (mention.form,), entity
            )
        )
    return found


def _anchor(texts: Sequence[str], start: int, inner: int, is_name: bool) -> int | None:
    """For a mention whose last word anchors another, which starts at `inner`."""
    for i in reversed(range(start + 1, inner)):
        if texts[i] in ("and", "or"):
            return i
        if texts[i] == "of" and not is_name:
            return i - 1
    return None


def _shift(extent: Extent, by: int) -> Extent:
    return extent[0] + by, extent[1] + by


def referent_loss(results: Sequence[Resolution], targets: Sequence[Target]) -> Tensor:
    pairs = zip(results, targets, strict=True)
    total = torch.stack([_pointer_loss(r, t) + _mention_loss(r, t) for r, t in pairs]).sum()
    return 10 * total / sum(len(result.mentions) for result in results)


def _pointer_loss(result: Resolution, target: Target) -> Tensor:
    right = result.anchors.new_zeros(len(target.answers), len(result.mentions), dtype=torch.bool)
    rows = [row for row, words in enumerate(target.answers) for _ in words]
    right[rows, [word for words in target.answers for word in words]] = True
    right = right[:, result.anchors]
    right = torch.cat([right, ~right.any(-1, keepdim=True)], dim=-1)
    return _marginal_nll(result.referents, right) @ result.referents.new_tensor(target.weights)


def _mention_loss(result: Resolution, target: Target) -> Tensor:
    """Of anchors, forms and edges, and of antecedents where the gold has chains."""
    mentions, integers = target.mentions, result.anchors.new_tensor
    anchors = integers([m.anchor for m in mentions])
    rows = torch.searchsorted(result.anchors, anchors)
    marked = torch.zeros_like(result.mentions).index_fill(0, anchors, 1)
    total = binary_cross_entropy_with_logits(
        result.mentions, marked, None if target.complete else marked, reduction="sum"
    )
    forms = integers([[form in m.forms for form in Form] for m in mentions]).view(-1, len(Form))
    total = total + _marginal_nll(result.forms[rows], forms.bool()).sum()
    steps = integers([[m.anchor - m.extent[0], m.extent[1] - 1 - m.anchor] for m in mentions])
    steps = steps.view(-1, 2).T
    edges = result.edges[:, rows].gather(2, steps.clamp(max=REACH - 1)[..., None])[..., 0]
    total = _TAG * (total - edges[(steps < REACH) & edges.isfinite()].sum())
    if not target.complete:
        return total
    entities = torch.full_like(result.anchors, _UNKNOWN)
    entities[rows] = integers([m.entity for m in mentions])
    earlier = ((entities[:, None] == entities) & (entities != _UNKNOWN)).tril(-1)
    right = earlier | torch.diag(~earlier.any(-1))
    return total + _ANTECEDENT * _marginal_nll(result.antecedents, right).sum()


def _marginal_nll(log_probabilities: Tensor, right: Tensor) -> Tensor:
    return -log_probabilities.masked_fill(~right, -torch.inf).logsumexp(-1)
