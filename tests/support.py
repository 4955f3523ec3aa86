"""Tiny pipelines and the fixture corpora."""

import inspect
from collections import Counter
from pathlib import Path

import pytest
import spacy
from spacy.language import Language
from thinc.api import Adam, fix_random_seed

from spacy_arglink import to_dict
from spacy_arglink.corpora.discourse.gum import read_gum
from spacy_arglink.corpora.events.rams import read_rams
from spacy_arglink.evaluation.gold import make_example, read_gold
from spacy_arglink.pipe.task import all_tasks
from spacy_arglink.training.passages import join

ROOT = Path(__file__).parent.parent
CORPORA = ROOT / "tests/fixtures/corpora"
ONTOLOGY = CORPORA / "rams/scorer/event_role_multiplicities.txt"
LISTENER = {"@architectures": "spacy_arglink.Listener.v1"}
HEADS = [task.name for task in all_tasks()]
#: The sizes of a tiny model. Each head takes those that its architecture has.
TINY = {"width": 32, "context_layers": 1, "set_layers": 1, "filters": 8}
TEXT = "The night was calm. Raiders attacked the old mill in Varn. Nobody saw them leave."


def tiny_sizes(head):
    model = Language.get_factory_meta(head).default_config["model"]
    settings = inspect.signature(
        spacy.registry.architectures.get(model["@architectures"])
    ).parameters
    sizes = {**TINY, "width": 16} if "perspectives" in settings else TINY  # it grows with both
    return {name: size for name, size in sizes.items() if name in settings}


def tiny_pipeline(encoder, heads=tuple(HEADS), tok2vec=LISTENER, **settings):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    if encoder is not None:
        model = {"name": str(encoder), "frozen_layers": 1, "adapter_rank": 4, "window": 48}
        nlp.add_pipe("arglink_transformer", config={"model": {**model, **settings}})
    for name in heads:
        nlp.add_pipe(name, config={"model": {**tiny_sizes(name), "tok2vec": tok2vec}})
    nlp.add_pipe("arglink_cleaner")
    return nlp


def event_gold(vocab):
    return list(read_rams(CORPORA / "rams/data/train.jsonlines", vocab))


def discourse_gold(vocab):
    return list(read_gum(CORPORA / "gum", "train", vocab, Counter()))


def fact_gold(vocab):
    """Short texts with statuses, times, dates, referents and incidents."""
    return read_gold(ROOT / "tests/fixtures/facts.jsonl", spacy.blank("en", vocab=vocab))


def predicate_gold(vocab):
    return read_gold(ROOT / "tests/fixtures/predicates.jsonl", spacy.blank("en", vocab=vocab))


def clause_gold(vocab):
    return read_gold(ROOT / "tests/fixtures/clauses.jsonl", spacy.blank("en", vocab=vocab))


def all_gold(vocab):
    readers = (event_gold, discourse_gold, fact_gold, clause_gold, predicate_gold)
    return [doc for read in readers for doc in read(vocab)]


def examples(docs, given="triggers"):
    return [make_example(doc, given) for doc in docs]


def fit(nlp, steps, gold=None):
    if gold is None:
        events = event_gold(nlp.vocab)
        gold = [*events, *join(events[:2], lambda: 2), *discourse_gold(nlp.vocab)]
        gold += fact_gold(nlp.vocab) + clause_gold(nlp.vocab) + predicate_gold(nlp.vocab)
    batch = examples(gold)
    optimizer = nlp.initialize(lambda: batch, sgd=Adam(0.008))
    for _ in range(steps):
        nlp.update(batch, sgd=optimizer)
    return nlp


def links(event):
    return sorted((argument.role, argument.span.text) for argument in event.arguments)


def close_to(value):
    """Nested data whose floats compare up to rounding."""
    if isinstance(value, dict):
        return {key: close_to(item) for key, item in value.items()}
    if isinstance(value, list):
        return [close_to(item) for item in value]
    return pytest.approx(value, abs=1e-3) if isinstance(value, float) else value


def assert_same(doc, expected):
    assert to_dict(doc) == close_to(to_dict(expected))
