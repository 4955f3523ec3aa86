"""The trigger finder and the linker of a taught pipeline: the shipped ones, with further types."""

from __future__ import annotations

import json
import warnings
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any, ClassVar, Self

import safetensors.torch
import srsly
import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model
from torch import Tensor

from ..annotations import Event
from ..annotations.nesting import event_roles
from ..backend.stored import pack, tensors_from_bytes, unpack
from ..errors import ArglinkError
from ..io.damage import reading
from ..io.docbin import docs_from_bytes
from ..io.files import replacing
from ..io.versions import TAUGHT_MODEL
from ..pipe.event_head import EventHead
from ..pipe.head import check_threshold
from ..pipe.weights import DEFAULT_WEIGHTS
from ..tasks.arg_linker.component import ArgLinker, PlacedQuery
from ..tasks.arg_linker.types import LinkScores, ScoredSet
from ..tasks.event_trigger.component import EventTrigger
from ..tasks.event_trigger.network import Passage, TriggerScores
from ..text.words import Extent, Words
from .arguments import ArgumentData, ArgumentModel, Window, describe, within_reach
from .base import Base, token_vectors
from .examples import encode_background, encode_examples
from .linear import all_spans
from .triggers import TriggerData, TriggerModel
from .validation import fit_arguments, plain_tensors

MODEL_FILE, EXAMPLES_FILE = "taught", "examples.spacy"

#: The linker passes on no span below this score, unless it was given as a candidate.
_LEAST_SCORE = 1e-3


class Taught(EventHead):
    """It keeps its examples, to learn them again when the shipped weights have changed."""

    model_class: ClassVar[type]

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        weights: str,
        alone: bool,
        taught_threshold: float,
        **settings: Any,
    ) -> None:
        super().__init__(vocab, model, name, **settings)
        self.base = Base(weights)
        self.alone = alone
        self.taught_threshold = check_threshold(taught_threshold, "taught_threshold")
        self.taught: Any = None
        self.examples = b""  # a DocBin
        self.tables: dict[str, Any] = {}  # as in `learnt`, for the taught types
        self._learnt: dict[bool, dict[str, Any]] = {}

    def refit(self, docs: list[Doc]) -> Any:
        raise NotImplementedError

    def set_taught(self, model: Any, tables: dict[str, Any], examples: bytes) -> None:
        self.taught, self.tables, self.examples, self._learnt = model, tables, examples, {}

    @property
    def learnt(self) -> dict[str, Any]:
        """A taught type replaces a shipped one of the same name, and keeps its number."""
        if self.taught is None:
            return {}
        if self.alone not in self._learnt:
            shipped = super().learnt
            kept = {} if self.alone else shipped
            tables = {key: kept.get(key, {}) | table for key, table in self.tables.items()}
            self._learnt[self.alone] = kept | tables
        return self._learnt[self.alone]

    def _require_weights(self) -> None:
        if self.taught is None:
            raise ArglinkError(f"{self.name!r} has no types. `arglink teach` makes this component.")
        super()._require_weights()

    def word_vectors(self, words: Words) -> Tensor:
        (vectors,) = token_vectors(self.model.get_ref("tok2vec"), [words.doc])
        return vectors if len(vectors) == len(words) else vectors[words.tokens]

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._files())

    def from_bytes(self, data: bytes, *, exclude: Sequence[str] = ()) -> Self:
        stored = srsly.msgpack_loads(data)
        self._restore(stored[MODEL_FILE], stored[EXAMPLES_FILE], Path(self.name))
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        for name, content in self._files().items():
            with replacing(Path(path, name)) as scratch:
                scratch.write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> Self:
        # A user may delete the examples, to pass the folder on without their text.
        examples = Path(path, EXAMPLES_FILE)
        with reading(Path(path, MODEL_FILE)):
            model = Path(path, MODEL_FILE).read_bytes()
            self._restore(model, examples.read_bytes() if examples.is_file() else b"", Path(path))
        return self

    def _files(self) -> dict[str, bytes]:
        values = {field.name: getattr(self.taught, field.name) for field in fields(self.taught)}
        tensors = {key: value.half() for key, value in values.items() if isinstance(value, Tensor)}
        model = pack(
            TAUGHT_MODEL,
            fingerprint=self._fingerprint,
            tables=json.dumps(self.tables),
            spec=json.dumps({key: values[key] for key in values if key not in tensors}),
            weights=safetensors.torch.save(tensors),
        )
        return {MODEL_FILE: model, EXAMPLES_FILE: self.examples}

    @property
    def _fingerprint(self) -> str:
        """A new version of the form stands for new features, which need a new fit too."""
        return f"{TAUGHT_MODEL.version}-{self.base.fingerprint}"

    def _restore(self, data: bytes, examples: bytes, folder: Path) -> None:
        stored = unpack(TAUGHT_MODEL, data, "The taught model")
        source = folder / EXAMPLES_FILE
        if stored["fingerprint"] == self._fingerprint:
            tensors = tensors_from_bytes(stored["weights"], "The taught model")
            weights = {key: tensor.float() for key, tensor in tensors.items()}
            model = self.model_class(**json.loads(stored["spec"]), **weights)
        elif not examples:
            raise ArglinkError(
                f"It was taught on other weights than the installed ones, and {source} is "
                "missing or empty. Run `arglink teach` on your examples again."
            )
        else:
            options = " --alone" * self.alone
            options += f" --weights {self.base.source}" * (self.base.source != DEFAULT_WEIGHTS)
            warnings.warn(
                f"{folder} was taught on other weights than the installed ones, so it learns its "
                f"examples again at each load. To keep the result: arglink teach {source} -o "
                f"{folder.parent}{options}",
                stacklevel=1,
            )
            with plain_tensors():
                model = self.refit(docs_from_bytes(examples, str(source), self.vocab))
        self.set_taught(model, json.loads(stored["tables"]), examples)


