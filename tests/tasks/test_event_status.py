from collections import Counter
from dataclasses import replace

import pytest
import spacy
import torch
from spacy.training import Example

from spacy_arglink import ArglinkError, Event, to_dict
from spacy_arglink.annotations import update_events
from spacy_arglink.evaluation.gold import read_gold
from spacy_arglink.evaluation.tables import pipeline_tables
from spacy_arglink.pipe.head import CALIBRATION
from spacy_arglink.pipe.model import get_network
from spacy_arglink.pipe.task import InitRequest
from spacy_arglink.tasks.event_status.network import Mention, StatusNetwork
from spacy_arglink.tasks.event_status.scoring import score_statuses
from spacy_arglink.tasks.event_status.task import TASK
from spacy_arglink.text.words import Words
from spacy_arglink.training.calibration import calibrate

from ..pipe.test_pipe import CNN
from ..support import ROOT, event_gold, examples, fact_gold, fit, tiny_pipeline

WORDS = "one two three four five"


def labelled(nlp, statuses, not_actual=None, score=None):
    """An event on each of the first words."""
    doc = nlp.make_doc(WORDS)
    doc._.events = [
        Event(trigger=doc[i : i + 1], type="event", status=status, status_score=score)
        for i, status in enumerate(statuses)
    ]
    if not_actual is not None:
        doc.spans["not_actual"] = [doc[i : i + 1] for i in not_actual]
        doc._.gold_fields = {"events.status": True}
    return doc


@pytest.fixture(scope="module")
def nlp():
    nlp = tiny_pipeline(None, ["event_status"], CNN)
    return fit(nlp, 30, fact_gold(nlp.vocab))


def test_given_triggers_become_events_with_a_status(nlp):
    doc = nlp.make_doc(fact_gold(nlp.vocab)[0].text)
    doc.spans["triggers"] = [doc[14:15], doc[1:2]]
    events = nlp(doc)._.events
    assert [(e.trigger.text, e.status) for e in events] == [
        ("stormed", "actual"),
        ("perished", "negated"),
    ]
    assert all(0.9 < event.status_score <= 1 for event in events)


def test_it_changes_nothing_else_of_an_event(nlp):
    gold = fact_gold(nlp.vocab)[1]
    before, after = to_dict(gold), to_dict(nlp(gold.copy()))
    for event in after["events"]:
        assert event["status_score"] > 0.9
        event["status_score"] = None
    assert after["events"] == before["events"] and after["incidents"] == before["incidents"]


def test_without_events_it_says_what_to_add(nlp):
    with pytest.raises(ArglinkError, match="event_trigger"):
        nlp("Nobody came.")


def test_a_partial_label_rules_out_only_actual(nlp):
    head, gold = nlp.get_pipe("event_status"), labelled(nlp, ["actual", None, None], [1])
    prepared = head.prepare_gold(Words(gold), 0, gold)
    assert [target for _, target in prepared] == [[True, False, False], [False, True, True]]
    losses = [head.loss([logits], [prepared[1][1]]).item() for logits in 20 * torch.eye(3)]
    assert losses == pytest.approx([20 - 0.693, 0, 0], abs=1e-3)


def test_partial_labels_alone_can_be_learnt():
    nlp = tiny_pipeline(None, ["event_status"], CNN)
    gold = [labelled(nlp, ["actual", None, "actual", None], [1, 3])]
    assert TASK.setup(InitRequest(gold)).score_weights["not_actual_f"] == 1
    scores = fit(nlp, 20, gold).evaluate(examples(gold))
    assert scores["not_actual_f"] == 1 and "status_macro_f" not in scores


def test_gold_without_statuses_is_neither_learnt_nor_scored(nlp):
    gold = event_gold(nlp.vocab)
    assert TASK.setup(InitRequest(gold)) is None
    assert not [key for key in nlp.evaluate(examples(gold)) if "status" in key or "actual" in key]
    with pytest.raises(ArglinkError, match="no statuses to learn"):
        fit(tiny_pipeline(None, ["event_status"], CNN), 0, gold)


def test_scores(blank):
    exact = Example(
        labelled(blank, ["actual", "possible", "possible", "actual"], score=0.9),
        labelled(blank, ["actual", "negated", "possible", "possible", "negated"]),
    )
    partial = Example(
        labelled(blank, ["negated", "negated", "negated"]),
        labelled(blank, ["actual", None, None], [1]),
    )
    scores = TASK.score([exact, partial], Counter())
    assert (scores["not_actual_p"], scores["not_actual_r"]) == (3 / 4, 3 / 4)
    assert scores["status_acc"] == 0.5  # the fifth trigger was not found
    assert scores["status_macro_f"] == pytest.approx((2 / 3 + 0 + 1 / 2) / 3)
    assert scores["status_ece"] == pytest.approx(0.4)
    assert "38.9" in pipeline_tables(scores, 2)
    count, macro_f = TASK.measures["status_macro_f"]
    assert macro_f(count(exact) + count(partial)) == pytest.approx(scores["status_macro_f"])
    assert score_statuses([Example(labelled(blank, [None]), exact.reference)]) == {}


