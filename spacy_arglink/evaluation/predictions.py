"""Scoring a pipeline on gold documents, with more or less given."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any, NoReturn

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from tqdm import tqdm

from ..encoder.model import get_encoder
from ..errors import ArglinkError
from ..pipe.head import Head
from ..pipe.transformer import ArglinkTransformer
from ..tasks.event_trigger.scoring import score_types
from .gold import as_tasks_know, make_example

_BATCH_DOCS = 16


def predict(
    nlp: Language,
    gold: list[Doc],
    settings: Sequence[str],
    within: Callable[[str], AbstractContextManager[Any]] = nullcontext,
) -> dict[str, list[Example]]:
    """For each setting of `given`, the gold beside its prediction. Text is encoded only once.

    The pipeline runs in the context `within(given)`.
    """
    examples: dict[str, list[Example]] = {given: [] for given in settings}
    heads: list[Head] = components(nlp, Head)
    changes = {
        given: [head.scoring_settings(gold, as_tasks_know(given)) for head in heads]
        for given in settings
    }
    with tqdm(total=len(gold), unit="doc", disable=None, leave=False) as bar:
        for batch in minibatch(gold, _BATCH_DOCS):
            with _remembering(nlp):
                for given, done in examples.items():
                    inputs = [_inputs(nlp, make_example(doc, given).predicted) for doc in batch]
                    with ExitStack() as stack:
                        for head, values in zip(heads, changes[given], strict=True):
                            stack.enter_context(setting([head], **values))
                        stack.enter_context(within(given))
                        done += map(Example, nlp.pipe(inputs), batch)
            bar.update(len(batch))
    return examples


def predict_with(
    nlp: Language, head: Head, gold: list[Doc], changes: Mapping[str, Mapping[str, Any]]
) -> dict[str, list[Example]]:
    """`predict` for each setting of `given` in `changes`, with its changes to one head."""
    return predict(nlp, gold, list(changes), lambda given: setting([head], **changes[given]))


def score(nlp: Language, examples: list[Example], given: str) -> dict[str, Any]:
    if given == "untyped":  # the linker's scores would pass for those at given types
        return score_types(examples) or _nothing_to_score(nlp)
    scores: dict[str, Any] = {}
    for head in components(nlp, Head):
        scores.update(head.score(examples))
    return scores or _nothing_to_score(nlp)


def _nothing_to_score(nlp: Language) -> NoReturn:
    raise ArglinkError(
        f"Nothing to score: the data has no gold for the components {nlp.pipe_names}."
    )


def components(nlp: Language, kind: Any) -> list[Any]:
    return [component for _, component in nlp.pipeline if isinstance(component, kind)]


def _inputs(nlp: Language, doc: Doc) -> Doc:
    """Offer the given spans under the keys that this pipeline's components read."""
    for usual, key in (pair for head in components(nlp, Head) for pair in head.input_keys.items()):
        if key != usual and usual in doc.spans:
            doc.spans[key] = list(doc.spans[usual])
    return doc


@contextmanager
def _remembering(nlp: Language) -> Iterator[None]:
    encoders = [get_encoder(c.model) for c in components(nlp, ArglinkTransformer)]
    for encoder in encoders:
        encoder.memo = {}
    try:
        yield
    finally:
        for encoder in encoders:
            encoder.memo = None


@contextmanager
def setting(heads: Sequence[Head], **values: Any) -> Iterator[None]:
    """Change some settings of these heads for a while."""
    before = [(head, name, getattr(head, name)) for head in heads for name in values]
    for head, name, _ in before:
        setattr(head, name, values[name])
    try:
        yield
    finally:
        for head, name, value in before:
            setattr(head, name, value)
