import pytest

from spacy_arglink import ArglinkError, DiscourseRelation
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.training.pairs import create_pairs


@pytest.fixture
def path(blank, tmp_path):
    doc = blank("It rained. Hard. The road, they say, isn't\nopen.")
    plain = {"arg1": doc[:3], "arg2": doc[3:5]}
    doc._.discourse_relations = [
        DiscourseRelation(
            arg1=doc[5:15],
            arg1_parts=[doc[5:7], doc[11:15]],
            arg2=doc[:5],
            kind="Implicit",
            gold_senses=["Contingency.Cause.Reason", "Contingency.Cause.Result", "Expansion.List"],
        ),
        DiscourseRelation(**plain, kind="Implicit", sense="Temporal"),
        DiscourseRelation(**plain, kind="Explicit", sense="Comparison.Contrast"),
        DiscourseRelation(**plain, kind="AltLex", sense="Expansion.Exception"),
        DiscourseRelation(**plain, kind="EntRel"),
    ]
    write_docs([doc], tmp_path / "a.spacy")
    return tmp_path / "a.spacy"


def labels(reader, nlp):
    return [list(eg.reference._.discourse_relations[0].gold_senses) for eg in reader(nlp)]


def test_a_pair_is_two_sentences(blank, path):
    example, _ = create_pairs(path, "classes")(blank)
    texts = ["The road isn't open", "It rained. Hard."]
    for doc in (example.reference, example.predicted):
        assert (doc.text, [s.text for s in doc.sents]) == (" ".join(texts), texts)
    (relation,) = example.reference._.discourse_relations
    assert [relation.arg1.text, relation.arg2.text, relation.kind] == [*texts, "Implicit"]
    assert [example.predicted.spans[f"discourse_arg{n}"][0].text for n in (1, 2)] == texts
    assert example.predicted._.discourse_relations is None


def test_label_sets(blank, path):
    assert labels(create_pairs(path, "classes"), blank) == [
        ["Contingency", "Expansion"],
        ["Temporal"],
    ]
    assert labels(create_pairs(path, "classes", "Expansion"), blank) == [["Expansion"], ["Other"]]
    assert labels(create_pairs(path, "conll16"), blank)[1:] == [["Expansion.Exception"], ["EntRel"]]


def test_what_is_left_out_is_reported_once(blank, path, monkeypatch):
    warnings = []
    monkeypatch.setattr("wasabi.msg.warn", lambda *parts: warnings.append(" ".join(parts)))
    reader = create_pairs(path, "pdtb2")
    for _ in range(2):
        assert labels(reader, blank) == [["Contingency.Cause", "Expansion.List"]]
    (warning,) = warnings
    assert "1 of 2 relations left out" in warning and warning.endswith("1 Temporal")


def test_the_limit_is_a_fixed_sample(blank, path):
    first, second = (labels(create_pairs(path, "conll16", limit=2), blank) for _ in range(2))
    assert first == second and len(first) == 2


def test_bad_settings(blank, path):
    with pytest.raises(ArglinkError, match="label of the set 'classes', not 'Comp'"):
        create_pairs(path, "classes", "Comp")
    with pytest.raises(ArglinkError, match="no path"):
        list(create_pairs(None, "classes")(blank))
    doc = blank("Nothing here")
    doc._.discourse_relations = []
    write_docs([doc], path)
    with pytest.raises(ArglinkError, match="a.spacy: no relation of kind Implicit"):
        list(create_pairs(path, "classes")(blank))