def test_calibration_moves_the_score_to_the_share_that_is_right():
    nlp = tiny_pipeline(None, ["event_status"], CNN)
    head, right = nlp.get_pipe("event_status"), ["actual", "negated", "possible", "actual"]
    fit(nlp, 20, [labelled(nlp, right)])
    gold = [labelled(nlp, right) for _ in range(35)]
    gold += [labelled(nlp, [*right[1:], "negated"]) for _ in range(15)]
    calibrate(nlp, gold[:10])
    assert CALIBRATION not in head.cfg
    calibrate(nlp, gold)
    events = nlp(examples(gold[:1])[0].predicted)._.events
    assert [event.status for event in events] == right
    assert [event.status_score for event in events] == pytest.approx([0.7] * 4, abs=0.05)


def test_the_network_reads_only_nearby_words_of_the_sentence():
    network = StatusNetwork(n_in=6, n_statuses=3, width=8, before=3, after=2)
    vectors = torch.randn(30, 6, requires_grad=True)
    mentions = [Mention((1, 2), (0, 3)), Mention((12, 13), (11, 20)), Mention((27, 29), (20, 30))]
    read = [
        torch.autograd.grad(logits[0], vectors, retain_graph=True)[0].any(1).nonzero()[:, 0]
        for logits in network(vectors, mentions)
    ]
    assert [rows.tolist() for rows in read] == [[0, 1, 2], [11, 12, 13, 14], [*range(24, 30)]]


@pytest.mark.parametrize("sizes", [(30, 2, 2), (0, 2, 2), (32, -1, 2)])
def test_impossible_sizes_are_refused(sizes):
    with pytest.raises(ArglinkError, match="multiple of 4"):
        StatusNetwork(6, 3, *sizes)


def test_our_own_sentences_are_all_labelled(blank):
    docs = read_gold(ROOT / "data/status-train.jsonl", blank)
    assert {e.status for doc in docs for e in doc._.events} == {"actual", "negated", "possible"}
    assert len({doc.text for doc in docs}) == len(docs)


ATTRIBUTES = [{"Denied": "true"}, {}, {"Scale": "wide", "Denied": "true"}, {"Scale": "narrow"}]


def described(nlp, attributes, status=None):
    doc = labelled(nlp, [status] * len(attributes))
    update_events(doc, lambda i, event: replace(event, attributes=attributes[i]))
    return doc


def test_attributes_are_learnt_where_the_gold_has_no_status(tmp_path):
    nlp = tiny_pipeline(None, ["event_status"], CNN)
    gold = [described(nlp, ATTRIBUTES)]
    assert TASK.setup(InitRequest(gold)).score_weights == {"status_macro_f": None, "attribute_f": 1}
    fit(nlp, 20, gold).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    calibrate(nlp, gold)
    assert nlp.evaluate(examples(gold))["attribute_f"] == 1
    events = nlp(labelled(nlp, ["negated", None, None, None]))._.events
    assert [event.attributes for event in events] == ATTRIBUTES
    assert [event.status for event in events] == ["negated", None, None, None]
    assert TASK.labels(nlp.get_pipe("event_status").learnt) == {
        "Attributes and their values": ["Denied: true", "Scale: narrow, wide"]
    }
    with pytest.raises(ArglinkError, match="without the attribute Scale: huge"):
        nlp.update(examples([described(nlp, [{"Scale": "huge"}])]))


def test_gold_teaches_only_what_it_annotates():
    nlp = tiny_pipeline(None, ["event_status"], CNN)
    gold = [described(nlp, [{"Denied": "true"}]), labelled(nlp, ["possible"])]
    head = fit(nlp, 0, gold).get_pipe("event_status")
    targets = [head.prepare_gold(Words(doc), 0, doc)[0][1] for doc in gold]
    assert targets == [[True, True, True, False, True], [False, False, True, True, True]]
    logits = torch.randn(5, requires_grad=True)
    head.loss([logits], targets[:1]).backward()
    assert logits.grad.abs().gt(1e-6).tolist() == [False, False, False, True, True]


def test_attributes_join_stored_weights(trained, exported, encoder):
    nlp = tiny_pipeline(encoder, ["event_status"])
    nlp.config["initialize"]["components"] = {"event_status": {"init_from": str(exported)}}
    fit(nlp, 0, [described(nlp, ATTRIBUTES, "actual")])
    old, new = (get_network(each.get_pipe("event_status").model) for each in (trained, nlp))
    assert len(new.classify[3].weight) == 3 + 2 + 3
    assert torch.allclose(new.classify[3].weight[:3], old.classify[3].weight, atol=1e-2)


def test_attribute_scores(blank):
    guesses = [{"Denied": "true"}, {"Denied": "true"}, {"Scale": "narrow"}]
    example = Example(described(blank, guesses), described(blank, ATTRIBUTES))
    scores = TASK.score([example], Counter())
    assert (scores["attribute_p"], scores["attribute_r"]) == (1 / 3, 1 / 3)
    assert scores["attribute_per_class"]["Denied"] == {"p": 0.5, "r": 0.5, "f": 0.5, "count": 2}
    assert "Scale:wide" in pipeline_tables(scores, 2) and "status_acc" not in scores
    count, f1 = TASK.measures["attribute_f"]
    assert f1(count(example)) == scores["attribute_f"]
    twins = described(blank, ATTRIBUTES)
    update_events(twins, lambda _, event: replace(event, trigger=twins[:1]))
    assert TASK.score([Example(twins, twins)], Counter())["attribute_f"] == 1
