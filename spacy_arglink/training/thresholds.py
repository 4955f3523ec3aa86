"""Choosing each head's thresholds on dev data, for the scores that its task selects by."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import cache, partial

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from wasabi import msg

from ..evaluation.predictions import components, predict, setting
from ..pipe.head import Head
from ..pipe.task import InitRequest

GRID = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
#: The search in one direction ends after this many values in a row that score below the best.
PATIENCE = 2
#: A head that scores less at best has learnt nothing. Guessing at everything would then win, and
#: flood the later heads with results.
LEAST_SCORE = 0.05

Weights = Mapping[str, float | None]


def tune_thresholds(nlp: Language, gold: list[Doc], exclude: Collection[str] = ()) -> bool:
    """Whether a head was tuned. Heads go in order, each on the output of those tuned before it.

    A threshold is a setting whose name ends in "threshold". It changes in the config too.
    """
    tuned = False
    givens: dict[str, None] = {}
    for head in components(nlp, Head):
        own = [doc for doc in gold if head.learns_from(doc)]
        setup = head.task.setup(InitRequest(own))
        givens |= dict.fromkeys(setup.dev_given if setup else ())
        section = nlp.get_pipe_config(head.name)
        names = [name for name in section if name.endswith("threshold") and hasattr(head, name)]
        if not names or head.name in exclude:
            continue
        if setup is None:
            msg.warn(f"{head.name} keeps its thresholds: dev has no gold for it.")
            continue
        msg.text(f"Tuning {head.name} on {len(own):,} documents")
        # Without the later components, the cleaner among them, the Docs keep their vectors.
        with nlp.select_pipes(disable=nlp.pipe_names[nlp.pipe_names.index(head.name) + 1 :]):
            examples = predict(nlp, own, list(givens))
        for name in names:
            score = cache(partial(_score, head, examples, setup.score_weights, name))
            if (before := score(old := getattr(head, name))) is None:
                msg.warn(f"{head.name} keeps its {name}: dev marks only some of what it finds.")
                continue
            new = best_value(score, old)
            if (score(new) or 0.0) < LEAST_SCORE:
                msg.warn(f"{head.name} keeps its {name}: it gets next to nothing right at any.")
                continue
            section[name] = new
            setattr(head, name, new)
            change = f"{old} -> {new}" if new != old else f"stays {old}"
            msg.good(f"{head.name}: {name} {change}, dev score {before:.3f} -> {score(new):.3f}")
            tuned = True
    return tuned


def best_value(score: Callable[[float], float | None], start: float) -> float:
    """Walk down and up the grid from `start`. Of equal values, the first found wins."""
    best = start
    for values in ([v for v in reversed(GRID) if v < start], [v for v in GRID if v > start]):
        worse = 0
        for value in values:
            gain = (score(value) or 0.0) - (score(best) or 0.0)
            best = value if gain > 0 else best
            if (worse := worse + 1 if gain < 0 else 0) == PATIENCE:
                break
    return best


def _score(
    head: Head, examples: dict[str, list[Example]], weights: Weights, name: str, value: float
) -> float | None:
    """The weighted mean of the head's scores with one setting changed. None if it has none."""
    for given, group in examples.items():
        changes = head.scoring_settings([example.reference for example in group], given)
        with setting([head], **changes, **{name: value}):
            list(head.pipe(example.predicted for example in group))
    scores = head.score([example for group in examples.values() for example in group])
    known = {key: w for key, w in weights.items() if w and scores.get(key) is not None}
    return sum(w * scores[key] for key, w in known.items()) / sum(known.values()) if known else None
