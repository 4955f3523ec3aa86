"""Senses by where the connective is, and causes: python benchmarks/heads/discourse_rel.py."""

from collections import Counter
from pathlib import Path

import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_arglink import DiscourseRelation
from spacy_arglink.evaluation.gold import make_example, read_gold
from spacy_arglink.pretrained.loader import load_model
from spacy_arglink.tasks.discourse_rel.scoring import implicit_labels, score_relations


def with_connective_inside(relation: DiscourseRelation) -> DiscourseRelation:
    """Arg2 takes in a connective that comes between the arguments, or before both."""
    arg1, arg2 = relation.arg1, relation.arg2
    start = min((part.start for part in relation.connective_parts or ()), default=arg2.start)
    if start >= arg2.start or arg1.start <= start < arg1.end or start < arg1.start < arg2.start:
        return relation
    wider, senses = arg2.doc[start : arg2.end], relation.accepted_senses
    return DiscourseRelation(arg1=arg1, arg2=wider, kind=relation.kind, gold_senses=senses)


def report(nlp: Language, name: str, gold: list[Doc]) -> None:
    examples = [make_example(doc, "triggers") for doc in gold]
    for example, doc in zip(examples, nlp.pipe(eg.predicted for eg in examples), strict=True):
        example.predicted = doc
    for kind, scores in score_relations(examples)["relations_per_kind"].items():
        if kind in ("Explicit", "Implicit"):
            cause = scores["sense_per_class_2"]["Contingency.Cause"]
            typer.echo(
                f"{name}, {scores['count']} {kind}: level 2 {scores['sense_acc_2']:.1%}; Cause "
                f"P {cause['p']:.1%}, R {cause['r']:.1%}, F1 {cause['f']:.1%}"
            )
    if guesses := Counter(guess for eg in examples for _, guess in implicit_labels(eg, 2)):
        typer.echo(
            f"  called Conjunction: {guesses['Expansion.Conjunction'] / guesses.total():.1%}"
        )


def main(corpus: Path, model: str = "spacy_arglink", split: str = "dev") -> None:
    """CORPUS is the folder that `convert-facts` wrote to. The news has only a dev split."""
    nlp = load_model(model)
    nlp.select_pipes(enable=["arglink_transformer", "discourse_rel", "arglink_cleaner"])
    report(nlp, "News dev", read_gold(corpus / "news-senses-dev.spacy", nlp))
    gold = read_gold(corpus / f"gum-{split}.spacy", nlp)
    report(nlp, f"GDTB {split}", gold)
    for doc in gold:
        explicit = [r for r in doc._.discourse_relations if r.kind == "Explicit"]
        doc._.discourse_relations = [with_connective_inside(r) for r in explicit]
    report(nlp, f"GDTB {split}, connective inside Arg2", gold)


if __name__ == "__main__":
    typer.run(main)
