"""`event_time`: finds the span that says when an event happened, and its date."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import torch
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ...annotations import Event
from ...annotations.coverage import get_gold_fields, set_gold_fields
from ...errors import ArglinkError
from ...pipe.fact_head import ThresholdHead
from ...pipe.model import head_model
from ...text.words import Words
from .dates import resolve_dates
from .network import Answer, TimeNetwork
from .queries import ROLES, Queries, make_gold_queries, make_queries
from .scoring import DATE
from .task import TASK


def create_time_model(tok2vec: Model, width: int = 160, depth: int = 2) -> Model:
    """`spacy_arglink.TimePointer.v1`."""
    return head_model(tok2vec, TimeNetwork, width=width, depth=depth)


class EventTime(ThresholdHead):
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
        if start is None and not any(map(self.has_gold, self.references(get_examples))):
            raise ArglinkError(
                f"{self.name!r} has no times to learn: no event in the training data has a `time`."
            )
        self.build({"roles": list(ROLES)}, start)

    def prepare(self, words: Words, offset: int) -> list[Queries]:
        firsts = {words.extent(event.trigger)[0] for event in self.bare_events(words.doc)}
        return list(make_queries(words, offset, sorted(firsts))) if firsts else []

    def decode(
        self, words: Words, items: list[Queries], results: list[list[Answer]]
    ) -> list[Event]:
        events = self.bare_events(words.doc)
        firsts = [words.extent(event.trigger)[0] for event in events]
        answers = (answer for result in results for answer in result)
        times = {
            first: words.span((first + distance, first + distance + width))
            for first, (distance, width, score) in zip(sorted(set(firsts)), answers, strict=True)
            if score >= self.threshold
        }
        return [replace(e, time=times.get(first)) for e, first in zip(events, firsts, strict=True)]

    def annotate(self, doc: Doc, prediction: list[Event]) -> None:
        if DATE in (declared := get_gold_fields(doc)):  # it held for the old values
            set_gold_fields(doc, {path: known for path, known in declared.items() if path != DATE})
        dates = resolve_dates(doc, prediction)
        timed = zip(prediction, dates, strict=True)
        self.set_event_fields(doc, [{"time": event.time, "date": date} for event, date in timed])

    def prepare_gold(self, words: Words, offset: int, reference: Doc) -> list[tuple[Queries, int]]:
        items = make_gold_queries(words, offset, self.events(reference))
        return [(item, len(item.triggers)) for item in items]

    def loss(self, results: list[torch.Tensor], targets: list[int]) -> torch.Tensor:
        return torch.stack(results).sum() / sum(targets)

    def score(self, examples: Iterable[Example], **options: Any) -> dict[str, Any]:
        """Gold with dates and no times is scored too."""
        meant = [example for example in examples if self.is_meant(example.reference)]
        return self.scorer(meant, **options) if self.scorer else {}
