"""Statuses at given triggers, on UDS and the dev news: python benchmarks/heads/event_status.py."""

from pathlib import Path

import typer

from spacy_arglink.evaluation.gold import read_gold
from spacy_arglink.evaluation.predictions import components, predict, score
from spacy_arglink.evaluation.tables import pipeline_tables
from spacy_arglink.pipe.head import Head
from spacy_arglink.pretrained.loader import load_model


def main(corpus: Path, model: str = "spacy_arglink", split: str = "dev") -> None:
    """CORPUS is the folder that `convert-facts` wrote to. The news has only a dev split."""
    nlp = load_model(model)
    # UDS's verbs have no event types, which the other heads would refuse.
    nlp.select_pipes(disable=[h.name for h in components(nlp, Head) if h.name != "event_status"])
    for name in (f"uds-{split}", "news-dev"):
        examples = predict(nlp, read_gold(corpus / f"{name}.spacy", nlp), ["triggers"])["triggers"]
        typer.echo(name + pipeline_tables(score(nlp, examples, "triggers"), level=2))


if __name__ == "__main__":
    typer.run(main)
