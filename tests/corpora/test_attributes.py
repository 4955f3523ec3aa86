"""Attributes, statuses from attributes, and roles from the spans' labels."""

import json

import pytest

from spacy_arglink import ArglinkError

from .annotated import TEXT, brat, described, doccano, exported, label_studio


def attributes(doc):
    return [dict(event.attributes) for event in doc._.events]


def with_choices(*chosen):
    task = label_studio()
    results = task["annotations"][0]["result"]
    for id, name, values in chosen:
        region = next(result for result in results if result.get("id") == id)
        value = {"start": region["value"]["start"], "end": region["value"]["end"]}
        results.insert(
            0,
            {**region, "type": "choices", "from_name": name, "value": value | {"choices": values}},
        )
    return {"export.json": exported("label-studio", task)}


def test_brat_attributes_are_kept(converted):
    lines = "A1\tDenied E1\nA2\tScale E1 very wide\nM1\tRumour T2\nA3\tListed T1\nA4\tDenied E9\n"
    (doc,), summary = converted({"a.ann": brat() + lines, "a.txt": TEXT})
    assert attributes(doc) == [{"Denied": "true", "Scale": "very wide", "Rumour": "true"}, {}]
    assert [event.status for event in doc._.events] == [None, None]
    assert sorted(summary.notes) == [
        f"attributes {name!r} not read: they belong to no event" for name in ("Denied", "Listed")
    ]
    assert "1 Scale:very wide" in str(summary)


def test_choices_for_a_region_are_kept(converted):
    files = with_choices(("T2", "scale", ["wide"]), ("T4", "flags", ["Rumour", "Denied"]))
    (doc,), summary = converted(files, status=["denied=negated"])
    assert attributes(doc) == [{"scale": "wide"}, {"flags": "Denied+Rumour"}]
    assert [event.status for event in doc._.events] == ["actual", "negated"]
    assert not summary.notes


def test_json_may_leave_out_empty_attributes(converted):
    event = {"type": "Fire", "trigger": {"start": 0, "end": 4}}
    records = [
        {"text": "Fire!", "events": [event | more]} for more in ({"attributes": {"a": "b"}}, {})
    ]
    docs, _ = converted({"a.jsonl": "\n".join(map(json.dumps, records))})
    assert list(map(attributes, docs)) == [[{"a": "b"}], [{}]]


@pytest.mark.parametrize(
    ("rules", "statuses"),
    [
        (["Denied=negated", "Mood:future=possible"], ["negated", "possible"]),
        (["mood : Future = Possible", "Denied=negated"], ["possible", "possible"]),
        (["Denied=negated", "Mood:wish=possible"], ["negated", "actual"]),
    ],
)
def test_statuses_from_attributes(converted, rules, statuses):
    lines = "A1\tDenied E1\nA2\tMood E1 future\nA3\tMood E2 future\nA4\tDenied E2 false\n"
    (doc,), summary = converted({"a.ann": brat() + lines, "a.txt": TEXT}, status=rules)
    assert [event.status for event in doc._.events] == statuses
    assert bool(summary.notes) == ("actual" in statuses)


@pytest.mark.parametrize(
    ("line", "rule", "cause"),
    [
        ("A1\tDenied E1", "Denied", "expected NAME=STATUS"),
        ("A1\tDenied E1", "Denied=false", "one of actual, negated, possible"),
        ("A1\tDenied E1", "Negation=negated", "attributes are: Denied"),
        ("A1\tDenied", "Denied=negated", "line 9: expected a name and an id"),
        ("A1\t_status E1 maybe", "Denied=negated", "line 9: a status is one of"),
    ],
)
def test_bad_rules_and_attributes(converted, line, rule, cause):
    with pytest.raises(ArglinkError, match=cause):
        converted({"a.ann": brat() + line, "a.txt": TEXT}, status=[rule])


UNLINKED = brat().replace(" Maker:T1 Item:T3", "").replace("Feeler", "arg")
BY_LABEL = [
    ("Recall", "recalled", [("Org", "Acme"), ("Product", "café kettle")]),
    ("Anger", "angered", [("Org", "shops"), ("Place", "Varn")]),
]


def test_what_is_not_linked_is_counted(converted):
    _, summary = converted({"a.ann": UNLINKED, "a.txt": TEXT})
    for line in ("1 events without arguments", "3 spans without links", "--roles-from-labels"):
        assert line in str(summary)


def test_roles_from_labels(converted):
    (doc,), summary = converted({"a.ann": UNLINKED, "a.txt": TEXT}, roles_from_labels=True)
    assert described(doc) == BY_LABEL and "without links" not in str(summary)
    export = {"b.jsonl": exported("doccano", doccano(links=[]))}
    (doc,), _ = converted(export, roles_from_labels=True, trigger_labels=["Recall", "Anger"])
    assert described(doc) == BY_LABEL


def test_a_span_between_two_triggers_joins_the_nearer_and_is_listed(converted):
    files = {"a.ann": UNLINKED, "a.txt": TEXT.replace(".\nThe", ", the")}
    (doc,), summary = converted(files, roles_from_labels=True)
    assert described(doc) == BY_LABEL
    assert sum(len(places) for places in summary.notes.places.values()) == 3


@pytest.mark.parametrize("tokens", [None, [[0, 11], [12, 16]]])
def test_a_span_inside_a_token_splits_it(converted, tokens):
    trigger = {"start": 5, "end": 11, "text": "linked"}
    event = {
        "type": "Harm",
        "trigger": trigger,
        "arguments": [{"role": "by", "start": 0, "end": 5}],
    }
    record = {"text": "heat)linked rust", "tokens": tokens, "events": [event]}
    (doc,), summary = converted({"a.jsonl": json.dumps(record)})
    assert described(doc) == [("Harm", "linked", [("by", "heat)")])]
    assert summary.notes == {"tokens split where an annotation starts or ends": 1}


def test_json_offsets_with_a_space_or_a_point(converted):
    event = {"type": "Harm", "trigger": {"start": 5.0, "end": 12.0}}
    (doc,), summary = converted(
        {"a.jsonl": json.dumps({"text": "heat)linked x", "events": [event]})}
    )
    assert described(doc) == [("Harm", "linked", [])]
    assert summary.notes["spans trimmed of whitespace"] == 1
