"""`event_time` on tiny models."""

from dataclasses import replace

import pytest
from spacy.training import Example

from spacy_arglink import Argument, Event
from spacy_arglink.annotations.coverage import get_gold_fields
from spacy_arglink.pipe.task import InitRequest
from spacy_arglink.tasks.event_time.queries import make_queries
from spacy_arglink.tasks.event_time.scoring import score_times
from spacy_arglink.tasks.event_time.task import TASK
from spacy_arglink.text.words import Words

from ..pipe.test_pipe import CNN
from ..support import examples, fit, tiny_pipeline

SHELLING = "Rebels shelled the port on Friday, the mayor said on Sunday. Two sailors died."
FLIGHT = "Crews fled after the siren. Gulls circled."
FAR = "It rained on Monday. Nets tore. Oars broke. Gulls circled. A boat sank."


def find(doc, text):
    start = doc.text.index(text)
    return doc.char_span(start, start + len(text))


def gold(nlp, text, times, roles=False):
    """`times` pairs triggers with their times. With `roles`, these are PropBank's too."""
    doc = nlp.make_doc(text)
    events = [Event(trigger=find(doc, t), type="e", time=w and find(doc, w)) for t, w in times]
    doc._.events = [
        replace(e, arguments=[Argument(role="ARGM-TMP", span=e.time)]) if roles and e.time else e
        for e in events
    ]
    doc._.gold_fields = {"events.time": True}
    return doc


def run(nlp, text, triggers, written=None):
    doc = nlp.make_doc(text)
    doc.spans["triggers"] = [find(doc, trigger) for trigger in triggers]
    doc._.reference_date = written
    return [(event.time and event.time.text, event.date) for event in nlp(doc)._.events]


@pytest.fixture(scope="module")
def nlp():
    nlp = tiny_pipeline(None, ["event_time"], CNN)
    times = [("shelled", "on Friday"), ("said", "on Sunday"), ("died", "on Friday")]
    docs = [
        gold(nlp, SHELLING, times),
        gold(nlp, FLIGHT, [("fled", "after the siren"), ("circled", None)], roles=True),
        gold(nlp, FLIGHT, [("fled", None)]),
        gold(nlp, FAR, [("sank", "on Monday")]),
    ]
    return fit(nlp, 60, docs)


def test_each_event_gets_its_own_time_and_date_from_another_sentence_too(nlp):
    friday, sunday = ("on Friday", "2021-03-05"), ("on Sunday", "2021-03-07")
    assert run(nlp, SHELLING, ["shelled", "said", "died"], "2021-03-08") == [friday, sunday, friday]


def test_a_relative_time_has_no_date_without_a_reference_date(nlp):
    assert run(nlp, SHELLING, ["shelled"]) == [("on Friday", None)]


def test_gold_without_roles_does_not_unteach_a_clause(nlp):
    assert run(nlp, FLIGHT, ["fled", "circled"]) == [("after the siren", None), (None, None)]


def test_a_time_does_not_depend_on_the_other_triggers(nlp):
    assert run(nlp, SHELLING, ["died"]) == [("on Friday", None)]


def test_a_second_run_replaces_time_date_and_their_claim_to_be_gold(nlp):
    doc = gold(nlp, FLIGHT, [("circled", "after the siren")])
    doc._.events = [replace(doc._.events[0], date="2020")]
    doc._.gold_fields = {"events.time": True, "events.date": True}
    (event,) = nlp(doc)._.events
    assert (event.time, event.date, dict(get_gold_fields(doc))) == (None, None, {})


def test_a_time_beyond_the_window_is_reported_and_teaches_nothing(nlp):
    doc = gold(nlp, FAR, [("sank", "on Monday")])
    (warning,) = TASK.setup(InitRequest([doc])).warnings({})
    assert warning.startswith("1 of 1 times are out of event_time's reach")
    assert nlp.update(examples([doc]), sgd=False)["event_time"] == 0


def test_only_the_sentences_around_triggers_are_read(blank):
    words = Words(blank("Gulls circled. " * 1000))
    (queries,) = make_queries(words, 10, [1, 1501])
    assert queries.rows.tolist() == [*range(10, 19), *range(1504, 1519)]
    assert queries.rows[queries.triggers].tolist() == [11, 1511]
    assert queries.windows.tolist() == [[0, 9], [9, 24]]


def test_many_triggers_in_a_text_without_punctuation_are_all_answered(nlp):
    doc = nlp.make_doc("rebels shelled the port " * 150)
    doc.spans["triggers"] = [doc[i : i + 1] for i in range(1, len(doc), 4)]
    nlp.get_pipe("event_time").threshold = 0.0
    try:
        events = nlp(doc)._.events
    finally:
        nlp.get_pipe("event_time").threshold = 0.5
    assert len(events) == 150
    assert all(abs(event.time.start - event.trigger.start) <= 100 for event in events)


def test_scores_count_every_gold_time_and_leave_out_what_is_not_annotated(blank):
    times = [("shelled", "on Friday"), ("shelled", "on Sunday"), ("died", "on Friday")]
    reference = gold(blank, SHELLING, times)
    predicted = gold(blank, SHELLING, [("shelled", "on Friday"), ("died", "Friday")])
    scores = score_times([Example(predicted, reference)])
    assert scores == pytest.approx(
        {"time_p": 1 / 2, "time_r": 1 / 3, "time_f": 0.4, "time_far_r": 0}
        | {"time_overlap_p": 1, "time_overlap_r": 2 / 3, "time_overlap_f": 0.8}
    )
    reference._.gold_fields = {"events.time": False}
    for doc, dates in ((reference, ["2021-03-05"] * 3), (predicted, ["2021-03-05", "2021-03"])):
        doc._.events = [replace(e, date=d) for e, d in zip(doc._.events, dates, strict=True)]
    assert score_times([Example(predicted, reference)]) == dict.fromkeys(
        ["date_p", "date_r", "date_f"], 0.5
    )
