"""Pairs of mentions in one incident, on ECB+ with given triggers, beside the same-lemma baseline.

python benchmarks/heads/event_links.py --help. The baseline needs en_core_web_sm.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import spacy
import typer
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_arglink import Event, Incident
from spacy_arglink.evaluation.gold import read_gold
from spacy_arglink.evaluation.predictions import predict
from spacy_arglink.pretrained.loader import load_model
from spacy_arglink.tasks.event_links.scoring import score_incidents

ALONE = ["arglink_transformer", "event_links", "arglink_cleaner"]


def grouped(parsed: Doc, gold: Doc, key: Callable[[Span], str]) -> Example:
    doc, groups = parsed.copy(), dict[str, list[Event]]()
    triggers = [doc[event.trigger.start : event.trigger.end] for event in gold._.events]
    doc._.events = [Event(trigger=trigger, type="event") for trigger in triggers]
    for event in doc._.events:
        groups.setdefault(key(event.trigger).lower(), []).append(event)
    doc._.incidents = [Incident(events=events) for events in groups.values()]
    return Example(doc, gold)


def main(
    corpus: Annotated[Path, typer.Argument(help="The folder that convert-facts wrote.")],
    model: str = "spacy_arglink",
    split: str = "dev",
) -> None:
    nlp, parser = load_model(model), spacy.load("en_core_web_sm", exclude=["ner"])
    gold = read_gold(corpus / f"ecb-incidents-{split}.spacy", nlp)
    bare = (
        Doc(parser.vocab, [t.text for t in doc], [bool(t.whitespace_) for t in doc]) for doc in gold
    )
    parsed = list(zip(parser.pipe(bare), gold, strict=True))
    whole = [name for name in nlp.pipe_names if name != "discourse_rel"]
    examples = predict(
        nlp,
        gold,
        ["untyped", "triggers"],  # every gold trigger has the type "event"
        lambda given: nlp.select_pipes(enable=whole if given == "untyped" else ALONE),
    )
    results = {
        "same lemmas": [grouped(*docs, lambda span: span.lemma_) for docs in parsed],
        "same head lemma": [grouped(*docs, lambda span: span.root.lemma_) for docs in parsed],
        "whole pipeline": examples["untyped"],
        "event_links alone": examples["triggers"],
    }
    print(json.dumps({name: score_incidents(found) for name, found in results.items()}, indent=2))


if __name__ == "__main__":
    typer.run(main)
