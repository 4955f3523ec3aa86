"""`arg_referent`: finds the name behind an argument that is a pronoun or a description."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from thinc.api import Model
from torch import Tensor

from ...annotations import Event
from ...errors import ArglinkError
from ...pipe.fact_head import ThresholdHead
from ...pipe.model import get_network, head_model
from ...text.words import Extent, Words
from .decoding import choose_referents
from .gold import Gold, Target
from .loss import referent_loss
from .mentions import Form
from .network import Passage, ReferentNetwork, Resolution
from .task import TASK, has_referents

#: The Doc's words, and the referent of each argument that has one.
Referents = tuple[Words, dict[Extent, Span]]

_LEAST_WINDOW = 16


def create_referent_model(tok2vec: Model, width: int = 192, window: int = 1200) -> Model:
    """`spacy_arglink.ReferentPointer.v1`."""
    if window < _LEAST_WINDOW:
        raise ArglinkError(f"`window` must be at least {_LEAST_WINDOW} words, not {window}.")
    return head_model(tok2vec, ReferentNetwork, width=width, window=window)


class ArgReferent(ThresholdHead):
    task = TASK

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        init_from: str | None = None,
        from_shipped: bool = False,
    ) -> None:
        start = self.starting_point(init_from, from_shipped)
        if start is None and not any(map(has_referents, self.references(get_examples))):
            raise ArglinkError(
                f"{self.name!r} has nothing to learn: no argument in the gold has a `referent`."
            )
        self.build({"forms": [form.name.lower() for form in Form]}, start)

    def prepare(self, words: Words, offset: int) -> list[Passage]:
        spans = [a.span for event in self.events(words.doc) for a in event.arguments]
        passages = []
        for passage in self._passages(words, offset, sorted(set(map(words.extent, spans)))):
            texts = words.texts[passage.first_word : passage.first_word + len(passage.sentence)]
            choose = partial(choose_referents, texts=texts, threshold=self.threshold)
            passages.append(replace(passage, decode=choose))
        return passages

    def decode(
        self, words: Words, items: list[Passage], results: list[list[Extent | None]]
    ) -> Referents:
        found = {}
        for passage, chosen in zip(items, results, strict=True):
            first = passage.first_word
            for (start, end), referent in zip(passage.queries, chosen, strict=True):
                if referent:
                    span = words.span((first + referent[0], first + referent[1]))
                    found[first + start, first + end] = span
        return words, found

    def annotate(self, doc: Doc, prediction: Referents) -> None:
        words, found = prediction

        def update(_: int, event: Event) -> Event:
            referents = [found.get(words.extent(a.span)) for a in event.arguments]
            if not any(referents) and not any(a.referent for a in event.arguments):
                return event
            paired = zip(event.arguments, referents, strict=True)
            return replace(event, arguments=[replace(a, referent=span) for a, span in paired])

        self.update_events(doc, update)

    def prepare_gold(
        self, words: Words, offset: int, reference: Doc
    ) -> list[tuple[Passage, Target]]:
        gold = Gold(words, reference)
        return list(map(gold.target, self._passages(words, offset, gold.queries)))

    def loss(self, results: list[Resolution], targets: list[Target]) -> Tensor:
        return referent_loss(results, targets)

    def _passages(self, words: Words, offset: int, queries: Sequence[Extent]) -> Iterator[Passage]:
        """Windows that leave each of the sorted queries 3/8 of their words before it, 1/8 after."""
        window, done = get_network(self.model).window, 0
        while done < len(queries):
            first = max(queries[done][0] - 3 * window // 8, 0) if len(words) > window else 0
            end = min(first + window, len(words))
            limit = end if end == len(words) else end - window // 8
            served = queries[done : (done := bisect_left(queries, (limit, 0)))]
            numbers: dict[str, int] = {}
            spelling = [numbers.setdefault(t.lower(), len(numbers)) for t in words.texts[first:end]]
            yield Passage(
                row=offset + first,
                first_word=first,
                sentence=words.sentence[first:end],
                spelling=numpy.array(spelling),
                queries=[(start - first, stop - first) for start, stop in served],
            )
