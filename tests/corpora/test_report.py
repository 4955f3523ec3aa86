import pytest

from spacy_arglink import Argument, Event
from spacy_arglink.corpora.report import data_report

SENTENCE = "Norvo recalled the red kettles."


def recall(nlp, text=f"{SENTENCE} Shops were calm.", roles=("maker",), types=("Recall",), **fields):
    doc = nlp.make_doc(text)
    arguments = [Argument(role=role, span=doc[:1]) for role in roles]
    doc._.events = [Event(trigger=doc[1:2], type=t, arguments=arguments, **fields) for t in types]
    return doc


def test_sound_data_is_counted_without_a_warning(blank):
    docs = [recall(blank, status="actual", attributes={}) for _ in range(12)]
    fields = {"status": "negated", "attributes": {"Scale": "wide"}}
    docs += [recall(blank, roles=["maker", "seller"], **fields) for _ in range(10)]
    assert [line.strip() for line in data_report(docs)] == [
        "Events by type, with their roles:",
        "22 Recall: maker (22), seller (10)",
        "Statuses:",
        "12 actual",
        "10 negated",
        "Attributes:",
        "10 Scale:wide",
    ]


@pytest.mark.parametrize(
    ("documents", "warning"),
    [
        ([{}], "event types have fewer than 20 examples, so add more: Recall (1)."),
        ([{}], "roles have fewer than 10 examples, so add more: maker (1)."),
        ([{"roles": []}, {}], "1 of 2 events have no arguments"),
        ([{"text": SENTENCE}], "are single sentences"),
        ([{"text": SENTENCE}], "every sentence has an event"),
        ([{"types": ["Recall", "Ban"]}], "1 event(s) share a trigger with another type"),
        ([{"status": "negated"}, {}], "1 of 2 events have no status"),
        ([{"status": "negated"}], "the only status is negated"),
        ([{"attributes": {"Scale": "wide"}}, {}], "1 of 2 events teach no attributes"),
        ([{}, {"types": []}, {"types": []}], "2 of 3 documents teach that their text has no"),
    ],
)
def test_warnings(blank, documents, warning):
    lines = data_report([recall(blank, **options) for options in documents])
    assert any(line.startswith("Warning: ") and warning in line for line in lines)


def test_dev_is_compared_with_the_training_data(blank):
    *_, unseen, shared = data_report([recall(blank)], [recall(blank, types=["Ban"])])
    assert "only the dev data has these types: Ban (1)" in unseen
    assert "1 dev document(s) are in the training data too" in shared
