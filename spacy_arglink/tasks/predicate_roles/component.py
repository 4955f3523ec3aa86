"""`predicate_roles`: finds verbs, event nouns and adjectives, and gives each its roles."""

import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...annotations import Argument, Event
from ...annotations.groups import read_group
from ...errors import ArglinkError
from ...pipe.head import Head, Scorer, check_threshold
from ...pipe.model import get_network, head_model
from ...text.words import Extent, Words, describe
from .gold import UNMARKED, gold_warnings, learnable, marks_roles
from .network import Losses, RoleNetwork
from .task import TASK
from .types import PREDICATE_TYPE, PREDICATES_KEY, Frame, Link, Passage

_NUMBERED_ROLE = re.compile(r"ARG\d")  # PropBank gives a predicate each of these once

Target = tuple[
    Tensor, Tensor
]  # for each word: whether it is a predicate, and whether that is known


def create_role_model(tok2vec: Model, width: int = 256, depth: int = 2, reach: int = 64) -> Model:
    """`spacy_arglink.RoleLabeller.v1`."""
    return head_model(tok2vec, RoleNetwork, width=width, depth=depth, reach=reach)


class PredicateRoles(Head):
    task = TASK

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        predicates_key: str,
        threshold: float,
        role_threshold: float,
        scorer: Scorer | None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer)
        self.predicates_key = predicates_key
        self.threshold = check_threshold(threshold, "threshold")
        self.role_threshold = check_threshold(role_threshold, "role_threshold")

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.learnt.get("roles", ()))

    @property
    def input_keys(self) -> dict[str, str]:
        return {PREDICATES_KEY: self.predicates_key}

    @staticmethod
    def label_rows(learnt: dict[str, Any]) -> dict[str, Sequence[str]]:
        names = ("first.weight", "first.bias", "last.weight", "last.bias")
        return dict.fromkeys(names, learnt["roles"])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        init_from: str | None = None,
        from_shipped: bool = False,
    ) -> None:
        start = self.starting_point(init_from, from_shipped)
        docs = list(self.references(get_examples))
        roles = {arg.role for doc in docs for p in doc._.predicates or () for arg in p.arguments}
        if not (roles := roles.union(start.learnt["roles"] if start else ())):
            raise ArglinkError(
                "There are no roles to learn: no event in an example's reference._.predicates has "
                "an argument. To use the shipped weights, do not call nlp.initialize()."
            )
        self.build({"roles": sorted(roles)}, start, n_roles=len(roles))
        for line in gold_warnings(docs, get_network(self.model).reach):
            warnings.warn(line, stacklevel=1)

    def prepare(self, words: Words, offset: int) -> list[Passage]:
        if self.predicates_key not in words.doc.spans:
            return [Passage(words.sentences(), None, self.threshold)] if len(words) else []
        given = {self._extent(words, span) for span in read_group(words.doc, self.predicates_key)}
        return [Passage(words.sentences(), list(map(Frame, sorted(given))))] if given else []

    def decode(self, words: Words, items: list[Passage], results: list[list[Frame]]) -> list[Event]:
        roles = self.labels
        return [
            Event(
                trigger=words.span(frame.predicate),
                type=PREDICATE_TYPE,
                score=frame.score,
                arguments=[
                    Argument(role=roles[role], span=words.span((start, end)), score=score)
                    for start, end, role, score in self._choose(frame.links, roles)
                ],
            )
            for frames in results
            for frame in frames
        ]

    def annotate(self, doc: Doc, prediction: list[Event]) -> None:
        doc._.predicates = prediction

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[Passage, Target]]:
        if not len(words):
            return []
        marked, known = torch.zeros(len(words)), torch.ones(len(words))
        for start, end in words.extents(read_group(reference, UNMARKED)):
            known[start:end] = 0
        sentences, reach = words.sentences(), get_network(self.model).reach
        ids, with_roles = {role: i for i, role in enumerate(self.labels)}, marks_roles(reference)
        frames = []
        for predicate in reference._.predicates:
            extent = self._extent(words, predicate.trigger)
            marked[extent[0]] = known[extent[0]] = 1
            if with_roles:
                roles = learnable(predicate, words, sentences, reach)
                if unknown := sorted(set(roles.values()) - ids.keys()):
                    raise ArglinkError(
                        f"The gold of {describe(reference)} has the role {unknown[0]!r}, which "
                        f"{self.name!r} lacks. Initialize it with examples of every role."
                    )
                frames.append(Frame(extent, [Link(*span, ids[r]) for span, r in roles.items()]))
        return [(Passage(sentences, frames, is_gold=True), (marked, known))]

    def loss(self, results: list[Losses], targets: list[Target]) -> Tensor:
        logits = torch.cat([result.predicates for result in results])
        marked, known = (torch.cat(part).to(logits.device) for part in zip(*targets, strict=True))
        finding = binary_cross_entropy_with_logits(logits, marked, known, reduction="sum")
        roles = [loss for result in results for loss in result.roles]
        return torch.stack([finding, *roles]).sum() / marked.sum().clamp(min=1)

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        return super().score(examples, predicates_key=self.predicates_key, **options)

    def _extent(self, words: Words, predicate: Span) -> Extent:
        start, end = words.extent(predicate)
        if end - start > (reach := get_network(self.model).reach):
            raise ArglinkError(
                f"The predicate at characters {predicate.start_char}-{predicate.end_char} of "
                f"{describe(words.doc)} has {end - start} words, and the most is {reach}."
            )
        return start, end

    def _choose(self, links: Sequence[Link], roles: Sequence[str]) -> list[Link]:
        """From the best down, those that overlap no better one. They come in text order."""
        chosen: list[Link] = []
        for link in sorted(links, key=lambda link: -link.score):
            if link.score < self.role_threshold:
                break
            once = _NUMBERED_ROLE.fullmatch(roles[link.role])
            if not any(
                (link.start < other.end and other.start < link.end)
                or (once and other.role == link.role)
                for other in chosen
            ):
                chosen.append(link)
        return sorted(chosen)
