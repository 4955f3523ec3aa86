"""Times and dates at given triggers: python benchmarks/heads/event_time.py CORPUS."""

from pathlib import Path

import typer

from spacy_arglink.evaluation.gold import read_gold
from spacy_arglink.evaluation.predictions import components, predict
from spacy_arglink.evaluation.tables import pipeline_tables
from spacy_arglink.pipe.head import Head
from spacy_arglink.pretrained.loader import load_model


def main(corpus: Path, model: str = "spacy_arglink", split: str = "dev") -> None:
    """CORPUS is the folder that `convert-facts` wrote to. The news has only a dev split."""
    nlp = load_model(model)
    # PropBank's predicates have no event types, which the other heads would refuse.
    needed = ("event_status", "event_time")
    nlp.select_pipes(disable=[h.name for h in components(nlp, Head) if h.name not in needed])
    head = components(nlp, Head)[-1]
    for name in (f"time-propbank-{split}", "time-news-dev"):
        examples = predict(nlp, read_gold(corpus / f"{name}.spacy", nlp), ["triggers"])["triggers"]
        typer.echo(name + pipeline_tables(head.score(examples), level=2))


if __name__ == "__main__":
    typer.run(main)
