from dataclasses import replace

import pytest
from spacy.tokens import Doc, DocBin

from spacy_arglink import Argument, Event
from spacy_arglink.annotations import update_events
from spacy_arglink.annotations.coverage import annotates
from spacy_arglink.annotations.fields import Field, ResultType, Value
from spacy_arglink.annotations.results import read_bare_events, set_event_fields


def test_updating_reaches_the_events_inside_others(blank):
    doc = blank("Denying the raid angered Varn")
    raid = Event(trigger=doc[2:3], type="raid")
    denial = Event(
        trigger=doc[0:1], type="deny", arguments=[Argument(role="r", span=doc[2:3], event=raid)]
    )
    anger = Event(
        trigger=doc[3:4], type="anger", arguments=[Argument(role="r", span=doc[0:1], event=denial)]
    )
    doc._.events = [denial, raid, anger]
    update_events(doc, lambda i, event: replace(event, score=i / 4))
    denial, raid, anger = doc._.events
    assert [event.score for event in (denial, raid, anger)] == [0, 0.25, 0.5]
    assert anger.arguments[0].event is denial and denial.arguments[0].event is raid


def test_setting_fields_on_a_slice_keeps_the_rest_and_spares_the_whole(blank):
    whole = blank("They left . Denying the raid on Monday")
    raid = Event(trigger=whole[5:6], type="raid", status="actual", date="2021")
    topic = Argument(role="topic", span=whole[5:6], event=raid)
    denial = Event(trigger=whole[3:4], type="deny", arguments=[topic])
    whole._.events = before = [Event(trigger=whole[1:2], type="leave"), denial, raid]
    doc = whole[3:].as_doc(copy_user_data=True)
    assert read_bare_events(doc) == [replace(event, arguments=[]) for event in doc._.events]
    set_event_fields(doc, [{"status": "possible"}, {"time": doc[4:5], "date": None}])
    denial, raid = doc._.events
    assert denial.status == "possible" and denial.arguments[0].event is raid
    assert (raid.status, raid.time.text, raid.date) == ("actual", "Monday", None)
    assert whole._.events == before


def test_a_field_that_the_description_forgets_is_an_error():
    with pytest.raises(TypeError, match=r"differ in \['arguments', .*'score'"):
        ResultType("event", Event, [Field("trigger", Value.SPAN), Field("type", Value.LABEL)])


def test_gold_says_which_fields_it_annotates(blank):
    doc, other = blank("Mira sang."), blank("Tomas left.")
    assert not annotates(doc, "events") and not annotates(doc, "events.arguments")
    doc._.events = other._.events = []
    assert annotates(doc, "events.arguments")
    doc._.gold_fields = {"events.arguments": False}
    other._.gold_fields = {"events.arguments": True}
    data = DocBin(docs=[Doc.from_docs([doc, other])], store_user_data=True).to_bytes()
    (joined,) = DocBin().from_bytes(data).get_docs(blank.vocab)
    assert annotates(joined, "events") and not annotates(joined, "events.arguments")
    with pytest.raises(ValueError, match=r"any of \['events.arguments'.*, not .*argumnets"):
        doc._.gold_fields = {"events.argumnets": False}
