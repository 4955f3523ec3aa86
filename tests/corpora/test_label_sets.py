import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.corpora.discourse.label_sets import LABEL_SETS, get_label_set


def test_sizes():
    sizes = {name: len(set(found.labels)) for name, found in LABEL_SETS.items()}
    assert sizes == {"classes": 4, "pdtb2": 11, "conll16": 15, "pdtb3": 22}


@pytest.mark.parametrize("found", LABEL_SETS.values(), ids=LABEL_SETS)
def test_every_label_is_its_own(found):
    assert tuple(map(found.label, found.labels)) == found.labels
    assert set(found.merges.values()) <= set(found.labels)


@pytest.mark.parametrize(
    ("name", "sense", "label"),
    [
        ("classes", "Temporal.Asynchronous.Precedence", "Temporal"),
        ("classes", "EntRel", None),
        ("pdtb2", "Contingency.Pragmatic cause.Justification", "Contingency.Pragmatic cause"),
        ("pdtb2", "Expansion.Exception", None),
        ("pdtb2", "Expansion", None),
        ("conll16", "Contingency.Pragmatic cause.Justification", "Contingency.Cause.Reason"),
        ("conll16", "Expansion.List", "Expansion.Conjunction"),
        ("conll16", "Expansion.Alternative.Disjunctive", "Expansion.Alternative"),
        ("conll16", "Contingency.Cause", None),
        ("pdtb3", "Contingency.Cause+belief.Reason+belief", "Contingency.Cause+Belief"),
    ],
)
def test_labels(name, sense, label):
    assert get_label_set(name).label(sense) == label


def test_an_unknown_set():
    with pytest.raises(ArglinkError, match="'pdtb': expected one of classes, pdtb2"):
        get_label_set("pdtb")
