import json

import pytest

from spacy_arglink import ArglinkError, Argument, Event
from spacy_arglink.pipe.event_head import learn_ontology
from spacy_arglink.pipe.ontology import load_ontology, ontology_labels

MEET = {"meet": {"guest": 2, "place": 1}}


@pytest.fixture
def docs(blank):
    doc = blank("Ada Bo Cy met")
    guests = [Argument(role="guest", span=doc[i : i + 1]) for i in range(3)]
    doc._.events = [Event(trigger=doc[3:], type="meet", arguments=guests)]
    return [doc]


def load(tmp_path, text, docs=(), name="ontology.txt", encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding=encoding)
    return load_ontology(str(tmp_path / name), docs).multiplicities


@pytest.mark.parametrize("text", ["meet guest 2 place 1\n", json.dumps(MEET, indent=2)])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_stated_limits_hold(tmp_path, docs, text, encoding):
    assert load(tmp_path, text, docs, encoding=encoding) == MEET


@pytest.mark.parametrize("kairos", [False, True])
def test_a_list_takes_its_limits_from_repeats_and_the_data(tmp_path, docs, kairos):
    roles = ["guest", "guest", "place"]
    text = json.dumps({"meet": {"template": "<arg1> met", "roles": roles} if kairos else roles})
    assert load(tmp_path, text) == MEET
    assert load(tmp_path, text, iter(docs)) == {"meet": {"guest": 3, "place": 1}}


def test_from_the_data(docs):
    assert load_ontology(None, docs).multiplicities == {"meet": {"guest": 3}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"meet": ["a",]}', "line 2: not JSON"),
        ("{}", "no event types"),
        ('["meet"]', "expected an object"),
        ('{"meet": "guest"}', "meet: expected a list of roles"),
        ('{"meet": ["guest", 2]}', r"meet\[1\]: expected a string"),
        ('{"meet": {"guest": 0}}', "meet.guest: input should be greater than or equal to 1"),
        ('{"meet": {"guest": true}}', "meet.guest: expected an integer"),
        ('{"meet": {"": 1}}', "cannot be empty"),
        ('{"meet": [], "meet": []}', "'meet' is listed twice"),
    ],
)
def test_a_bad_json_file(tmp_path, text, cause):
    with pytest.raises(ArglinkError, match=f"o.json.*{cause}"):
        load(tmp_path, text, name="o.json")


@pytest.mark.parametrize("row", ["{},{}", "{};{}", "{}|{}", "{}\t{}", '"{}","{}"', "{}, {}, 1"])
def test_a_table_is_refused(tmp_path, row):
    with pytest.raises(ArglinkError, match="line 1: "):
        load(tmp_path, f"{row.format('type', 'role')}\n{row.format('meet', 'guest')}\n")


DESCRIBED = """
types:
  meet: {name: Meeting, definition: People talk., roles: [guest, place]}
roles:
  guest: {name: Guest, definition: Who attends., limit: 2}
  place: {name: Place, definition: Where it is.}
"""


def test_names_and_definitions_reach_the_list_of_labels(tmp_path, docs):
    assert load(tmp_path, DESCRIBED, docs, name="types.YAML") == MEET
    sections = ontology_labels(learn_ontology(str(tmp_path / "types.YAML"), docs, None))
    assert sections["Event types and their roles"] == ["meet: guest, place"]
    assert sections["What the types mean"] == ["meet: Meeting. People talk."]
    assert sections["What the roles mean"][0] == "guest: Guest. Who attends."


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[guest,", "[host,", "meet has the role 'host'"),
        ("  place: {", "  guest: {", "duplicate key"),
        ("name: Meeting, ", "", "types.meet.name: expected a string"),
        ("limit: 2", "limit: 0", "roles.guest.limit"),
        ("place]", "place", "line 3"),
        ("types:", "version: 2\ntypes:", "format version 2"),
    ],
)
def test_a_faulty_yaml_ontology_is_refused(tmp_path, old, new, cause):
    with pytest.raises(ArglinkError, match=f"(?s)types.yml.*{cause}"):
        load(tmp_path, DESCRIBED.replace(old, new), name="types.yml")
