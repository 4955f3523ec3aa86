"""Running a pipeline from plain records to plain data, so that no Doc outlives its batch."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import ArglinkError
from .batches import Batch
from .confidence import confidence
from .description import PipelineDescription, describe_pipeline
from .inputs import InputRecord


@dataclass(frozen=True)
class Extracted:
    piece: Any  # the document's part of the output
    had_candidates: bool
    confidence: float | None = None  # if it was asked for


Outcome = Extracted | ArglinkError
Results = Iterator[tuple[Batch, list[Outcome]]]


class Extractor:
    """An error of the type `survive` costs only its document. Any other is raised."""

    def __init__(
        self,
        load: Callable[[], Language],
        piece: Callable[[Doc], Any],
        survive: type[Exception] = ArglinkError,
        rated: bool = False,
    ) -> None:
        self.nlp, self.piece, self.survive, self.rated = load(), piece, survive, rated

    def describe(self) -> PipelineDescription:
        return describe_pipeline(self.nlp)

    def run(self, batches: Iterable[Batch]) -> Results:
        return ((batch, self(batch)) for batch in batches if batch)

    def __call__(self, batch: Batch) -> list[Outcome]:
        """One outcome for each item."""
        with self.nlp.memory_zone():  # or the Vocab would keep every word that it ever saw
            try:
                docs = [i.to_doc(self.nlp) for i in batch if not isinstance(i, ArglinkError)]
                results = map(self._result, self.nlp.pipe(docs))
                return [i if isinstance(i, ArglinkError) else next(results) for i in batch]
            except self.survive as error:
                if len(batch) == 1 and isinstance(item := batch[0], InputRecord):
                    # A new error, since the traceback holds Docs whose words are about to be freed.
                    about = item.place if isinstance(error, ArglinkError) else type(error).__name__
                    return [ArglinkError(f"{about}: {str(error).removeprefix(f'{item.place}: ')}")]
        return [self([item])[0] for item in batch]  # to find the document at fault

    def _result(self, doc: Doc) -> Extracted:
        rating = confidence(doc) if self.rated else None
        return Extracted(self.piece(doc), "candidates" in doc.spans, rating)


def by_confidence(results: Results) -> Results:
    """All as one batch, with the least sure outcomes first. Its items keep the input's order."""

    def rank(outcome: Outcome) -> float:
        rating = outcome.confidence if isinstance(outcome, Extracted) else None
        return math.inf if rating is None else rating

    done = list(results)
    outcomes = sorted((outcome for _, outcomes in done for outcome in outcomes), key=rank)
    yield [item for batch, _ in done for item in batch], outcomes
