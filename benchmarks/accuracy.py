"""The headline figures as by default and in fp32: python benchmarks/accuracy.py --help."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer

from spacy_arglink.backend.environment import PRECISION_VARIABLE
from spacy_arglink.evaluation.gold import read_gold
from spacy_arglink.evaluation.predictions import predict, score
from spacy_arglink.pretrained.loader import load_model

#: For each corpus and what is given, the scores to compare.
HEADLINES = {
    "rams": {
        "spans": ["link_f"],
        "triggers": ["link_f"],
        "untyped": ["type_acc_3"],
        "nothing": ["e2e_link_f", "trigger_id_r"],
    },
    "gum": {"triggers": ["implicit_acc_2", "implicit_macro_f_1"]},
}


def figures(model: str, precision: str, corpus: Path, split: str) -> dict[str, float]:
    os.environ[PRECISION_VARIABLE] = precision
    nlp = load_model(model)
    found: dict[str, float] = {}
    for name, settings in HEADLINES.items():
        gold = read_gold(corpus / f"{name}-{split}.spacy", nlp)
        for given, examples in predict(nlp, gold, list(settings)).items():
            scores = score(nlp, examples, given)
            found |= {f"{name}, given {given}, {k}": 100 * scores[k] for k in settings[given]}
    return found


def main(
    corpus: Annotated[Path, typer.Argument(help="The folder that the convert step wrote.")],
    model: str = "spacy_arglink",
    split: str = "test",
) -> None:
    fast, exact = (figures(model, precision, corpus, split) for precision in ("auto", "fp32"))
    print(f"Accuracy on {split}: by default, in fp32, and the points lost")
    for name, value in fast.items():
        print(f"  {name}: {value:.2f}, {exact[name]:.2f}, {exact[name] - value:.2f}")


if __name__ == "__main__":
    typer.run(main)
