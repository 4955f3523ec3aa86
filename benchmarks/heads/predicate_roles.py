"""Predicates and roles in gold sentences: python benchmarks/heads/predicate_roles.py."""

from pathlib import Path

import typer

from spacy_arglink.evaluation.gold import make_example, read_gold
from spacy_arglink.evaluation.predictions import components, score
from spacy_arglink.evaluation.tables import pipeline_tables
from spacy_arglink.pipe.head import Head
from spacy_arglink.pretrained.loader import load_model


def main(corpus: Path, model: str = "spacy_arglink", split: str = "dev") -> None:
    """`arglink evaluate` gives the sentences only together with the predicates."""
    nlp = load_model(model)
    nlp.select_pipes(disable=[head.name for head in components(nlp, Head)])
    nlp.enable_pipe("predicate_roles")
    gold = read_gold(corpus / f"propbank-{split}.spacy", nlp)
    examples = [make_example(doc, "triggers") for doc in gold]
    for example in examples:
        example.predicted.spans.clear()
        nlp(example.predicted)
    typer.echo(pipeline_tables(score(nlp, examples, "nothing"), level=2))


if __name__ == "__main__":
    typer.run(main)
