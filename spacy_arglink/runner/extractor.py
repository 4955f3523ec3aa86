"""Running a pipeline from plain records to plain bytes, so that no Doc outlives its batch."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import ArglinkError
from .batches import Batch
from .inputs import InputItem


@dataclass(frozen=True)
class Extracted:
    piece: bytes  # the document's part of the output
    had_candidates: bool


Outcome = Extracted | ArglinkError


class Extractor:
    def __init__(self, load: Callable[[], Language], piece: Callable[[Doc], bytes]) -> None:
        self.nlp = load()
        self.piece = piece
        self.max_length = self.nlp.max_length

    def run(self, batches: Iterable[Batch]) -> Iterator[tuple[Batch, list[Outcome]]]:
        return ((batch, self(batch)) for batch in batches if batch)

    def __call__(self, batch: Batch) -> list[Outcome]:
        """One outcome for each item."""
        with self.nlp.memory_zone():  # or the Vocab would keep every word that it ever saw
            try:
                return self._together(batch)
            except ArglinkError:  # such as a stored trigger of an unknown type: find whose it is
                return [self._alone(item) for item in batch]

    def _together(self, batch: Batch) -> list[Outcome]:
        docs = [item.to_doc(self.nlp) for item in batch if not isinstance(item, ArglinkError)]
        results = map(self._result, self.nlp.pipe(docs))
        return [item if isinstance(item, ArglinkError) else next(results) for item in batch]

    def _alone(self, item: InputItem) -> Outcome:
        if isinstance(item, ArglinkError):
            return item
        # New errors, since a traceback would hold Docs whose words are about to be freed.
        try:
            doc = item.to_doc(self.nlp)
        except ArglinkError as error:
            return ArglinkError(str(error))
        try:
            return self._result(self.nlp(doc))
        except ArglinkError as error:
            return ArglinkError(f"{item.place}: {error}")

    def _result(self, doc: Doc) -> Extracted:
        return Extracted(self.piece(doc), "candidates" in doc.spans)
