"""Links, clause relations, predicates and attributes, as a Doc and JSON hold them."""

import json
import pickle
from dataclasses import replace

import pytest
from spacy.tokens import Doc

from spacy_arglink import ArglinkError, Event, EventLink, Incident, from_dict, to_dict
from spacy_arglink.annotations import update_events
from spacy_arglink.annotations.coverage import annotates
from spacy_arglink.training import passages

from ..stories import mill_story
from .test_extensions import through_docbin


@pytest.fixture
def doc(blank):
    return mill_story(blank)


def links(doc):
    return [(k.source.trigger.text, k.kind, k.target.trigger.text) for k in doc._.event_links]


def summary(doc):
    return (
        links(doc),
        [(r.arg2.text, [p.text for p in r.connective_parts or ()]) for r in doc._.clause_relations],
        [(p.trigger.text, [(a.role, a.span.text) for a in p.arguments]) for p in doc._.predicates],
        [event.attributes for event in doc._.events],
    )


def test_what_was_assigned_is_read(doc):
    found, relations, predicates, attributes = summary(doc)
    assert found[0] == ("flood", "cause", "closed")
    assert doc._.event_links[0].source == doc._.events[2]
    assert relations == [("a flood hit it", ["because"]), ("they will sue", ["If", "then"])]
    assert predicates[0] == (
        "closed",
        [("ARG1", "The mill"), ("ARGM-CAU", "because a flood hit it")],
    )
    assert attributes == [None, {}, {"Severity": "high"}, None, None, None]
    assert doc._.incidents[2].attributes == {"Severity": "high"}


@pytest.mark.parametrize(
    "journey",
    [
        lambda doc, _: pickle.loads(pickle.dumps(doc)),
        lambda doc, _: through_docbin(doc),
        lambda doc, nlp: Doc.from_docs([nlp("First this."), doc]),
        lambda doc, nlp: from_dict(json.loads(json.dumps(to_dict(doc))), nlp),
    ],
    ids=["pickle", "docbin", "from_docs", "json"],
)
def test_they_survive(doc, blank, journey):
    assert summary(journey(doc, blank)) == summary(doc)


def test_joined_docs_keep_their_own_links(doc):
    joined = Doc.from_docs([doc, doc])
    assert summary(joined) == tuple(results * 2 for results in summary(doc))
    assert all(
        (k.source.trigger.start < len(doc)) == (k.target.trigger.start < len(doc))
        for k in joined._.event_links
    )


def test_a_slice_keeps_the_links_inside_it(doc):
    found, relations, predicates, _ = summary(doc[5:16].as_doc(copy_user_data=True))
    assert found == [("flood", "cause", "closed")]
    assert (len(relations), len(predicates)) == (1, 2)


def test_links_and_incidents_follow_an_update(doc):
    def widen(i, event):
        return replace(event, trigger=doc[event.trigger.start - 1 : event.trigger.end], score=0.5)

    update_events(doc, widen)
    assert links(doc)[0] == ("a flood", "cause", "mill closed") and len(links(doc)) == 4
    assert doc._.event_links[0].source.score == 0.5
    assert [len(incident.events) for incident in doc._.incidents] == [1, 2, 1, 1, 1]


def test_a_link_goes_with_its_event_and_does_not_come_back(doc):
    events, before = doc._.events, links(doc)
    doc._.events = [event for event in events if event.trigger.text != "flood"]
    expected = [link for link in before if "flood" not in link]
    assert links(doc) == expected and expected
    doc._.events = events
    assert links(doc) == expected
    doc._.events = None
    assert doc._.event_links == []


def test_a_link_stays_with_its_event_on_a_shared_trigger(blank):
    doc = blank("shot buried")
    attack, death = (Event(trigger=doc[:1], type=name) for name in ("attack", "death"))
    burial = Event(trigger=doc[1:], type="burial")
    doc._.events = [attack, death, burial]
    doc._.event_links = [EventLink(source=e, target=burial, kind="before") for e in (attack, death)]
    doc._.events = [replace(death, score=0.5), replace(burial, type="funeral")]
    assert [(k.source.type, k.target.type) for k in doc._.event_links] == [("death", "funeral")]


def test_links_can_be_written_after_a_trigger_has_grown(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[11:13])
    doc._.event_links = doc._.event_links
    assert links(doc)[0] == ("a flood", "cause", "closed")


def test_bad_links_are_refused(doc):
    before, (first, second, *_) = links(doc), doc._.events
    with pytest.raises(ValueError, match="expected one of cause, before"):
        EventLink(source=first, target=second, kind="after")
    with pytest.raises(ValueError, match="not Incident. Give one of its `events`"):
        EventLink(source=Incident(events=[first]), target=second, kind="cause")
    for target, cause in [
        (doc._.events[0], "'warned' to itself"),
        (Event(trigger=doc[:1], type="other"), "must be in the list of events"),
    ]:
        with pytest.raises(ArglinkError, match=cause):
            doc._.event_links = [EventLink(source=first, target=target, kind="cause")]
    assert links(doc) == before


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ({"target": 0}, r"\[0\]: A link cannot join"),
        ({"target": 9}, r"\[0\]\.target: there is no event number 9"),
        ({"target": "flood"}, r"\[0\]\.target: expected an integer"),
        ({"target": None, "traget": 1}, r"\[0\]: the key 'traget' is unknown. Is it 'target'"),
        ({"kind": "Cause"}, r"\[0\]: Unknown kind 'Cause'"),
    ],
)
def test_json_names_the_place_of_a_bad_link(doc, blank, link, cause):
    data = {**to_dict(doc), "event_links": [{"kind": "cause", "source": 0, "target": 1, **link}]}
    with pytest.raises(ArglinkError, match=rf"document\.event_links{cause}"):
        from_dict(data, blank)


def test_attributes_are_strings_and_read_only(doc, blank):
    for attributes in ({"Negation": True}, {"": "x"}, ["Negation"]):
        with pytest.raises(ValueError, match="must be a"):
            Event(trigger=doc[:1], type="t", attributes=attributes)
    data = to_dict(doc)
    data["events"][0]["attributes"] = {"Negation": True}
    with pytest.raises(ArglinkError, match=r"events\[0\]\.attributes\.Negation: expected a string"):
        from_dict(data, blank)
    with pytest.raises(NotImplementedError, match="read-only"):
        doc._.events[2].attributes["Severity"] = "low"
    assert pickle.loads(pickle.dumps(doc._.events[2].attributes)) == {"Severity": "high"}


def test_gold_may_have_only_one_kind_of_link(doc, blank):
    paths = ("event_links.cause", "event_links.before", "events.attributes", "predicates.arguments")
    assert all(annotates(doc, path) and not annotates(blank("Hi"), path) for path in paths)
    doc._.gold_fields = {"event_links.before": False}
    for part in (from_dict(to_dict(doc), blank), *passages.split(doc, 5)):
        assert [annotates(part, path) for path in paths] == [True, False, True, True]
