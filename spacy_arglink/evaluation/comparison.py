"""Scoring a file of predictions against a file of gold, with no model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.coverage import annotates
from ..annotations.layers import LAYERS
from ..annotations.results import write_layer
from ..corpora.conversion import blank
from ..corpora.events.rams import read_rams
from ..corpora.events.rams_predictions import by_doc_key, read_predictions
from ..corpora.spelling import labels_in, near_misses
from ..errors import ArglinkError
from ..io.docbin import read_docs
from ..io.jsonl import read_jsonl, source_of
from ..pipe.task import all_tasks
from ..tasks.arg_linker.scoring import score_link_file


def score_rams(gold: Path, predictions: Path) -> dict[str, Any]:
    """Links as the RAMS scorer counts them."""
    references = by_doc_key(list(read_rams(gold, spacy.blank("en").vocab)), gold)
    predicted = dict(read_predictions(predictions, references))
    notes: Counter[str] = Counter()
    examples = _examples([(predicted.get(key), doc) for key, doc in references.items()], notes)
    # The file has no event types.
    scores = {
        k: v for k, v in score_link_file(examples, notes).items() if not k.startswith("typed_")
    }
    return _report(scores, "link", notes)


def score_jsonl(gold: Path, predictions: Path) -> dict[str, Any]:
    """Each task whose results both files have, in our layout. The gold may be a DocBin too."""
    nlp = blank("en")
    references, predicted = (
        read_docs(path, nlp.vocab)
        if path.is_dir() or path.suffix.lower() == ".spacy"
        else list(read_jsonl(path, nlp))
        for path in (gold, predictions)
    )
    notes: Counter[str] = Counter()
    examples = _examples(_pair_up(predicted, references, predictions), notes)
    scores: dict[str, Any] = {}
    scored = False
    for task in all_tasks():
        annotated = [eg for eg in examples if task.is_annotated(eg.reference)]
        if annotated and any(map(task.is_annotated, predicted)):
            scores |= task.score(annotated, notes)
            scored = True
        elif annotated:
            has_layer = any(annotates(doc, task.layer) for doc in predicted)
            lacking = task.gold if has_layer else task.layer
            note = f"documents whose `{lacking}` were not scored, as no prediction has any"
            notes[note] = max(notes[note], len(annotated))
    if not scored:
        either = ", or ".join(f"both have `{name}`" for name in LAYERS)
        raise ArglinkError(f"Nothing to score: {gold} and {predictions} do not {either}.")
    return _report(scores, _headline(scores), notes)


def _headline(scores: dict[str, Any]) -> str:
    """Links if there are any, else relations, else whatever has an F1."""
    if scores.get("link_per_role"):
        return "link"
    names = ["relation", "link", *(name for task in all_tasks() for name in task.totals)]
    return next((name for name in names if f"{name}_f" in scores), "link")


def _report(scores: dict[str, Any], name: str, notes: Counter[str]) -> dict[str, Any]:
    precision, recall, f1 = (scores.get(f"{name}_{figure}", 0.0) for figure in "prf")
    headline = {"precision": precision, "recall": recall, "f1": f1, "scored": f"{name}s"}
    return {**headline, **scores, "notes": dict(+notes)}


def _pair_up(predicted: list[Doc], gold: list[Doc], path: Path) -> list[tuple[Doc | None, Doc]]:
    """By id, or by position where ids are missing or the gold repeats one."""
    predicted_ids, gold_ids = (
        [source_of(doc).get("id") for doc in docs] for docs in (predicted, gold)
    )
    positions = {str(name): i for i, name in enumerate(gold_ids)}
    by_id = None not in predicted_ids + gold_ids and len(positions) == len(gold)
    if not by_id and len(predicted) != len(gold):
        raise ArglinkError(
            f"{path}: {len(predicted):,} documents, and the gold has {len(gold):,}. To match "
            "them by name instead of by order, give each its own `id` in both files."
        )
    found: dict[int, Doc] = {}
    for i, (name, doc) in enumerate(zip(predicted_ids, predicted, strict=True)):
        place = f"{path}, document {name if by_id else i + 1!r}"
        if (position := positions.get(str(name)) if by_id else i) is None:
            raise ArglinkError(f"{place}: the gold has no document with this id.")
        if found.setdefault(position, doc) is not doc:
            raise ArglinkError(f"{place}: it is listed twice.")
        if doc.text != gold[position].text:
            raise ArglinkError(f"{place}: its text is not the gold's, so offsets cannot match.")
    return [(found.get(i), doc) for i, doc in enumerate(gold)]


def _examples(pairs: Sequence[tuple[Doc | None, Doc]], notes: Counter[str]) -> list[Example]:
    examples = []
    for predicted, gold in pairs:
        if predicted is None:
            notes["gold documents without a prediction, counted as missed"] += 1
            predicted = gold.copy()
            for layer in LAYERS.values():
                write_layer(layer, predicted, None)
        examples.append(Example(predicted, gold))
    gold_labels = labels_in(example.reference for example in examples)
    notes.update(near_misses(gold_labels, labels_in(example.predicted for example in examples)))
    return examples
