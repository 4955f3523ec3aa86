import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from spacy.training import Example

from spacy_arglink import DiscourseRelation
from spacy_arglink.pipe.metrics import NO_LABEL, label_scores
from spacy_arglink.tasks.discourse_rel.scoring import create_label_scorer, score_relations


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from([*"abce", None])), min_size=1))
def test_agreement_with_scikit_learn(items):
    gold, predicted = zip(*items, strict=True)
    scores = label_scores([[label] for label in gold], predicted)
    guesses = [guess or NO_LABEL for guess in predicted]
    assert scores["accuracy"] == pytest.approx(metrics.accuracy_score(gold, guesses))
    macro = metrics.f1_score(gold, guesses, labels=sorted(set(gold)), average="macro")
    assert scores["macro_f1"] == pytest.approx(macro)
    labels = list(scores["per_class"])
    columns = metrics.precision_recall_fscore_support(gold, guesses, labels=labels, zero_division=0)
    for key, column in zip(("p", "r", "f", "count"), columns, strict=True):
        assert [scores["per_class"][label][key] for label in labels] == pytest.approx(column)
    labels.append(NO_LABEL)
    matrix = [[scores["confusion"].get(a, {}).get(b, 0) for b in labels] for a in labels]
    assert matrix == metrics.confusion_matrix(gold, guesses, labels=labels).tolist()


def test_any_gold_label_is_right():
    scores = label_scores([["a", "b"], ["a", "b"], ["c"]], ["b", "c", None])
    assert scores["accuracy"] == pytest.approx(1 / 3)
    assert scores["confusion"] == {"a": {"c": 1}, "b": {"b": 1}, "c": {NO_LABEL: 1}}


@pytest.mark.parametrize("gold", [[], [[]], ["ab"]])
def test_bad_gold(gold):
    with pytest.raises(ValueError, match="[Gg]old item"):
        label_scores(gold, ["a"])


def example(nlp, gold, guess):
    ours, reference = nlp("One two"), nlp("One two")
    for doc, labels in ((reference, {"gold_senses": gold}), (ours, {"sense": guess})):
        relation = DiscourseRelation(arg1=doc[:1], arg2=doc[1:], kind="Implicit", **labels)
        doc._.discourse_relations = [relation] if all(labels.values()) else []
    return Example(ours, reference)


def test_the_label_scorer_knows_no_hierarchy(blank):
    items = [(["A.b"], "A.b.c"), (["D", "A.b.c"], "A.b.c"), (["D"], None), (["D"], "D")]
    examples = [example(blank, *item) for item in items]
    scores = pickle.loads(pickle.dumps(create_label_scorer("D")))(examples)
    assert (scores["label_acc"], scores["label_f"]) == pytest.approx((0.5, 2 / 3))
    assert scores["label_macro_f"] == pytest.approx(4 / 9)
    assert scores["label_confusion"]["D"] == {NO_LABEL: 1, "D": 1}
    assert "label_f" not in create_label_scorer()(examples)
    assert create_label_scorer()([]) == {}

    figures = score_relations(examples)["relations_per_kind"]["Implicit"]
    assert figures["sense_acc_3"] == 0.75
    assert figures["sense_confusion_1"] == {"A": {"A": 2}, "D": {NO_LABEL: 1, "D": 1}}
    assert figures["sense_per_class_2"]["A.b"] == {"p": 1, "r": 1, "f": 1, "count": 2}
