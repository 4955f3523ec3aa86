"""Corpus readers. `spacy.Corpus` would lose the sentences and the given spans."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations.groups import UNTYPED_TRIGGERS, mark_partial, read_group, set_candidates
from ..errors import ArglinkError
from ..events.nesting import merged
from ..formats.docbin import read_docs
from ..formats.jsonl import read_jsonl
from ..sentences import has_sentences
from . import passages

GIVEN = ("nothing", "untyped", "triggers", "spans")

Reader = Callable[[Language], Iterable[Example]]


def make_example(reference: Doc, given: str) -> Example:
    """Pair gold with a Doc that has its tokens and only the inputs that `given` names."""
    if given not in GIVEN:
        raise ArglinkError(f"`given` must be one of {', '.join(GIVEN)}, not {given!r}.")
    keep_sentences = given != "nothing" and has_sentences(reference)
    doc = Doc(
        reference.vocab,
        words=[token.text for token in reference],
        spaces=[bool(token.whitespace_) for token in reference],
        sent_starts=[bool(t.is_sent_start) for t in reference] if keep_sentences else None,
    )
    events, relations = reference._.events, reference._.discourse_relations

    def copy(span: Span, label: str = "") -> Span:
        return Span(doc, span.start, span.end, label=label)

    # Where there is no gold to score against, an empty group spares the component its work.
    if given != "nothing" or events is None:
        triggers = [(e.trigger, "" if given == "untyped" else e.type) for e in merged(events or ())]
        doc.spans["triggers"] = [copy(*trigger) for trigger in dict.fromkeys(triggers)]
    if given != "nothing" or relations is None:
        doc.spans["discourse_arg1"] = [copy(relation.arg1) for relation in relations or ()]
        doc.spans["discourse_arg2"] = [copy(relation.arg2) for relation in relations or ()]
    if given == "spans":
        spans = [argument.span for event in events or () for argument in event.arguments]
        if "candidates" in reference.spans:
            spans = read_group(reference, "candidates")
        set_candidates(doc, spans)
    return Example(doc, reference)


def read_gold(path: Path, nlp: Language) -> list[Doc]:
    """The documents of a DocBin, of a folder of them, or of our JSON Lines."""
    is_json = path.suffix.lower() in (".jsonl", ".json")
    docs = list(read_jsonl(path, nlp)) if is_json else read_docs(path, nlp.vocab)
    if not any(map(_has_gold, docs)):
        raise ArglinkError(
            f"{path}: no document has doc._.events or doc._.discourse_relations. "
            "A DocBin keeps them only with store_user_data=True."
        )
    return docs


def _has_gold(doc: Doc) -> bool:
    results = doc._.events, doc._.discourse_relations
    return results != (None, None) or UNTYPED_TRIGGERS in doc.spans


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

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self.path is None:
            if self.optional:
                return
            raise ArglinkError("A corpus has no path. Set it in the config's [paths].")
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
        for doc in docs:
            yield make_example(doc, self.given)


@dataclass(frozen=True)
class Mix:
    corpora: Sequence[Reader]

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for corpus in self.corpora:
            yield from corpus(nlp)


def create_corpus(
    path: Path | None,
    given: str = "triggers",
    limit: int = 0,
    crop: Sequence[float] = (),
    max_words: int = 0,
    join: int = 1,
    optional: bool = False,
    triggers_partial: bool = False,
) -> Reader:
    """`spacy_arglink.Corpus.v1`; docs/training.md describes the settings."""
    source = None if path is None else Path(path)
    return Corpus(source, given, limit, crop, max_words, join, optional, triggers_partial)


def create_mix(*corpora: Reader) -> Reader:
    """`spacy_arglink.Mix.v1`: the examples of several corpora."""
    return Mix(corpora)
