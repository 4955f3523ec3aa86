import json

import pytest

from spacy_arglink import ArglinkError, to_dict

from .annotated import described

RECORD = {
    "doc_key": "d1",
    "dataset": "own",
    "sentences": [["Storms", "came", "."], ["The", "ferry", "broke", "down", "."]],
    "ner": [[[0, 0, "Weather"]], [[3, 4, "Vehicle"]]],
    "relations": [[], []],
    "events": [[[[1, "Arrive"], [0, 0, "theme"]]], [[[5, 6, "Fail"], [3, 4, "machine"]]]],
}


def test_a_document(converted):
    (doc,), summary = converted({"a.json": json.dumps(RECORD)})
    assert (summary.format, summary.notes, to_dict(doc)["id"]) == ("dygie", {}, "d1")
    assert described(doc) == [
        ("Arrive", "came", [("theme", "Storms")]),
        ("Fail", "broke down", [("machine", "The ferry")]),
    ]
    assert [span.text for span in doc.spans["candidates"]] == ["Storms", "The ferry"]
    assert ([sentence.start for sentence in doc.sents], doc._.triggers_partial) == ([0, 3], False)


def test_what_is_not_read_is_counted(converted):
    record = {**RECORD, "ner": None, "relations": [[], [[3, 4, 5, 5, "of"]]]}
    (doc,), summary = converted({"a.json": json.dumps(record)})
    assert "candidates" not in doc.spans
    assert summary.notes == {"documents whose `relations` were not read": 1}


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        (None, ": expected a list"),
        ([[]], ": 1 lists, but 2 sentences"),
        ([[], [[[2, "Fail"]]]], r"\[1\]\[0\]\[0\]: token 2 is not in its sentence"),
        ([[], [[[5, "Fail"], [7, 8, "x"]]]], ".*7-8 is no range in 8 tokens"),
        ([[], [[]]], ".*expected a trigger"),
        ([[], [[5, "Fail"]]], r".*expected \[first, last, label\]"),
    ],
)
def test_bad_events(converted, events, cause):
    with pytest.raises(ArglinkError, match=f"line 1: record.events{cause}"):
        converted({"a.json": json.dumps({**RECORD, "events": events})})
