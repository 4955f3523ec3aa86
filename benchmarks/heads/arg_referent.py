"""Referents of given arguments, on GUM and dev news: python benchmarks/heads/arg_referent.py."""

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
    # The event heads would replace the given arguments with their own.
    nlp.select_pipes(disable=[h.name for h in components(nlp, Head) if h.name != "arg_referent"])
    for name in (f"gum-entities-{split}", "news-dev"):
        examples = predict(nlp, read_gold(corpus / f"{name}.spacy", nlp), ["spans"])["spans"]
        typer.echo(name + pipeline_tables(score(nlp, examples, "spans"), level=2))


if __name__ == "__main__":
    typer.run(main)
