"""Links, clause relations, predicates and attributes in tables and in Arrow."""

import pyarrow as pa
import pytest

from spacy_arglink import EventLink, from_dict, to_dict, to_rows
from spacy_arglink.io.arrow import layer_types
from spacy_arglink.io.rows import find_table
from spacy_arglink.io.tables.results import CombinedTable
from spacy_arglink.io.type_names import plain_role

from ..stories import mill_story
from ..support import fact_gold


@pytest.fixture
def doc(blank):
    return mill_story(blank)


def cells(doc, table, *names):
    return [tuple(row[name] for name in names) for row in to_rows(doc, table)]


def test_a_link_has_its_incidents_facts_and_its_mentions_words(doc):
    row = list(to_rows(doc, "links"))[1]
    assert list(row.items())[2:15] == [
        ("kind", "cause"),
        ("score", 0.75),
        ("source_incident", 1),
        ("source_type_name", "Closure"),
        ("source_trigger", "closure"),
        ("source_status", "actual"),
        ("source_date", "2021-03-05"),
        ("target_incident", 3),
        ("target_type_name", "Protest"),
        ("target_trigger", "protested"),
        ("target_status", "actual"),
        ("target_date", None),
        ("sentence", "So workers protested at the closure."),
    ]
    assert doc.text[row["target_trigger_start"] : row["target_trigger_end"]] == "protested"
    doc._.incidents = None
    assert cells(doc, "links", "source_incident", "source_event", "source_date")[1] == (
        None,
        4,
        None,
    )


def test_incidents_have_their_causes_and_their_place_in_time(doc):
    names = ("trigger", "caused_by", "led_to", "time_order", "not_before", "not_after")
    expected = [
        ("warned", None, None, 0, None, None),
        ("closed", "Flood (2)", "Protest (3)", 2, None, None),
        ("flood", None, "Closure (1)", 1, "2021-02", "2021-03-05"),
        ("protested", "Closure (1)", None, 3, "2021-03-05", None),
        ("sue", None, None, 4, "2021-03-05", None),
    ]
    assert cells(doc, "incidents", *names) == expected
    _, closed, flood, _, closure, _ = doc._.events
    repeats = [(flood, closure, "cause"), (flood, closed, "before"), (closed, closure, "cause")]
    more = [EventLink(source=source, target=target, kind=kind) for source, target, kind in repeats]
    doc._.event_links = [*more, *doc._.event_links]
    assert cells(doc, "incidents", *names) == expected


def test_a_cause_gives_no_time_to_what_did_not_happen(blank):
    attack, deaths = to_rows(fact_gold(blank.vocab)[0], "incidents")
    assert (attack["date"], deaths["status"], bool(deaths["caused_by"])) == (
        "2021-03-05",
        "negated",
        True,
    )
    assert (deaths["time_order"], deaths["not_before"]) == (None, None)


def test_clause_relations_follow_those_of_sentences(doc):
    assert cells(doc, "relations", "layer", "connective", "sense_name", "arg1_name") == [
        ("discourse_relations", None, "One after the other", "Earlier"),
        ("discourse_relations", "so", "Cause and effect", "Cause"),
        ("clause_relations", "because", "Cause and effect", "Effect"),
        ("clause_relations", "if then", "Condition", "Condition"),
    ]
    start, end = cells(doc, "relations", "connective_start", "connective_end")[-1]
    assert doc.text[start:end] == "If nobody pays, then"


def test_predicates_have_plain_names_beside_their_roles(doc):
    assert cells(doc, "predicates", "predicate", "trigger", "role", "role_name", "argument") == [
        (0, "closed", "ARG1", "Patient or theme", "The mill"),
        (0, "closed", "ARGM-CAU", "Cause", "because a flood hit it"),
        (1, "hit", "ARG0", "Agent", "a flood"),
        (2, "pays", None, None, None),
    ]
    assert plain_role("predicate", "R-ARG0") == "Agent, relative word"
    assert plain_role("mine", "ARG0") == "ARG0"


@pytest.mark.parametrize("table", ["events", "incidents"])
def test_attributes_are_one_cell(doc, table):
    assert cells(doc, table, "attributes")[1:3] == [(None,), ({"Severity": "high"},)]


def test_every_cell_has_a_column(doc):
    for name in ("events", "arguments", "relations", "links", "predicates"):
        table = find_table(name)
        assert {tuple(row) for row in table.rows(doc)} == {tuple(table.column_types([]))}
    rows = list(CombinedTable().rows(doc))
    assert {key for row in rows for key in row} <= set(CombinedTable().column_types([]))
    kinds = ["argument", "event", "relation", "predicate_argument", "predicate"]
    assert list(dict.fromkeys(row["row"] for row in rows)) == kinds


def test_arrow_loses_nothing(doc, blank):
    data = to_dict(doc)
    (row,) = pa.array([data], pa.struct(layer_types())).to_pylist(maps_as_pydicts="strict")
    assert to_dict(from_dict(data | row, blank)) == data
