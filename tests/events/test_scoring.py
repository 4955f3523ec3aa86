import pytest
from spacy.tokens import Span
from spacy.training import Example

from spacy_arglink import Argument, Event
from spacy_arglink.events.provenance import record_predicted
from spacy_arglink.events.scoring import score_links, score_triggers


def annotated(blank, events):
    doc = blank("a b c d e f g h i j")
    doc._.events = [
        Event(
            trigger=doc[at : at + 1],
            type=name,
            arguments=[Argument(role=role, span=doc[start:end]) for role, start, end in arguments],
        )
        for at, name, arguments in events
    ]
    return doc


@pytest.fixture
def example(blank):
    gold = [(0, "x", [("r", 1, 2), ("s", 1, 2), ("t", 1, 3)]), (5, "y", [("r", 6, 7)])]
    ours = [(0, "z", [("r", 1, 2), ("u", 1, 3)]), (8, "y", [("r", 6, 7)]), (9, "y", [])]
    return Example(annotated(blank, ours), annotated(blank, gold))


def as_predicted(doc):
    spans = [Span(doc, e.trigger.start, e.trigger.end, e.type) for e in doc._.events]
    doc.spans["triggers"] = spans
    record_predicted(doc, "triggers", [(span, 0.9) for span in spans])


def test_every_gold_link_not_found_is_a_miss(example):
    scores = score_links([example])
    assert (scores["link_p"], scores["link_r"]) == pytest.approx((1 / 3, 1 / 4))
    assert (scores["link_id_p"], scores["link_id_r"]) == pytest.approx((2 / 3, 2 / 3))
    assert scores["typed_link_f"] == 0
    assert score_triggers([example]) == {}  # given triggers earn nothing


def test_predicted_triggers(example):
    as_predicted(example.predicted)
    scores = score_triggers([example])
    assert (scores["trigger_id_p"], scores["trigger_id_r"]) == pytest.approx((1 / 3, 1 / 2))
    assert (scores["trigger_r"], scores["events_per_100_words"]) == (0, 30)


def test_partial_gold_scores_only_the_marked_triggers(example):
    as_predicted(example.predicted)
    example.reference._.triggers_partial = True
    scores = {**score_links([example]), **score_triggers([example])}
    assert (scores["e2e_link_p"], scores["e2e_link_r"]) == pytest.approx((1 / 2, 1 / 4))
    assert (scores["trigger_id_p"], scores["trigger_id_r"]) == (None, pytest.approx(1 / 2))
