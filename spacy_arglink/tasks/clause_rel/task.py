"""What the commands need to know of `clause_rel`."""

from __future__ import annotations

from collections import Counter
from functools import partial

from spacy.tokens import Doc, Span
from spacy.training import Example

from ...annotations.coverage import annotates
from ...annotations.layers import CLAUSE_RELATIONS
from ...pipe.metrics import Counts, share
from ...pipe.tables import Scores, percent, score_table
from ...pipe.task import InitRequest, Setup, Task
from .gold import all_relations
from .scoring import COVERS, Comparison, f_score, score_clauses

#: The usual span group of given connectives.
CONNECTIVES = "connectives"


def _setup(request: InitRequest) -> Setup | None:
    docs = [doc for doc in request.docs if annotates(doc, CLAUSE_RELATIONS.name)]
    relations = [r for doc in docs for r in all_relations(doc) if r.accepted_senses]
    if any(relation.kind == "Explicit" and relation.connective_parts for relation in relations):
        weights = {"explicit_f": 0.6, "connective_f": 0.3, "clause_implicit_f": 0.1}
    elif any(r.kind == "Implicit" for doc in docs for r in doc._.clause_relations) and relations:
        weights = {"clause_implicit_f": 1.0}
    else:
        return None
    return Setup(score_weights={"explicit_f": None, "connective_f": None, **weights})


def _give(doc: Doc, gold: Doc, given: str) -> None:
    if given == "spans" and annotates(gold, CLAUSE_RELATIONS.name):
        explicit = [relation for relation in all_relations(gold) if relation.kind == "Explicit"]
        doc.spans[CONNECTIVES] = [
            Span(doc, part.start, part.end, span_id=str(number))
            for number, relation in enumerate(explicit)
            for part in relation.connective_parts or ()
        ]


def _overview(scores: Scores) -> str:
    if "cover_acc" not in scores:
        return ""
    row = [
        "Covering span exact",
        scores["connectives_found"],
        *(percent(scores[k]) for k in COVERS),
    ]
    return score_table(["At right connectives", "Count", "Arg1", "Arg2", "Both"], [row])


def _count(example: Example) -> Counts:
    has_gold = annotates(example.reference, CLAUSE_RELATIONS.name)
    return Comparison(example).counts() if has_gold else Counter()


def _count_covers(example: Example) -> Counts:
    counts = _count(example)
    return Counter({right: counts["cover_acc", right] for right in (True, False)})


TASK = Task(
    name="clause_rel",
    position=70,
    gold=CLAUSE_RELATIONS.name,
    off_flag="--no-discourse",
    setup=_setup,
    give=_give,
    score=lambda examples, notes: score_clauses(examples),
    totals={
        "explicit": "Explicit relations: connective, arguments and sense",
        "connective": "Connectives",
        "connective_part": "Connectives, part by part",
        "explicit_arguments": "Explicit relations: both arguments",
        "clause_implicit": "Implicit relations in a sentence: arguments and sense",
        "parser_arg1": "All relations: Arg1",
        "parser_arg2": "All relations: Arg2",
        "parser_arguments": "All relations: both arguments",
        "parser": "All relations: arguments and sense",
    },
    calibration_errors={"clause_sense_ece": "Senses of clause relations"},
    overview=_overview,
    measures={
        **{f"{n}_f": (_count, partial(f_score, n)) for n in ("connective", "explicit", "parser")},
        "cover_acc": (_count_covers, share),
    },
)
