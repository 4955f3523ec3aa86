"""Corpus readers. `spacy.Corpus` would lose the sentences and the given spans."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.coverage import mark_partial
from ..errors import ArglinkError
from ..evaluation.gold import make_example, read_gold
from ..pipe.head import FOR_HEADS
from . import passages

Reader = Callable[[Language], Iterable[Example]]

#: Every repeat of a corpus is held in memory.
MAX_WEIGHT = 100

_read: ContextVar[dict[tuple[str, int], list[Example]] | None] = ContextVar("read", default=None)


@contextmanager
def reading_once() -> Iterator[None]:
    """Keep each corpus's examples. spaCy asks for them anew for each component and epoch."""
    token = _read.set({})
    try:
        yield
    finally:
        _read.reset(token)


@dataclass(frozen=True)
class Corpus:
    path: Path | None
    given: str
    limit: int
    crop: Sequence[float]
    max_words: int
    join: int
    optional: bool
    triggers_partial: bool
    weight: float = 1.0
    heads: Sequence[str] | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if (read := _read.get()) is None:
            return self._examples(nlp)
        if (key := (repr(self), id(nlp))) not in read:
            read[key] = list(self._examples(nlp))
        return iter(read[key])

    def _examples(self, nlp: Language) -> Iterator[Example]:
        if self.path is None:
            if self.optional:
                return
            raise ArglinkError(
                "A corpus has no path. Set it in the config's [paths], or with an option such as "
                "--paths.dev dev.spacy."
            )
        if unknown := [name for name in self.heads or () if name not in nlp.component_names]:
            raise ArglinkError(f"The `heads` of {self.path}: the pipeline has no {unknown[0]!r}.")
        docs = read_gold(self.path, nlp)
        if self.triggers_partial:
            mark_partial(docs)
        # The same passages on every run, or the cache of frozen layers would never be hit.
        rng = random.Random(0)
        if 0 < self.limit < len(docs):
            docs = rng.sample(docs, self.limit)
        if self.crop:
            docs = [passages.crop(doc, self.crop, rng) for doc in docs]
        if self.max_words:
            docs = [passage for doc in docs for passage in passages.split(doc, self.max_words)]
        if self.join > 1:
            rng.shuffle(docs)
            docs = list(passages.join(docs, lambda: rng.randint(1, self.join)))
        if self.heads is not None:
            for doc in docs:
                doc.user_data[FOR_HEADS] = list(self.heads)
        repeats, share = divmod(self.weight, 1)
        example = cache(partial(make_example, given=self.given))
        for doc in docs * int(repeats) + rng.sample(docs, math.ceil(share * len(docs))):
            yield example(doc)


@dataclass(frozen=True)
class Mix:
    corpora: Sequence[Reader]

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for corpus in self.corpora:
            yield from corpus(nlp)


def whole_gold(reader: Reader, nlp: Language) -> list[Doc]:
    """A reader's gold, with each file once and whole, whatever it is given or limited to."""
    distinct: list[Reader] = []
    for part in reader.corpora if isinstance(reader, Mix) else [reader]:
        if isinstance(part, Corpus):
            part = replace(part, given="nothing", limit=0, weight=1.0)
        if part not in distinct:
            distinct.append(part)
    return [example.reference for part in distinct for example in part(nlp)]


def create_corpus(
    path: Path | None,
    given: str = "triggers",
    limit: int = 0,
    crop: Sequence[float] = (),
    max_words: int = 0,
    join: int = 1,
    optional: bool = False,
    triggers_partial: bool = False,
    weight: float = 1.0,
    heads: Sequence[str] | None = None,
) -> Reader:
    """`spacy_arglink.Corpus.v1`; docs/training.md describes the settings."""
    if not 0 <= weight <= MAX_WEIGHT:
        raise ArglinkError(f"The `weight` of {path} must be from 0 to {MAX_WEIGHT}, not {weight}.")
    source = None if path is None else Path(path)
    return Corpus(
        source, given, limit, crop, max_words, join, optional, triggers_partial, weight, heads
    )


def create_mix(*corpora: Reader) -> Reader:
    """`spacy_arglink.Mix.v1`: the examples of several corpora."""
    return Mix(corpora)