def taught_tables(ontology: dict[str, dict[str, int]], docs: Sequence[Doc]) -> dict[str, Any]:
    nested = event_roles(event for doc in docs for event in doc._.events)
    return {"ontology": ontology, "event_roles": nested}


class TaughtTrigger(Taught, EventTrigger):
    model_class = TriggerModel
    taught: TriggerModel

    def refit(self, docs: list[Doc]) -> TriggerModel:
        sentences = encode_examples(docs, self.base) + encode_background(self.base)
        return TriggerData(self.base, sentences).fit()

    def prepare(self, words: Words, offset: int) -> list[Passage]:
        return [] if self.alone else super().prepare(words, offset)

    def find(
        self, words: Words, results: list[TriggerScores], taken: set[int]
    ) -> list[tuple[Extent, str, float]]:
        """Neither kind hides the other, so a word can be a taught and a shipped trigger."""
        shipped = [] if self.alone else super().find(words, results, taken)
        with plain_tensors():
            vectors, sentences = self.word_vectors(words), words.sentences()
            own = self.taught.find(
                self.base, words.texts, vectors, sentences, self.taught_threshold, taken
            )
        return [*own, *(found for found in shipped if found[1] not in self.taught.types)]

    def choose_types(
        self, words: Words, results: list[TriggerScores], extents: list[Extent]
    ) -> dict[Extent, str]:
        with plain_tensors():
            by_word = self.taught.word_scores(self.base, words.texts, self.word_vectors(words))
        best = [by_word[start:end].amax(0).max(0) for start, end in extents]
        own = {
            extent: self.taught.types[int(index)]
            for extent, (score, index) in zip(extents, best, strict=True)
            if self.alone or score >= self.taught_threshold
        }
        return own if self.alone else super().choose_types(words, results, extents) | own

    def scoring_settings(self, gold: list[Doc], given: str) -> dict[str, Any]:
        """Gold that has only taught types says nothing of the shipped ones."""
        types = {event.type for doc in gold for event in doc._.events or ()}
        return {"alone": True} if types and types <= set(self.taught.types) else {}


class TaughtLinker(Taught, ArgLinker):
    model_class = ArgumentModel
    taught: ArgumentModel

    def refit(self, docs: list[Doc]) -> ArgumentModel:
        data = ArgumentData(self.base, encode_examples(docs, self.base))
        return fit_arguments(data, self.taught_threshold, lambda: None)[0]

    def prepare(self, words: Words, offset: int) -> list[PlacedQuery]:
        return [query for query in super().prepare(words, offset) if not self._taught_type(query)]

    def decode(
        self, words: Words, items: list[PlacedQuery], results: list[LinkScores]
    ) -> list[Event]:
        queries = super().prepare(words, 0)
        with plain_tensors():
            own = iter(self._score(words, list(filter(self._taught_type, queries))))
        shipped = iter(results)
        merged = [next(own if self._taught_type(query) else shipped) for query in queries]
        return super().decode(words, queries, merged)

    def decision_rule(self, query: PlacedQuery) -> tuple[float, float, float, float]:
        if not self._taught_type(query):
            return super().decision_rule(query)
        slope, shift = self.taught.calibration
        second = self.taught.second_threshold(str(self._taught_type(query)))
        return slope, shift, self.taught_threshold, second

    def _taught_type(self, query: PlacedQuery) -> str | None:
        name = list(self.learnt["ontology"])[query.type]
        return name if name in self.taught.ontology else None

    def _score(self, words: Words, queries: list[PlacedQuery]) -> list[LinkScores]:
        if not queries:
            return []
        vectors, results = self.word_vectors(words), []
        lows, windows = zip(*(self._window(query, vectors) for query in queries), strict=True)
        described = describe(self.base, windows, self.taught.centre)
        for query, low, window, choices in zip(queries, lows, windows, described, strict=True):
            logits = self.taught.logits(str(self._taught_type(query)), choices)
            kept = (logits.sigmoid() >= _LEAST_SCORE).any(1) | (not query.sets[0].propose)
            spans = [(start, end) for start, end in (window.spans[kept] + low).tolist()]
            results.append(LinkScores(None, [ScoredSet(spans, logits[kept], None)]))
        return results

    def _window(self, query: PlacedQuery, vectors: Tensor) -> tuple[int, Window]:
        """The window of the trigger's sentence, after its start in the query's context."""
        first = query.sentences.index(0)
        last = max(first + query.sentences.count(0), query.trigger[1])
        low, high = within_reach(query.trigger, (first, last))
        if query.sets[0].propose:
            spans = all_spans(high - low, self.taught.max_width)
            depth = torch.tensor([0, *query.brackets[low:high]]).cumsum(0)
            spans = spans[depth[spans[:, 0]] == depth[spans[:, 1]]]
        else:
            given = [span for span in query.sets[0].spans if low <= span[0] and span[1] <= high]
            spans = torch.tensor(given, dtype=torch.long).view(-1, 2) - low
        trigger = query.trigger[0] - low, query.trigger[1] - low
        return low, Window(vectors[query.first_word :][low:high], trigger, spans)
