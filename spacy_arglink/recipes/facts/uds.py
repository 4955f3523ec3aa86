"""Whether the verbs of the English Web Treebank happened, by the raters of UDS."""

from __future__ import annotations

import json
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ...annotations import Event
from ...errors import ArglinkError
from ...pipe.fact_head import UNTYPED
from ...tasks.event_status.gold import NOT_ACTUAL
from .propbank import Passage

_ARCHIVE = "uds/decomp/data/2.0/raw/sentence/annotations/factuality.zip"
#: A lone rater's answer is trained on from this confidence, on the scale from 0 to 4.
_CONFIDENT = 3


class Answer(NamedTuple):
    happened: bool
    confidence: int


#: By the number of a sentence in its split, then by that of a word in it; both from 1.
Ratings = dict[int, dict[int, list[Answer]]]


def read_ratings(assets: Path) -> dict[str, Ratings]:
    """For train, dev and test."""
    path, ratings = assets / _ARCHIVE, dict[str, Ratings]()
    try:
        with zipfile.ZipFile(path) as archive:
            sentences = json.loads(archive.read("factuality.json"))["data"]
        for name, verb in (item for verbs in sentences.values() for item in verbs.items()):
            _, split, sentence, _, _, word = name.split("-")
            rated = verb["factuality"]["factual"]
            ratings.setdefault(split, {}).setdefault(int(sentence), {})[int(word)] = [
                Answer(bool(value), rated["confidence"][rater])
                for rater, value in rated["value"].items()
            ]
    except (OSError, zipfile.BadZipFile, KeyError, ValueError) as error:
        raise ArglinkError(f"{path}: cannot read UDS's ratings: {error}. Fetch uds.") from None
    return ratings


def for_scoring(passage: Passage, ratings: Ratings, notes: Counter[str]) -> Doc:
    """Only what UDS says, and only of verbs with two or more raters, who all agree."""
    labels: dict[int, str] = {}
    for i, answers in _agreed(passage, ratings, notes):
        if len(answers) > 1:
            labels[i] = "actual" if answers[0].happened else NOT_ACTUAL
        else:
            notes["verbs left out, with one rater"] += 1
    return _labelled(passage.doc, labels)


def for_training(
    passage: Passage, ratings: Ratings, held_out: Collection[str], notes: Counter[str]
) -> Doc:
    """PropBank's negations and modals settle what "did not happen" means, where there is one.

    Sentences whose text is in `held_out` get no labels.
    """
    doc = passage.doc
    roles = {p.word.start: {role.label_ for role in p.roles} for p in passage.predicates or ()}
    # UDS rates no nouns or adjectives.
    labels = {
        p.word.start: "negated"
        for p in passage.predicates or ()
        if not p.tag.startswith("V") and "ARGM-NEG" in roles[p.word.start]
    }
    for i, answers in _agreed(passage, ratings, notes):
        cues = roles.get(i, set())
        if len(answers) == 1 and answers[0].confidence < _CONFIDENT:
            notes["verbs left out, with one unsure rater"] += 1
        elif answers[0].happened and "ARGM-NEG" in cues:
            notes["verbs left out, as negated but rated as happening"] += 1
        elif answers[0].happened:
            labels[i] = "actual"
        elif "ARGM-NEG" in cues:
            labels[i] = "negated"
        else:
            labels[i] = "possible" if "ARGM-MOD" in cues else NOT_ACTUAL
    repeated = [i for i in labels if doc[i].sent.text in held_out]
    notes["words left out, in a sentence of dev or test"] += len(repeated)
    return _labelled(doc, {i: label for i, label in labels.items() if i not in repeated})


def _agreed(
    passage: Passage, ratings: Ratings, notes: Counter[str]
) -> Iterator[tuple[int, list[Answer]]]:
    for number, sentence in enumerate(passage.doc.sents, passage.first_sentence):
        for word, answers in ratings.get(number, {}).items():
            if word > len(sentence):
                raise ArglinkError(f"UDS rates word {word} of {sentence.text!r}, which has fewer.")
            if len({answer.happened for answer in answers}) == 1:
                yield sentence.start + word - 1, answers
            else:
                notes["verbs left out, as the raters disagree"] += 1


def _labelled(doc: Doc, labels: dict[int, str]) -> Doc:
    triggers = {Span(doc, i, i + 1): labels[i] for i in sorted(labels)}
    doc._.events = [
        Event(trigger=trigger, type=UNTYPED, status=None if label == NOT_ACTUAL else label)
        for trigger, label in triggers.items()
    ]
    doc.spans[NOT_ACTUAL] = [span for span, label in triggers.items() if label == NOT_ACTUAL]
    doc._.triggers_partial = True
    doc._.gold_fields = {"events.status": True, "events.arguments": False}
    return doc
