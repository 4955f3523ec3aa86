import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_arglink import ArglinkError, from_dict, to_dict, to_rows
from spacy_arglink.io.jsonl import to_line
from spacy_arglink.io.jsonl_reader import mark_sentences

from ..support import TEXT, discourse_gold, event_gold


@pytest.fixture
def data():
    def span(start, end):
        return {"start": start, "end": end, "text": "Rebels attacked. Men fled."[start:end]}

    rebels = {"role": "attacker", "score": 0.5, **span(0, 6), "quantity": 12}
    rebels["referent"] = span(17, 20)
    cause = {"role": "cause", "score": None, **span(7, 15), "event": 0}
    cause |= {"quantity": 1, "referent": span(0, 6)}
    facts = {"status": "actual", "status_score": 0.6, "time": None, "date": "2021-03"}
    return {
        "version": 1,
        "id": "a.txt",
        "meta": {"tags": ["x"]},
        "text": "Rebels attacked. Men fled.",
        "events": [
            {"type": "attack", "score": 0.9, "trigger": span(7, 15), "arguments": [rebels]} | facts,
            {"type": "flee", "score": None, "trigger": span(21, 25), "arguments": [cause]} | facts,
        ],
        "discourse_relations": [
            {
                "kind": "Implicit",
                "kind_score": 0.8,
                "sense": "Contingency.Cause.Result",
                "score": 0.7,
                "arg1": {"start": 0, "end": 16},
                "arg2": {"start": 17, "end": 26},
            }
        ],
    }


def test_the_documented_layout_is_read_and_written(blank, data):
    doc = from_dict(data, blank)
    assert doc._.events[1].arguments[0].event == doc._.events[0]
    assert data.items() <= to_dict(doc).items()


def test_predictions_and_gold_come_back_unchanged(trained, blank):
    for doc in [trained(TEXT), *event_gold(blank.vocab), *discourse_gold(blank.vocab)]:
        back = from_dict(json.loads(to_line(to_dict(doc))), blank)
        assert to_dict(back) == to_dict(doc)
        assert back._.triggers_partial == doc._.triggers_partial


@given(text=st.text(st.characters(codec="utf-8") | st.sampled_from(" .\n\u2028")))
def test_any_text_comes_back_from_one_line(blank, text):
    doc = blank(text)
    (line,) = to_line(to_dict(doc)).splitlines()
    back = from_dict(json.loads(line), blank)
    assert [token.text_with_ws for token in back] == [token.text_with_ws for token in doc]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["version"], 2, "format version 2"),
        (["version"], "1", "must be a number"),
        (["text"], None, r"\.text: expected a string"),
        (["tokens"], [[0, 6]], "gap or overlap at character 6"),
        (
            ["events", 0, "trigger", "text"],
            "fled",
            r"events\[0\].trigger: .*'attacked', not 'fled'",
        ),
        (["events", 0, "trigger"], {"start": 7, "end": 12}, "does not start and end with a token"),
        (["events", 0, "trigger", "end"], 99, "no range"),
        (["events", 0, "score"], "high", "from 0 to 1"),
        (["events", 0, "arguments", 0, "event"], 1, "its own argument"),
        (["events", 0, "arguments", 0, "event"], 5, "no event number 5"),
        (["discourse_relations", 0, "kind"], "Odd", r"relations\[0\]: Unknown kind"),
    ],
)
def test_bad_data_names_the_document_and_the_place(blank, data, path, value, message):
    holder = data
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    with pytest.raises(ArglinkError, match=f"document 'a.txt'.*{message}"):
        from_dict(data, blank)


def test_rows(blank, data):
    docs = [blank("Nothing."), from_dict(data, blank)]
    assert next(to_rows(docs, table="arguments")) == {
        "doc": 1,
        "id": "a.txt",
        "event": 0,
        "type": "attack",
        "role": "attacker",
        "score": 0.5,
        "trigger": "attacked",
        "trigger_start": 7,
        "trigger_end": 15,
        "argument": "Rebels",
        "argument_start": 0,
        "argument_end": 6,
        "quantity": 12,
        "referent": "Men",
        "referent_start": 17,
        "referent_end": 20,
        "status": "actual",
        "status_score": 0.6,
        **dict.fromkeys(["time", "time_start", "time_end"]),
        "date": "2021-03",
        "incident": None,
        "type_name": "Attack",
        "reference_date": None,
        "sentence": "Rebels attacked.",
        "attributes": None,
        "role_name": "Attacker",
    }
    assert [row["trigger"] for row in to_rows(docs)] == ["attacked", "fled"]
    assert [row["arg2"] for row in to_rows(docs[1], "relations")] == ["Men fled."]
    with pytest.raises(ArglinkError, match="events, arguments, relations"):
        to_rows(docs, "causes")


def test_candidates_are_quoted_rightly_after_a_merge(blank):
    doc = blank("New York hired Mira")
    doc.spans["candidates"] = [doc[3:4]]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    assert to_dict(doc)["candidates"] == [{"start": 15, "end": 19, "text": "Mira"}]


@pytest.mark.parametrize(
    ("path", "key", "typed"),
    [
        ([], "events", "Events"),
        ([], "discourse_relations", "discourse_relation"),
        (["events", 1], "arguments", "argumnets"),
        (["events", 0, "arguments", 0], "score", "scores"),
        (["events", 0, "trigger"], "text", "txt"),
        (["discourse_relations", 0], "sense", "sens"),
    ],
)
def test_a_misspelt_key_is_refused(blank, data, path, key, typed):
    holder = data
    for step in path:
        holder = holder[step]
    holder[typed] = holder.pop(key)
    with pytest.raises(ArglinkError, match=f"'a.txt'.*the key '{typed}' is unknown. Is it '{key}'"):
        from_dict(data, blank)


def test_a_key_of_the_users_own_is_reported_and_the_rest_is_read(blank, data):
    data["events"][0]["checked_by"] = data["event"] = "me"
    with pytest.warns(UserWarning, match="is not read") as caught:
        assert len(from_dict(data, blank)._.events) == 2
    assert [str(warning.message).split()[2] for warning in caught] == ["'event'", "'checked_by'"]


def test_sentences_are_marked_in_linear_time(blank):
    doc = Doc(blank.vocab, words=["a"] * 50_000)
    began = time.process_time()
    mark_sentences(doc, range(10, len(doc), 10))
    assert time.process_time() - began < 1 and len(list(doc.sents)) == 5_000
    assert from_dict({"text": "", "sentences": []}, blank).text == ""
