"""The learning curve of `teach`, beside logistic regression: python benchmarks/teach.py GENEVA."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Annotated

import numpy
import typer
from sklearn.linear_model import LogisticRegression
from spacy.scorer import PRFScore
from spacy.tokens import Doc

import spacy_arglink
from spacy_arglink import Event
from spacy_arglink.corpora.conversion import blank, read_corpus
from spacy_arglink.evaluation.gold import make_example
from spacy_arglink.teaching.base import Base

#: Frequent types that are like none of the shipped ones.
TYPES = [
    "Action",
    "Assistance",
    "Causation",
    "Cause_to_make_progress",
    "Education_teaching",
    "Presence",
    "Process_start",
    "Research",
    "Supply",
    "Using",
]
#: The baseline's inverse penalties and thresholds, chosen on dev at 20 examples a type.
TRIGGER_C, TRIGGER_THRESHOLD, LINK_C, LINK_THRESHOLD = 0.1, 0.25, 0.03, 0.1
DISTANCES = (-20, -12, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 13, 21)

Vectors = dict[str, numpy.ndarray]  # by a sentence's text


def read(folder: Path, split: str) -> list[Doc]:
    docs = read_corpus(folder / "data" / f"{split}.json", blank("en")).docs
    for doc in docs:
        doc.spans.clear()
        doc._.events = [event for event in doc._.events if event.type in TYPES]
    return docs


def draw(docs: Sequence[Doc], size: int, seed: int) -> list[Doc]:
    """Random sentences with events, until each type has `size` examples."""
    left = [(doc, [event.type for event in doc._.events]) for doc in docs]
    random.Random(seed).shuffle(left)
    chosen, counts = [], Counter[str]()
    for doc, types in left:
        if any(counts[name] < size for name in types):
            chosen.append(doc)
            counts.update(types)
    return chosen


def triggers(docs: Sequence[Doc]) -> set[tuple]:
    return {(i, *_key(event)) for i, doc in enumerate(docs) for event in doc._.events}


def links(docs: Sequence[Doc]) -> set[tuple]:
    """Each ends with its argument's start."""
    return {
        (i, *_key(event), argument.role, argument.span.end, argument.span.start)
        for i, doc in enumerate(docs)
        for event in doc._.events
        for argument in event.arguments
    }


def by_last_word(found: set[tuple]) -> set[tuple]:
    return {link[:-1] for link in found}


def f1(found: set[tuple], gold: set[tuple]) -> float:
    score = PRFScore()
    score.score_set(found, gold)
    return 100 * score.fscore


def regress_triggers(train: list[Doc], test: list[Doc], vectors: Vectors) -> Iterator[tuple]:
    """Each word's likeliest type, and then its probability."""
    labels = []
    for doc in train:
        marked = {token.i: event.type for event in doc._.events for token in event.trigger}
        labels += [marked.get(token.i, "") for token in doc]
    model = LogisticRegression(C=TRIGGER_C, max_iter=200)
    model.fit(numpy.concatenate([vectors[doc.text] for doc in train]), labels)
    for i, doc in enumerate(test):
        for word, label, score in _likeliest(model, vectors[doc.text]):
            yield i, word, word + 1, label, score


def regress_links(train: list[Doc], test: list[Doc], vectors: Vectors) -> Iterator[tuple]:
    """Each word's likeliest role as an argument's last word, with a model for each type."""

    def features(event: Event) -> numpy.ndarray:
        words = vectors[event.trigger.doc.text]
        places = numpy.digitize(numpy.arange(len(words)) - event.trigger.start, DISTANCES)
        return numpy.hstack([words, 3 * numpy.eye(len(DISTANCES) + 1, dtype="f")[places]])

    for name in TYPES:
        events = [event for doc in train for event in doc._.events if event.type == name]
        labels = []
        for event in events:
            marked = {argument.span.end - 1: argument.role for argument in event.arguments}
            labels += [marked.get(token.i, "") for token in event.trigger.doc]
        model = LogisticRegression(C=LINK_C, max_iter=200)
        model.fit(numpy.concatenate(list(map(features, events))), labels)
        for i, doc in enumerate(test):
            for event in (event for event in doc._.events if event.type == name):
                for word, role, score in _likeliest(model, features(event)):
                    yield i, *_key(event), role, word + 1, score


def passing(scored: Iterator[tuple], threshold: float) -> set[tuple]:
    return {entry[:-1] for entry in scored if entry[-1] >= threshold}


def measure(train: list[Doc], test: list[Doc], vectors: Vectors, weights: str) -> dict[str, float]:
    nlp = spacy_arglink.teach(train, alone=True, weights=weights, verbose=False)
    nlp.select_pipes(enable=["arglink_transformer", "event_trigger", "arg_linker"])
    found, linked = (
        list(nlp.pipe(make_example(doc, given).predicted for doc in test))
        for given in ("nothing", "triggers")
    )
    words = passing(regress_triggers(train, test, vectors), TRIGGER_THRESHOLD)
    last_words = passing(regress_links(train, test, vectors), LINK_THRESHOLD)
    gold = links(test)
    return {
        "triggers, regression": f1(words, triggers(test)),
        "triggers, teach": f1(triggers(found), triggers(test)),
        "links by last word, regression": f1(last_words, by_last_word(gold)),
        "links by last word, teach": f1(by_last_word(links(linked)), by_last_word(gold)),
        "exact links, teach": f1(links(linked), gold),
        "exact links at found triggers, teach": f1(links(found), gold),
    }


def _key(event: Event) -> tuple[int, int, str]:
    return event.trigger.start, event.trigger.end, event.type


def _likeliest(model: LogisticRegression, rows: numpy.ndarray) -> Iterator[tuple[int, str, float]]:
    for word, scores in enumerate(model.predict_proba(rows)[:, 1:]):  # "" is the first class
        yield word, str(model.classes_[1 + scores.argmax()]), scores.max()


def main(
    geneva: Path,
    split: str = "val",
    size: Annotated[list[int] | None, typer.Option(help="By default 5, 20 and 50.")] = None,
    draws: int = 3,
    weights: str = "base",
) -> None:
    scored = {name: read(geneva, name) for name in ("val", "test")}
    seen = {doc.text for docs in scored.values() for doc in docs}
    pool = list({doc.text: doc for doc in read(geneva, "train") if doc.text not in seen}.values())
    test, base = scored[split], Base(weights)
    base.encoder.memo = {}  # every taught pipeline shares this encoder
    docs = [*test, *(doc for doc in pool if doc._.events)]
    encoded = map(numpy.asarray, base.layer().predict(docs))
    vectors = dict(zip((doc.text for doc in docs), encoded, strict=True))
    typer.echo(f"{len(test)} sentences, {len(triggers(test))} triggers, {len(links(test))} links")
    for examples in size or (5, 20, 50):
        scores = defaultdict(list)
        for seed in range(draws):
            train = draw(pool, examples, seed)
            for name, score in measure(train, test, vectors, weights).items():
                scores[name].append(score)
        typer.echo(f"{examples} a type (last draw: {len(triggers(train))} in {len(train)} lines)")
        for name, values in scores.items():
            spread = f" ± {stdev(values):.1f}" if draws > 1 else ""
            typer.echo(f"  {name:38}{mean(values):.1f}{spread}")


if __name__ == "__main__":
    typer.run(main)
