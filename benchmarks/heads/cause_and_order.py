"""Links against people's labels, triggers given: EventStoryLine's plots and TimeSET's timelines.

python benchmarks/heads/cause_and_order.py --help
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated, cast

import typer

from spacy_arglink.evaluation.gold import read_gold
from spacy_arglink.evaluation.predictions import predict_with
from spacy_arglink.pipe.head import Head
from spacy_arglink.pretrained.loader import load_model
from spacy_arglink.tasks.event_links.link_scoring import score_links

#: The ontology lacks most of these events, so the heads that need a type stay out.
UNTYPED = ["arglink_transformer", "event_status", "event_time", "event_links", "arglink_cleaner"]


def main(
    corpus: Annotated[Path, typer.Argument(help="The folder that convert-facts wrote.")],
    model: str = "spacy_arglink",
    split: str = "dev",
) -> None:
    nlp = load_model(model)
    # Plot links join mentions. With this threshold, each mention is an incident of its own.
    apart = {"threshold": 1.0}
    runs = {
        "plot links": (f"plots-{split}", {**apart, "plot_links": True}),
        "causes as plot links": (f"plots-{split}", apart),
        **({"timelines": ("timeset-links-test", {})} if split == "test" else {}),
    }
    for name, (data, settings) in runs.items():
        gold = read_gold(corpus / f"{data}.spacy", nlp)
        enabled = UNTYPED if name == "timelines" else [UNTYPED[0], *UNTYPED[-2:]]
        with nlp.select_pipes(enable=enabled):
            head = cast(Head, nlp.get_pipe("event_links"))
            examples = predict_with(nlp, head, gold, {"triggers": settings})
        print(name, json.dumps(score_links(examples["triggers"]), indent=2))


if __name__ == "__main__":
    typer.run(main)
