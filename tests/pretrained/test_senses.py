"""Senses on the shipped weights. These sentences are in no training text."""

import pytest

REASON, RESULT = "Contingency.Cause.Reason", "Contingency.Cause.Result"
CLAUSES = [
    ("The mill closed", "because", "rebels shelled it", REASON),
    ("The quarry flooded,", "so", "the miners went home", RESULT),
    ("The shop will reopen", "if", "the council agrees", "Contingency.Condition"),
    ("The march will go ahead", "unless", "the police ban it", "Contingency.Negative-condition"),
    ("The crowd left", "before", "the soldiers arrived", "Temporal.Asynchronous.Precedence"),
    ("The crowd left", "after", "the soldiers arrived", "Temporal.Asynchronous.Succession"),
    ("The band played on", "although", "the hall was empty", "Comparison.Concession"),
    ("The baker sells bread", "and", "his sister sells cheese", "Expansion.Conjunction"),
]


@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize(("first", "connective", "second", "sense"), CLAUSES)
def test_a_connective_counts_inside_arg2_or_outside_both(
    shipped, first, connective, second, sense, inside
):
    doc = shipped.make_doc(f"{first} {connective} {second}.")
    at = len(shipped.make_doc(first))
    doc.spans["discourse_arg1"] = [doc[:at]]
    doc.spans["discourse_arg2"] = [doc[at if inside else at + 1 :]]
    (relation,) = shipped(doc)._.discourse_relations
    assert relation.kind == "Explicit" and relation.sense.startswith(sense)


@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("Because demand collapsed, the mill closed.", REASON),
        ("Although profits rose, the firm cut jobs.", "Comparison.Concession"),
    ],
)
def test_a_connective_can_be_the_first_word(shipped, text, sense):
    doc = shipped.make_doc(text)
    doc.spans["discourse_arg1"], doc.spans["discourse_arg2"] = [doc[4:]], [doc[1:4]]
    assert shipped(doc)._.discourse_relations[0].sense.startswith(sense)


def test_a_cause_without_a_connective(shipped):
    doc = shipped("The army had no warning. The base had lost its radar in a storm.")
    assert [(r.kind, r.sense) for r in doc._.discourse_relations] == [("Implicit", REASON)]
