"""What `arglink evaluate` does not measure: python benchmarks/raw_text.py --help."""

from __future__ import annotations

import json
import random
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_arglink import Event
from spacy_arglink.annotations.storage import offsets
from spacy_arglink.evaluation.gold import make_example, read_gold
from spacy_arglink.evaluation.intervals import bootstrap
from spacy_arglink.io.json_text import read_json_lines
from spacy_arglink.io.jsonl import source_of
from spacy_arglink.pipe.metrics import share
from spacy_arglink.pretrained.loader import load_model
from spacy_arglink.tasks.arg_linker.scoring import score_links
from spacy_arglink.tasks.event_trigger.scoring import score_found_triggers

HERE = Path(__file__).parent
JUDGED = HERE / "gum-dev-triggers.jsonl"
SAMPLE = 200


def other_ontology(nlp: Language, gold: list[Doc], rams_train: list[Doc]) -> dict[str, Any]:
    """Trigger identification, against every word that is a trigger in RAMS's training data."""
    known = {event.trigger.text.lower() for doc in rams_train for event in doc._.events}
    listed = [make_example(doc, "nothing") for doc in gold]
    for example in listed:
        doc = example.predicted
        doc._.events = [
            Event(trigger=doc[t.i : t.i + 1], type="-") for t in doc if t.lower_ in known
        ]
    ours = map(Example, nlp.pipe(make_example(doc, "nothing").predicted for doc in gold), gold)
    return {"pipeline": _triggers(ours), "word list": _triggers(listed)}


def adjacent_kinds(nlp: Language, gold: list[Doc]) -> dict[str, Any]:
    """Our tokens and sentences. A pair is judged if a gold relation leads from one to the other."""
    documents, kinds, pairs = [], Counter[str](), 0
    for ours, theirs in zip(nlp.pipe(doc.text for doc in gold), gold, strict=True):
        documents.append(Counter[bool]())
        for pair in ours._.discourse_relations:
            pairs += 1
            if right := {
                relation.kind
                for relation in theirs._.discourse_relations
                if pair.arg1.start_char < relation.arg1.end_char <= pair.arg1.end_char
                and pair.arg2.start_char <= relation.arg2.start_char < pair.arg2.end_char
            }:
                documents[-1][pair.kind in right] += 1
                kinds.update(right)
    judged = sum(counts.total() for counts in documents)
    return {
        "pairs": pairs,
        "judged": judged,
        "accuracy": sum(counts[True] for counts in documents) / judged,
        "interval": bootstrap(documents, share),
        "always the commonest kind": max(kinds.values()) / judged,
    }


def sampled_precision(nlp: Language, gold: list[Doc], unjudged: Path) -> dict[str, Any]:
    """A fixed random sample of the predictions, against the verdicts in JUDGED."""
    found = [
        (source_of(theirs)["id"], event)
        for ours, theirs in zip(nlp.pipe(doc.text for doc in gold), gold, strict=True)
        for event in ours._.events
    ]
    records = read_json_lines(JUDGED) if JUDGED.exists() else ()
    verdicts = {(r["document"], r["start"], r["end"]): r["right"] for _, r in records}
    if len(found) < SAMPLE:
        return {"too few events for a sample": len(found)}
    sample = random.Random(0).sample(found, SAMPLE)
    right = [verdicts.get((name, *offsets(event.trigger))) for name, event in sample]
    if missing := [entry for entry, verdict in zip(sample, right, strict=True) if verdict is None]:
        unjudged.write_text("".join(_to_judge(*entry) for entry in missing), encoding="utf-8")
        return {"to judge first": len(missing), "in": str(unjudged)}
    return {
        "events per 100 words": 100 * len(found) / sum(map(len, gold)),
        "precision": right.count(True) / SAMPLE,
        "interval": bootstrap([Counter([v]) for v in right], share),
    }


def genres(nlp: Language, gold: list[Doc]) -> dict[str, Any]:
    groups: dict[str, list[Example]] = {}
    for ours, theirs in zip(nlp.pipe(doc.text for doc in gold), gold, strict=True):
        groups.setdefault(source_of(theirs)["meta"]["genre"], []).append(Example(ours, theirs))
    return {
        genre: {
            "texts": len(group),
            "gold events": sum(len(example.reference._.events) for example in group),
            "predicted": sum(len(example.predicted._.events) for example in group),
            **_triggers(group),
        }
        for genre, group in groups.items()
    }


def capitals(nlp: Language, gold: list[Doc]) -> dict[str, Any]:
    """The same tokens as written and in capitals."""
    figures = {}
    for name, change in (("as written", str), ("in capitals", _upper)):
        docs = (
            Doc(nlp.vocab, [change(t.text) for t in doc], [bool(t.whitespace_) for t in doc])
            for doc in gold
        )
        examples = list(map(Example, nlp.pipe(docs), gold))
        figures[name] = {
            "triggers found": score_found_triggers(examples)["trigger_id_r"],
            "link F1": score_links(examples)["e2e_link_f"],
        }
    return figures


def _upper(text: str) -> str:
    return text.upper() if len(text.upper()) == len(text) else text


def _triggers(examples: Iterable[Example]) -> dict[str, float]:
    scores = score_found_triggers(examples)
    return {figure: scores[f"trigger_id_{figure}"] for figure in "prf"}


def _to_judge(name: str, event: Event) -> str:
    span, (start, end) = event.trigger, offsets(event.trigger)
    before, after = (
        span.doc[max(span.start - 15, 0) : span.start],
        span.doc[span.end : span.end + 10],
    )
    record = {"document": name, "start": start, "end": end, "text": f"{before} [[{span}]] {after}"}
    return json.dumps(record, ensure_ascii=False) + "\n"


def main(
    corpus: Annotated[Path, typer.Argument(help="The folder that the convert step wrote.")],
    wikievents: Annotated[Path | None, typer.Option(help="Its dev split, converted.")] = None,
    model: str = "spacy_arglink",
    only: Annotated[list[str] | None, typer.Option(help="Run only these measures.")] = None,
) -> None:
    nlp = load_model(model)

    def read(name: str) -> list[Doc]:
        return read_gold(corpus / f"{name}.spacy", nlp)

    measures = {
        "genres": lambda: genres(nlp, read_gold(HERE.parent / "data/genres-dev.jsonl", nlp)),
        "precision": lambda: sampled_precision(nlp, read("gum-dev"), corpus / "unjudged.jsonl"),
        "capitals": lambda: capitals(nlp, read("rams-dev")[:SAMPLE]),
        "kinds": lambda: adjacent_kinds(nlp, read("gum-test")),
    }
    if wikievents is not None:
        gold = read_gold(wikievents, nlp)
        measures["wikievents"] = lambda: other_ontology(nlp, gold, read("rams-train"))
    if unknown := set(only or ()) - set(measures):
        raise typer.BadParameter(f"{min(unknown)!r} is none of {', '.join(measures)}.")
    for name in only or measures:
        print(json.dumps({name: measures[name]()}, indent=2), flush=True)


if __name__ == "__main__":
    typer.run(main)
