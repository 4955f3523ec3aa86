import pytest
from pydantic import Field

from spacy_arglink import ArglinkError
from spacy_arglink.io.validation import Integer, JsonObject, Label, validate


class Item(JsonObject):
    start: Integer
    label: Label = "none"
    score: float = Field(0, le=1)


class Record(JsonObject):
    items: list[Item] = []


def test_nulls_and_whole_floats_read_as_pandas_means_them():
    (item,) = validate(Record, {"items": [{"start": 3.0, "label": None}]}, "here").items
    assert (item.start, type(item.start), item.label) == (3, int, "none")
    assert validate(Record, {"items": None}, "here").items == []


@pytest.mark.parametrize(
    ("item", "message"),
    [
        ({}, ".start: expected an integer, found nothing."),
        ({"start": True}, ".start: expected an integer, found True."),
        ({"start": "3"}, ".start: expected an integer, found '3'."),
        ({"start": 3.5}, ".start: expected an integer, found 3.5."),
        ({"start": 3, "label": ""}, ".label: a label cannot be empty."),
        ({"start": 3, "score": 2}, ".score: input should be less than or equal to 1, found 2."),
        (7, ": expected an object, found 7."),
    ],
)
def test_an_error_names_the_path_the_cause_and_the_value(item, message):
    with pytest.raises(ArglinkError) as caught:
        validate(Record, {"items": [item]}, "a.jsonl, line 2: record")
    assert str(caught.value) == f"a.jsonl, line 2: record.items[0]{message}"
