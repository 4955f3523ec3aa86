"""Scores for prediction files in the formats of the CoNLL-2016 and DISRPT shared tasks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import zip_longest
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict

from ..corpora.discourse.conll16 import Labelled
from ..corpora.discourse.connectives import marked_ranges
from ..corpora.discourse.disrpt import KEY_COLUMNS, read_rows
from ..corpora.discourse.label_sets import LABEL_SETS
from ..corpora.discourse.treebank import read_sentences
from ..corpora.reading import read_records
from ..corpora.spelling import near_misses
from ..errors import ArglinkError
from ..io.files import read_text
from ..io.validation import Integer, JsonObject
from ..pipe.metrics import label_scores, precision_recall_f

#: Gold has five numbers a token, and a system's output only the third of them.
TokenNumber = Annotated[
    Integer, BeforeValidator(lambda v: v[2] if isinstance(v, list) and len(v) == 5 else v)
]


class Tokens(JsonObject):
    model_config = ConfigDict(frozen=True)  # so that it can be a key

    TokenList: tuple[TokenNumber, ...]


class OptionalTokens(Tokens):
    TokenList: tuple[TokenNumber, ...] = ()


class Entry(Labelled):
    Arg1: Tokens
    Arg2: Tokens
    Connective: OptionalTokens = OptionalTokens()


_ARGUMENTS = {
    "arg1": attrgetter("document", "Arg1"),
    "arg2": attrgetter("document", "Arg2"),
    "arguments": attrgetter("document", "Arg1", "Arg2"),
}


def score_conll16(gold: Path, predictions: Path) -> dict[str, Any]:
    """A prediction is right if it has a gold relation's exact tokens and one of its senses.

    `explicit` and `non_explicit` hold the same figures for those relations alone.
    """
    wanted = [entry for _, entry in read_records(gold, Entry, "relation")]
    found, is_empty = [], not read_text(predictions).strip()
    for place, entry in () if is_empty else read_records(predictions, Entry, "relation"):
        if len(entry.senses) > 1:
            raise ArglinkError(f"{place}.Sense: expected one sense, found {len(entry.senses)}.")
        found.append(entry)
    if found and not {entry.document for entry in found} & {entry.document for entry in wanted}:
        raise ArglinkError(f"{predictions}: none of its documents is in {gold}.")
    # The Chinese senses have one level, and all of them are scored.
    english = any("." in sense for entry in wanted for sense in entry.senses)
    valid = LABEL_SETS["conll16"].labels if english else None
    scores = _score_entries(wanted, found, valid)
    notes = near_misses(*([s for e in entries for s in e.senses] for entries in (wanted, found)))
    notes["gold relations not scored: their sense is not among the 15"] = scores["unscored"]
    if +notes:
        scores["notes"] = dict(+notes)
    for name, explicit in (("explicit", True), ("non_explicit", False)):
        scores[name] = _score_entries(
            [entry for entry in wanted if (entry.kind == "Explicit") == explicit],
            [entry for entry in found if (entry.kind == "Explicit") == explicit],
            valid,
        )
    connectives = (
        [
            (e.document, e.Connective)
            for e in side
            if e.kind == "Explicit" and e.Connective.TokenList
        ]
        for side in (wanted, found)
    )
    return scores | {"connective": _overlap(*connectives)}


def score_disrpt(gold: Path, predictions: Path) -> dict[str, Any]:
    """The `label` column, row by row. Every row has one, so all three figures are the accuracy."""
    if gold.suffix.lower() in (".conllu", ".tok"):
        return _score_connectives(gold, predictions)
    wanted, found = (list(read_rows(path, (*KEY_COLUMNS, "label"))) for path in (gold, predictions))
    if not wanted:
        raise ArglinkError(f"{gold}: there are no relations in this file.")
    if len(found) != len(wanted):
        raise ArglinkError(f"{predictions}: {len(found)} relations, but {len(wanted)} in {gold}.")
    for gold_row, predicted in zip(wanted, found, strict=True):
        if any(gold_row.cells[key] != predicted.cells[key] for key in KEY_COLUMNS):
            raise ArglinkError(
                f"{predicted.place}: the document or the units differ from those of "
                f"{gold_row.place}. Keep the rows in the gold's order."
            )
        if gold_row.cells["label"] in ("", "_"):
            raise ArglinkError(f"{gold_row.place}: the gold has no label.")
    right, guessed = ([row.cells["label"] for row in rows] for rows in (wanted, found))
    scores = label_scores([[label] for label in right], [label or None for label in guessed])
    if notes := near_misses(right, guessed):
        scores["notes"] = dict(notes)
    return dict.fromkeys(("precision", "recall", "f1"), scores["accuracy"]) | scores


def _score_connectives(gold: Path, predictions: Path) -> dict[str, Any]:
    """DISRPT's connective detection: a span is right if both its ends are."""
    sides = [read_sentences(path) for path in (gold, predictions)]
    forms = [
        [w["form"] for each in side for w in each if isinstance(w["id"], int)] for side in sides
    ]
    for number, (wanted, found) in enumerate(zip_longest(*forms), 1):
        if wanted != found:
            ours, theirs = (repr(form) if form else "missing" for form in (found, wanted))
            raise ArglinkError(
                f"{predictions}: token {number:,} is {ours}, but {theirs} in {gold}."
            )
    marked, tagged = map(marked_ranges, sides)
    if not marked:
        raise ArglinkError(f"{gold}: no token has Conn=B-conn or Seg=B-Conn in its last column.")
    scores = _overlap(marked, tagged)
    return {**scores, "connective": scores}


def _overlap(gold: Iterable[Hashable], predictions: Iterable[Hashable]) -> dict[str, float]:
    wanted, found = Counter(gold), Counter(predictions)
    figures = precision_recall_f((wanted & found).total(), found.total(), wanted.total())
    return dict(zip(("precision", "recall", "f1"), figures, strict=True))


def _score_entries(
    gold: Sequence[Entry], predictions: Sequence[Entry], valid: Sequence[str] | None
) -> dict[str, Any]:
    unclaimed: dict[tuple[Any, ...], list[str]] = {}
    for entry in predictions:
        unclaimed.setdefault((entry.document, entry.Arg1, entry.Arg2), []).append(entry.senses[0])
    # Two relations may join the same arguments, so the right senses are handed out first.
    guesses: dict[int, str] = {}
    for only_right in (True, False):
        for i, entry in sorted(enumerate(gold), key=lambda item: len(item[1].senses)):
            senses = unclaimed.get((entry.document, entry.Arg1, entry.Arg2), [])
            fitting = [sense for sense in senses if sense in entry.senses or not only_right]
            if fitting and i not in guesses:
                guesses[i] = fitting[0]
                senses.remove(fitting[0])
    scored = [i for i, entry in enumerate(gold) if valid is None or entry.senses[0] in valid]
    right = sum(guesses.get(i) in gold[i].senses for i in scored)
    predicted = sum(i in guesses for i in scored) + sum(map(len, unclaimed.values()))
    precision, recall, f1 = precision_recall_f(right, predicted, len(scored))
    return {
        "precision": precision,
        "recall": recall,
        "f1": f1,
        **label_scores([gold[i].senses for i in scored], [guesses.get(i) for i in scored]),
        "unscored": len(gold) - len(scored),
        **{
            name: _overlap(map(key, gold), map(key, predictions))
            for name, key in _ARGUMENTS.items()
        },
    }
