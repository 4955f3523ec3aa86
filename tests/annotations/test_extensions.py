import pickle

import numpy
import pytest
from spacy.tokens import Doc, DocBin

from spacy_arglink import Argument, DiscourseRelation, Event


@pytest.fixture
def doc(blank):
    doc = blank("Red Army troops attacked Varn. Two men died, sadly, there.")
    attack = Event(
        trigger=doc[3:4],
        type="attack",
        score=numpy.float32(0.5),
        arguments=[Argument(role="attacker", span=doc[0:3], score=0.25)],
    )
    death = Event(
        trigger=doc[8:9],
        type="die",
        arguments=[
            Argument(role="victim", span=doc[6:13], parts=[doc[6:8], doc[12:13]]),
            Argument(role="cause", span=doc[3:4], event=attack),
        ],
    )
    doc._.events = [death, attack, Event(trigger=doc[3:4], type="move")]
    doc._.discourse_relations = [
        DiscourseRelation(arg1=doc[6:14], arg2=doc[0:6], kind="EntRel"),
        DiscourseRelation(
            arg1=doc[0:6],
            arg2=doc[6:14],
            kind="Implicit",
            sense="A.B.C",
            gold_senses=["A.B.C", "D.E"],
            connective="so",
            arg2_parts=[doc[6:9], doc[12:14]],
            sense_distribution={"A.B.C": 0.25, "A.B.X": 0.25, "A.Y": 0.125, "D.E": 0.375},
        ),
    ]
    doc._.triggers_partial = True
    return doc


def summary(doc):
    def texts(parts):
        return parts and [part.text for part in parts]

    events = [
        (e.trigger.text, e.type, e.score)
        + tuple(
            (a.role, a.span.text, a.score, a.event and a.event.type, texts(a.parts))
            for a in e.arguments
        )
        for e in doc._.events
    ]
    relations = [
        (r.arg1.text, r.arg2.text, r.kind, r.gold_senses, texts(r.arg2_parts), r.sense_scores(3))
        for r in doc._.discourse_relations
    ]
    return events, relations


def merged(doc):
    doc = doc.copy()
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    return doc


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin(store_user_data=True).from_bytes(data).get_docs(doc.vocab))


def test_events_come_in_text_order_and_relations_in_the_assigned_one(doc):
    events, relations = summary(doc)
    assert events == [
        ("attacked", "attack", 0.5, ("attacker", "Red Army troops", 0.25, None, None)),
        ("attacked", "move", None),
        (
            "died",
            "die",
            None,
            ("victim", "Two men died, sadly, there", None, None, ["Two men", "there"]),
            ("cause", "attacked", None, "attack", None),
        ),
    ]
    assert [relation[2] for relation in relations] == ["EntRel", "Implicit"]


@pytest.mark.parametrize(
    "journey",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        through_docbin,
        merged,
        lambda doc: Doc.from_docs([Doc(doc.vocab, words=["First", "this"]), doc]),
    ],
    ids=["bytes", "pickle", "docbin", "merge", "from_docs"],
)
def test_results_survive(doc, journey):
    after = journey(doc)
    assert summary(after) == summary(doc)
    assert after._.triggers_partial


def test_from_docs_keeps_one_document_after_another(doc):
    events, relations = summary(doc)
    assert summary(Doc.from_docs([doc, doc])) == (events * 2, relations * 2)


def test_a_span_inside_a_merged_token_grows_to_it(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    assert doc._.events[0].trigger.text == "attacked Varn"


def test_a_slice_keeps_only_what_lies_inside(doc, blank):
    part = doc[6:].as_doc(copy_user_data=True)
    for holder in (part, Doc.from_docs([blank("Other words, long enough to be hit."), part])):
        (event,) = holder._.events
        assert (event.type, [argument.role for argument in event.arguments]) == ("die", ["victim"])
        assert holder._.discourse_relations == []


@pytest.mark.parametrize("name", ["events", "discourse_relations"])
@pytest.mark.parametrize("text", ["", "Some words"])
def test_not_annotated_differs_from_none_found(blank, name, text):
    doc = blank(text)
    assert doc._.get(name) is None
    doc._.set(name, [])
    assert through_docbin(doc)._.get(name) == []
    doc._.set(name, None)
    assert doc._.get(name) is None


def test_sense_scores_add_up_the_hierarchy(doc):
    relation = doc._.discourse_relations[1]
    assert relation.sense_scores(level=1) == {"A": 0.625, "D": 0.375}
    assert list(relation.sense_scores(2).items()) == [("A.B", 0.5), ("D.E", 0.375), ("A.Y", 0.125)]
    with pytest.raises(ValueError, match="1, 2 or 3"):
        relation.sense_scores(4)


def test_changing_the_returned_list_is_refused(doc):
    with pytest.raises(NotImplementedError, match="Assign a new list"):
        doc._.events.append(doc._.events[0])


def test_a_bad_assignment_loses_nothing(doc, blank):
    before = summary(doc)
    stray = Argument(role="r", span=doc[0:1], event=Event(trigger=doc[1:2], type="stray"))
    for value, message in [
        ({"type": "x"}, "Expected Event"),
        (Event(trigger=blank("Elsewhere")[:], type="x"), "another text"),
        (Event(trigger=doc[0], type="x"), "Expected a Span"),
        (Event(trigger=doc[0:0], type="x"), "is empty"),
        (Event(trigger=doc[0:1], type="x", arguments=[stray]), "in the list of events"),
    ]:
        with pytest.raises(ValueError, match=message):
            doc._.events = [value]
    assert summary(doc) == before


def test_kinds(doc):
    assert DiscourseRelation(arg1=doc[:1], arg2=doc[1:], kind="AltLexC").kind == "AltLex"
    with pytest.raises(ValueError, match="Unknown kind 'Vague'"):
        DiscourseRelation(arg1=doc[:1], arg2=doc[1:], kind="Vague")


def test_a_newer_stored_version_is_refused(doc):
    doc.user_data["._.", "arglink_events_header", 0, 0]["version"] = 99
    with pytest.raises(ValueError, match="version 99"):
        doc._.get("events")
