import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import precision_recall_fscore_support
from spacy.tokens import Span
from spacy.training import Example

from spacy_arglink import Argument, Event
from spacy_arglink.annotations.provenance import record_predicted
from spacy_arglink.tasks.arg_linker.scoring import score_links
from spacy_arglink.tasks.event_trigger.scoring import score_found_triggers, score_triggers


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


def test_links_by_role_count_repeats(blank):
    gold = [(0, "x", [("r", 1, 2), ("r", 1, 2), ("s", 2, 3)])]
    ours = [(0, "x", [("r", 1, 2), ("t", 2, 3)])]
    scores = score_links([Example(annotated(blank, ours), annotated(blank, gold))])
    assert scores["link_per_role"] == {
        "r": pytest.approx({"p": 1, "r": 1 / 2, "f": 2 / 3, "count": 2}),
        "s": {"p": 0, "r": 0, "f": 0, "count": 1},
        "t": {"p": 0, "r": 0, "f": 0, "count": 0},
    }


def test_distance_goes_by_the_gold_sentences(blank):
    events = [(5, "x", [("r", 0, 1), ("r", 3, 5), ("r", 4, 5), ("r", 9, 10)])]
    example = Example(annotated(blank, events), annotated(blank, events))
    for token in example.reference:
        token.is_sent_start = token.i % 2 == 0
    example.predicted[5].is_sent_start = True
    as_predicted(example.predicted)
    rows = score_links([example])["e2e_link_per_distance"]
    assert [(key, row["count"], row["f"]) for key, row in rows.items()] == [
        (key, 1, pytest.approx(1)) for key in ("-2", "-1", "0", "2")
    ]


ROLES = st.lists(st.sampled_from(["", "r", "s", "t"]), min_size=10, max_size=10)


@given(ours=ROLES, gold=ROLES)
def test_link_scores_agree_with_scikit_learn(blank, ours, gold):
    docs = [
        annotated(blank, [(5, "x", [(role, i, i + 1) for i, role in enumerate(roles) if role])])
        for roles in (ours, gold)
    ]
    for token in docs[1]:
        token.is_sent_start = token.i % 4 == 0
    scores = score_links([Example(*docs)])

    def expected(labels, where=slice(None)):
        figures = precision_recall_fscore_support(
            gold[where], ours[where], labels=list(labels), average="micro", zero_division=0
        )
        count = sum(role in set(labels) for role in gold[where])
        return pytest.approx({**dict(zip("prf", figures[:3], strict=True)), "count": count})

    overall = {figure: scores[f"link_{figure}"] for figure in "prf"}
    assert {**overall, "count": sum(map(bool, gold))} == expected("rst")
    assert set(scores["link_per_role"]) == {*ours, *gold} - {""}
    for role, row in scores["link_per_role"].items():
        assert row == expected(role)
    for distance, row in scores["link_per_distance"].items():
        start = 4 * (int(distance) + 1)
        assert row == expected("rst", slice(start, start + 4))


def test_trigger_precision_comes_from_the_complete_documents(blank):
    def marked(indices, partial=False):
        doc = blank("a b c d")
        doc._.events = [Event(trigger=doc[i : i + 1], type="T") for i in indices]
        doc._.triggers_partial = partial
        return doc

    pairs = [(marked([0, 1]), marked([0])), (marked([1, 2, 3]), marked([0, 1, 2], partial=True))]
    scores = score_found_triggers(Example(*pair) for pair in pairs)
    assert [scores[f"trigger_{key}"] for key in "prf"] == pytest.approx([0.5, 0.75, 0.6])
