"""`convert` counts, checks and respells every layer of results."""

import json

import pytest

from spacy_arglink import to_rows

TEXT = "It closed because demand fell."
CLOSED = {"start": 3, "end": 9}


def relation(sense):
    sides = {"arg1": {"start": 0, "end": 9}, "arg2": {"start": 18, "end": 29}}
    parts = [{"start": 10, "end": 17}]
    return {"kind": "Explicit", "sense": sense, "connective_parts": parts, **sides}


def event(type="Exit", role="who", **fields):
    arguments = [{"role": role, "start": 0, "end": 2}]
    return {"type": type, "trigger": CLOSED, "arguments": arguments, **fields}


def lines(*records):
    return {"a.jsonl": "\n".join(json.dumps({"text": TEXT, **record}) for record in records)}


def test_clause_relations_alone_are_read_counted_and_respelt(converted):
    senses = ["Cause.Reason", "Cause.Reason", "cause.reason"]
    docs, summary = converted(lines(*({"clause_relations": [relation(s)]} for s in senses)))
    assert {doc._.clause_relations[0].sense for doc in docs} == {"Cause.Reason"}
    assert summary.kept["relations"] == summary.kept["with their connective marked"] == 3
    assert "3 Cause.Reason" in str(summary)


def test_a_relation_in_both_layers_counts_once(converted):
    both = dict.fromkeys(["discourse_relations", "clause_relations"], [relation("Cause")])
    docs, summary = converted(lines(both))
    assert summary.kept["relations"] == len(list(to_rows(docs, "relations"))) == 1


def test_predicates_alone_are_read_and_respelt(converted):
    roles = ["ARG1", "ARG1", "Arg1"]
    docs, _ = converted(lines(*({"predicates": [event("predicate", role)]} for role in roles)))
    assert {doc._.predicates[0].arguments[0].role for doc in docs} == {"ARG1"}


def test_attributes_are_respelt(converted):
    marked = [{"Extent": "full"}, {"Extent": "full"}, {"extent": "Full"}]
    docs, _ = converted(lines(*({"events": [event(attributes=each)]} for each in marked)))
    assert [doc._.events[0].attributes for doc in docs] == 3 * [{"Extent": "full"}]


@pytest.mark.parametrize(
    "usual, rare, is_noted",
    [
        ("Exit", "Exti", True),
        ("Purchase", "Purchse", True),
        ("Data breach", "Data_Breach", True),
        ("Phase1", "Phase2", False),
        ("Hire", "Fire", False),
        ("Positive_regulation", "Negative_regulation", False),
    ],
)
def test_labels_that_look_alike_are_kept_and_noted(converted, usual, rare, is_noted):
    docs, summary = converted(lines(*({"events": [event(t)]} for t in [*3 * [usual], rare])))
    assert docs[-1]._.events[0].type == rare
    assert (f"labels {rare!r} kept, though they look like {usual!r}" in summary.notes) == is_noted
