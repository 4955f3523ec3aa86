import pytest

from spacy_arglink import Argument, DiscourseRelation, Event, Incident, to_rows
from spacy_arglink.io.rows import find_table
from spacy_arglink.io.tables.excerpts import MARGIN

from ..support import fact_gold


@pytest.fixture
def docs(blank):
    return fact_gold(blank.vocab)


def test_one_row_for_each_incident(docs):
    rows = list(to_rows(docs, "incidents"))
    assert list(rows[0].items()) == [
        ("doc", 0),
        ("id", None),
        ("incident", 0),
        ("type_name", "Attack"),
        ("status", "actual"),
        ("date", "2021-03-05"),
        ("time", "Friday"),
        ("score", None),
        ("n_mentions", 2),
        ("participants", "Attacker: Bandits | Target: the depot"),
        ("sentence", "Bandits stormed the depot on Friday."),
        ("type", "conflict.attack.n/a"),
        ("trigger", "stormed"),
        ("trigger_start", 8),
        ("trigger_end", 15),
        ("reference_date", "2021-03-07"),
        ("caused_by", None),
        ("led_to", "Death (1)"),
        ("time_order", 0),
        ("not_before", None),
        ("not_after", None),
        ("attributes", None),
        ("attacker", "Bandits"),
        ("quantity_attacker", None),
        ("participant", None),
        ("quantity_participant", None),
        ("target", "the depot"),
        ("quantity_target", None),
    ]
    assert [row["status"] for row in rows] == ["actual", "negated", "possible", "actual", "actual"]
    assert rows[2]["participant"] == "Ada Okafor; the judge"
    assert {tuple(row) for row in rows} == {tuple(rows[0])}


def test_counts_are_not_added_and_the_sentence_agrees_with_the_status(blank):
    doc = blank("Two men may die there. Two men died. Five people\nperished. None came.")

    def death(trigger, victim, quantity, status, score):
        arguments = [Argument(role="victim", span=victim, quantity=quantity)]
        return Event(trigger=trigger, type="die", arguments=arguments, status=status, score=score)

    doc._.events = events = [
        death(doc[3:4], doc[0:2], 2, "possible", 0.9),
        death(doc[8:9], doc[6:8], 2, "actual", 0.5),
        death(doc[13:14], doc[10:12], 5, "actual", 0.7),
    ]
    doc._.incidents = [Incident(events=events, score=0.9)]
    (row,) = to_rows(doc, "incidents")
    assert (row["victim"], row["quantity_victim"]) == ("Two men; Five people", 5)
    assert (row["sentence"], row["score"], row["n_mentions"]) == ("Five people perished.", 0.9, 3)


def test_the_sentence_is_the_one_that_states_the_arguments(blank):
    doc = blank("Big fire. A barn burnt.")
    barn = [Argument(role="building", span=doc[3:5])]
    doc._.events = [Event(trigger=doc[i : i + 1], type="fire", arguments=barn) for i in (1, 5)]
    doc._.incidents = [Incident(events=doc._.events)]
    assert next(to_rows(doc, "incidents"))["sentence"] == "A barn burnt."


def test_a_role_takes_no_other_columns_name(blank):
    doc, roles = blank("a b c d e"), ["date", "Status", "role_date", "quantity_date"]
    arguments = [Argument(role=role, span=doc[i : i + 1]) for i, role in enumerate(roles, 1)]
    doc._.events = [Event(trigger=doc[:1], type="t", arguments=arguments, date="2021")]
    doc._.incidents = []
    (row,) = to_rows(doc, "incidents")
    assert [row[name] for name in ("date", *(f"role_{role}" for role in roles))] == [
        "2021",
        *"bcde",
    ]
    assert list(row)[1:] == list(find_table("incidents").column_types(roles))


def test_events_and_arguments_have_the_facts(docs):
    assert [row["incident"] for row in to_rows(docs[0])] == [0, 0, 1]
    expected = {
        "argument": "She",
        "referent": "Ada Okafor",
        "status": "possible",
        "time": "tomorrow",
        "date": "2021-06-02",
        "type_name": "Discussion in person",
        "sentence": "She will meet the judge tomorrow.",
    }
    assert expected.items() <= next(to_rows(docs[1], "arguments")).items()


def test_the_sentences_of_spans_that_lie_apart(blank):
    doc = blank("Rebels came. It rained. They shot. All fled.")
    rebels = Argument(role="attacker", span=doc[:1])
    doc._.events = [Event(trigger=doc[7:8], type="attack", arguments=[rebels])]
    doc._.discourse_relations = [DiscourseRelation(arg1=doc[7:8], arg2=doc[9:11], kind="EntRel")]
    assert [next(to_rows(doc, t))["sentence"] for t in ("events", "arguments", "relations")] == [
        "They shot.",
        "Rebels came. … They shot.",
        "They shot. All fled.",
    ]
    assert not doc.has_annotation("SENT_START")


def test_an_endless_sentence_is_cut_visibly(blank):
    doc = blank("word " * 1000)
    doc._.events = [Event(trigger=doc[500:501], type="t")]
    assert next(to_rows(doc))["sentence"] == f"… {'word ' * (2 * MARGIN + 1)}…"
