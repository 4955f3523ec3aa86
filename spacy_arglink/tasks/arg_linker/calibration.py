"""The linker's calibration: a slope and a shift of the logits, for each source of candidates."""

from __future__ import annotations

import sys
from typing import Any

from spacy.tokens import Doc

from ...pipe.calibration import Predict, fit_platt, is_enough
from .scoring import judge_links
from .types import Source

#: Links are fitted down to this raw score, so that thresholds below the default hold too.
_LOWEST = 0.1


def all_linked(gold: list[Doc]) -> bool:
    """With one trigger a document and only its arguments given, every span has a role."""
    return all(len(doc._.events or ()) <= 1 and "candidates" not in doc.spans for doc in gold)


def fit_sources(
    learnt: dict[str, Any], proposes: bool, gold: list[Doc], predict: Predict
) -> dict[str, list[float]]:
    gold = [doc for doc in gold if doc._.events]
    partial = [doc for doc in gold if doc._.triggers_partial]
    complete = [doc for doc in gold if not doc._.triggers_partial]
    # Of mixed gold, the fully marked texts are like the raw text that proposals are made for.
    for_spans, for_triggers = partial or gold, complete or gold
    source = Source.ARGUMENTS if all_linked(for_spans) else Source.MENTIONS
    runs = [("spans", source, for_spans)]
    if proposes:
        runs.append(("triggers", Source.PROPOSED, for_triggers))
    fits = {}
    for given, source, docs in runs:
        examples = predict(docs, {given: _lenient(learnt, source)})[given]
        judged = [(s, right) for eg in examples for s, right in judge_links(eg) if s is not None]
        if is_enough(judged):
            fits[source.name] = fit_platt(judged)
    return fits


def _lenient(learnt: dict[str, Any], source: Source) -> dict[str, Any]:
    """The settings under which the linker gives the links to fit."""
    if source is not Source.ARGUMENTS:
        return {"threshold": _LOWEST}
    # Every role of every span. The chosen ones are often right only because each span must
    # have a role, and a fit to those would let too many second roles pass.
    roomy = {name: dict.fromkeys(roles, sys.maxsize) for name, roles in learnt["ontology"].items()}
    return {"threshold": 0.0, "second_role_threshold": 0.0, "cfg": {**learnt, "ontology": roomy}}
