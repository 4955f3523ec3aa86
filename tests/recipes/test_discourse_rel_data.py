import json

import pytest

from spacy_arglink import ArglinkError, DiscourseRelation
from spacy_arglink.io.jsonl_reader import set_source
from spacy_arglink.recipes.facts.discourse_rel import label_news, mine, opening_sentences

DRY = "The well ran dry in June ."


def mined(*sentences, held_out=()):
    return mine([[tuple(sentence.split()) for sentence in sentences]], set(held_out))


def described(doc):
    (relation,) = doc._.discourse_relations
    parts = [part.text for part in relation.connective_parts or ()]
    return relation.kind, relation.arg1.text, parts, relation.arg2.text, len(list(doc.sents))


def test_a_sentence_is_cut_in_two_where_its_connective_is_hidden(blank):
    (pair,) = mined("The farm was sold in May , because the well had run dry .")
    assert pair.sense == "Contingency.Cause.Reason"
    assert described(pair.hidden(blank.vocab)) == (
        ("Implicit", "The farm was sold in May .", [], "The well had run dry .", 2)
    )
    assert described(pair.kept(blank.vocab)) == (
        ("Explicit", "The farm was sold in May ,", ["because"], "the well had run dry .", 1)
    )


def test_an_opening_connective_relates_a_sentence_to_the_one_before(blank):
    (pair,) = mined(DRY, "As a result , the farm was sold .")
    assert (pair.name, pair.sense) == ("as a result", "Contingency.Cause.Result")
    assert described(pair.hidden(blank.vocab)) == ("Implicit", DRY, [], "The farm was sold .", 2)


@pytest.mark.parametrize(
    "sentence",
    ["So far nobody has left the farm .", "The farm was sold because of the long drought ."],
)
def test_other_uses_of_the_words_are_not_mined(sentence):
    assert mined(DRY, sentence) == []


def test_a_sentence_of_dev_or_test_is_in_no_pair():
    assert mined(DRY, "So the farm was sold .", held_out=["thewellrandryinjune"]) == []


def test_a_sentence_that_opens_with_its_connective_becomes_a_text(blank):
    doc = blank("It was May. If it rains, we leave. But we stayed.")
    for token in doc:
        token.is_sent_start = token.text in ("It", "If", "But")
    doc._.discourse_relations = [
        DiscourseRelation(arg1=arg1, arg2=arg2, kind="Explicit", sense="A", connective_parts=[part])
        for arg1, arg2, part in [(doc[8:11], doc[5:8], doc[4:5]), (doc[4:11], doc[12:], doc[11:12])]
    ]
    (alone,) = opening_sentences(doc)
    assert described(alone) == ("Explicit", "we leave .", ["If"], "it rains ,", 1)


def test_labels_join_only_the_text_that_they_were_made_for(blank, tmp_path):
    path, text = tmp_path / "labels.jsonl", "It rained. We left."
    relation = {"arg1": [0, 10], "arg2": [11, 19], "kind": "EntRel"}
    path.write_text(json.dumps({"document": "a", "characters": 19, "relations": [relation]}))
    (doc,) = label_news(path, [set_source(blank(text), "a"), set_source(blank("No."), "b")])
    assert [(r.arg1.text, r.arg2.text) for r in doc._.discourse_relations] == [
        ("It rained.", "We left.")
    ]
    with pytest.raises(ArglinkError, match="lacks the labelled text of a"):
        list(label_news(path, [set_source(blank(text + " Bye."), "a")]))
