"""Scoring a file of predictions against a file of gold, with no model."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import DiscourseRelation, sense_at
from ..annotations.senses import agreeing
from ..annotations.storage import Offsets, offsets
from ..corpora.events.rams import read_rams
from ..corpora.events.rams_predictions import by_doc_key, read_predictions
from ..errors import ArglinkError
from ..io.docbin import read_docs
from ..io.jsonl import read_jsonl, source_of
from ..tasks.arg_linker.scoring import score_links
from ..tasks.discourse_rel.scoring import score_relations
from ..tasks.event_trigger.scoring import score_found_triggers

_LAYERS = ("events", "discourse_relations")
_SENSE_LEVEL = 2


def score_rams(gold: Path, predictions: Path) -> dict[str, Any]:
    """Links as the RAMS scorer counts them."""
    references = by_doc_key(list(read_rams(gold, spacy.blank("en").vocab)), gold)
    predicted = dict(read_predictions(predictions, references))
    notes: Counter[str] = Counter()
    examples = _examples([(predicted.get(key), doc) for key, doc in references.items()], notes)
    # The file has no event types.
    scores = {k: v for k, v in _links(examples, notes).items() if not k.startswith("typed_")}
    return _report(scores, "link", notes)


def score_jsonl(gold: Path, predictions: Path) -> dict[str, Any]:
    """Events and relations in our own layout. The gold may be a DocBin too."""
    nlp = spacy.blank("en")
    references, predicted = (
        read_docs(path, nlp.vocab)
        if path.is_dir() or path.suffix.lower() == ".spacy"
        else list(read_jsonl(path, nlp))
        for path in (gold, predictions)
    )
    notes: Counter[str] = Counter()
    examples = _examples(_pair_up(predicted, references, predictions), notes)
    layers = []
    for layer in _LAYERS:
        ours, theirs = (_count_annotated(docs, layer) for docs in (predicted, references))
        if ours and theirs:
            layers.append(layer)
        elif theirs:
            notes[f"documents whose `{layer}` were not scored, as no prediction has any"] = theirs
    if not layers:
        raise ArglinkError(
            f"Nothing to score: {gold} and {predictions} do not both have `events`, or both "
            "have `discourse_relations`."
        )
    scores: dict[str, Any] = {}
    if "events" in layers:
        scores |= score_found_triggers(examples) | _links(examples, notes)
    if "discourse_relations" in layers:
        scores |= score_relations(examples) | _relations(examples)
    has_links = bool(scores.get("link_per_role"))
    return _report(scores, "link" if has_links or "relation_f" not in scores else "relation", notes)


def _report(scores: dict[str, Any], name: str, notes: Counter[str]) -> dict[str, Any]:
    precision, recall, f1 = (scores.get(f"{name}_{figure}", 0.0) for figure in "prf")
    headline = {"precision": precision, "recall": recall, "f1": f1, "scored": f"{name}s"}
    return {**headline, **scores, "notes": dict(+notes)}


def _count_annotated(docs: Sequence[Doc], layer: str) -> int:
    return sum(doc._.get(layer) is not None for doc in docs)


def _pair_up(predicted: list[Doc], gold: list[Doc], path: Path) -> list[tuple[Doc | None, Doc]]:
    """By id, or by position where ids are missing or the gold repeats one."""
    ours, theirs = ([source_of(doc).get("id") for doc in docs] for docs in (predicted, gold))
    positions = {str(name): i for i, name in enumerate(theirs)}
    by_id = None not in ours + theirs and len(positions) == len(gold)
    if not by_id and len(predicted) != len(gold):
        raise ArglinkError(
            f"{path}: {len(predicted):,} documents, and the gold has {len(gold):,}. To match "
            "them by name instead of by order, give each its own `id` in both files."
        )
    found: dict[int, Doc] = {}
    for i, (name, doc) in enumerate(zip(ours, predicted, strict=True)):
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
            predicted._.events = predicted._.discourse_relations = None
        examples.append(Example(predicted, gold))
    return examples


def _links(examples: list[Example], notes: Counter[str]) -> dict[str, Any]:
    for example in examples:
        if example.reference._.triggers_partial:
            marked = {offsets(event.trigger) for event in example.reference._.events or ()}
            notes["links not scored, as the partial gold does not mark their trigger"] += sum(
                len(event.arguments)
                for event in example.predicted._.events or ()
                if offsets(event.trigger) not in marked
            )
    return score_links(examples)


def _relations(examples: list[Example]) -> dict[str, float]:
    """Unlike accuracy over the gold pairs, this charges for relations that the gold lacks."""
    score = PRFScore()
    for example in examples:
        if example.reference._.discourse_relations is None:
            continue
        ours, theirs = _by_pair(example.predicted), _by_pair(example.reference)
        for pair, relations in ours.items():
            for relation in relations:
                if right := [gold for gold in theirs[pair] if _agrees(relation, gold)]:
                    theirs[pair].remove(right[0])
                    score.tp += 1
                else:
                    score.fp += 1
        score.fn += sum(map(len, theirs.values()))
    return {"relation_p": score.precision, "relation_r": score.recall, "relation_f": score.fscore}


def _by_pair(doc: Doc) -> defaultdict[tuple[Offsets, Offsets], list[DiscourseRelation]]:
    pairs = defaultdict(list)
    for relation in doc._.discourse_relations or ():
        if relation.kind != "NoRel":
            pairs[offsets(relation.arg1), offsets(relation.arg2)].append(relation)
    return pairs


def _agrees(ours: DiscourseRelation, gold: DiscourseRelation) -> bool:
    if not gold.accepted_senses or not ours.accepted_senses:
        return not gold.accepted_senses and ours.kind == gold.kind
    guess = sense_at(ours.sense or ours.accepted_senses[0], _SENSE_LEVEL)
    return agreeing([guess], gold.accepted_senses, _SENSE_LEVEL)[0]
