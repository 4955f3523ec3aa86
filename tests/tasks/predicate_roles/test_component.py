from dataclasses import replace

import pytest
from spacy.training import Example

from spacy_arglink import ArglinkError, Argument
from spacy_arglink.pipe.model import get_network
from spacy_arglink.pipe.weights import save_weights
from spacy_arglink.tasks.predicate_roles.gold import UNMARKED
from spacy_arglink.tasks.predicate_roles.scoring import score_predicates
from spacy_arglink.tasks.predicate_roles.types import Link
from spacy_arglink.text.words import Words

from ...support import examples, fit, links, predicate_gold, tiny_pipeline

NAME = "predicate_roles"


@pytest.fixture
def gold(blank):
    return predicate_gold(blank.vocab)


@pytest.fixture(scope="module")
def nlp(encoder):
    nlp = tiny_pipeline(encoder, [NAME])
    return fit(nlp, 50, predicate_gold(nlp.vocab))


def change(doc, index, **fields):
    doc._.predicates = [
        replace(p, **fields) if i == index else p for i, p in enumerate(doc._.predicates)
    ]


def test_predicates_come_in_text_order_with_scores(nlp, gold):
    doc = nlp(gold[1].text)
    assert [(p.trigger.text, p.type, links(p)) for p in doc._.predicates] == [
        (p.trigger.text, "predicate", links(p)) for p in gold[1]._.predicates
    ]
    assert all(0.5 < x.score <= 1 for p in doc._.predicates for x in (p, *p.arguments))
    assert doc._.events is None and not doc.spans


def test_given_predicates_are_kept_whatever_they_are(nlp, gold):
    doc = nlp.make_doc(gold[0].text)
    doc.spans["predicates"] = [doc[6:10], doc[1:2], doc[1:2]]
    attacked, across = nlp(doc)._.predicates
    assert (attacked.score, links(attacked)) == (None, links(gold[0]._.predicates[0]))
    assert across.trigger.text == "dawn. The raid"
    doc.spans["predicates"] = []
    assert nlp(doc)._.predicates == []
    doc = nlp.make_doc("word " * 70)
    doc.spans["predicates"] = [doc[:]]
    with pytest.raises(ArglinkError, match="has 70 words, and the most is 64"):
        nlp(doc)


def test_arguments_of_an_endless_sentence_stay_within_reach(nlp, monkeypatch):
    monkeypatch.setattr(get_network(nlp.get_pipe(NAME).model), "reach", 3)
    monkeypatch.setattr(nlp.get_pipe(NAME), "role_threshold", 0.0)
    predicates = nlp("Raiders attacked the old mill at dawn and " * 50)._.predicates
    distances = [
        abs(word.i - p.trigger.start) for p in predicates for a in p.arguments for word in a.span
    ]
    assert (min(distances), max(distances)) == (1, 3) and predicates[-1].trigger.start > 300


def test_arguments_do_not_overlap_and_numbered_roles_come_once(nlp):
    found = [
        (4, 6, 0, 0.9),
        (0, 1, 0, 0.8),
        (5, 7, 1, 0.7),
        (2, 3, 1, 0.6),
        (8, 9, 1, 0.5),
        (0, 1, 1, 0.1),
    ]
    chosen = nlp.get_pipe(NAME)._choose([Link(*link) for link in found], ["ARG0", "ARGM-TMP"])
    assert chosen == [found[3], found[0], found[4]]


def test_gold_that_cannot_be_learnt_is_counted(encoder, gold):
    doc = gold[0]
    spans = {
        "ARG0": doc[0:1],
        "ARG1": doc[0:3],
        "ARG2": doc[3:5],
        "ARG3": doc[4:6],
        "ARG4": doc[9:10],
    }
    change(doc, 0, arguments=[Argument(role=role, span=span) for role, span in spans.items()])
    change(doc, 1, trigger=doc[8:10])
    nlp = tiny_pipeline(encoder, [NAME])
    with pytest.warns(UserWarning) as caught:
        fit(nlp, 1, [doc])
    assert [str(w.message)[:17] for w in caught] == ["1 of 3 predicates", "3 of 7 arguments "]
    with pytest.raises(ArglinkError, match="has the role 'R-ARG0', which 'predicate_roles' lacks"):
        nlp.update(examples(gold[1:]))


def test_what_the_gold_leaves_out_is_neither_learnt_nor_scored(nlp, gold):
    doc = gold[0]
    doc._.predicates = [replace(doc._.predicates[0], arguments=[])]
    doc._.gold_fields = {"predicates.arguments": False}
    doc.spans[UNMARKED] = [doc[8:]]
    ((passage, (marked, known)),) = nlp.get_pipe(NAME).prepare_gold(Words(doc), 0, doc)
    assert (passage.frames, marked.nonzero().tolist(), known.sum()) == ([], [[1]], 8)
    scores = score_predicates([Example(nlp(doc.text), doc)])
    assert scores["predicate_f"] == 1 and "predicate_role_f" not in scores


def test_a_missed_predicate_misses_its_roles_and_each_piece_counts_alone(gold):
    predicted = gold[1].copy()
    saw, _, stay = predicted._.predicates
    relabelled = [replace(a, role=a.role.removeprefix("R-")) for a in saw.arguments]
    predicted._.predicates = [replace(saw, arguments=relabelled), stay]
    scores = score_predicates([Example(predicted, gold[1])])
    assert (scores["predicate_p"], scores["predicate_r"]) == (1, 2 / 3)
    assert (scores["predicate_role_p"], scores["predicate_role_r"]) == (4 / 5, 4 / 6)
    assert scores["predicate_per_role"]["ARG0"] == {"p": 0.5, "r": 0.5, "f": 0.5, "count": 2}
    predicted.spans["predicates"] = []
    assert "predicate_f" not in score_predicates([Example(predicted, gold[1])])


def test_a_new_role_joins_trained_ones(encoder, nlp, gold, tmp_path):
    save_weights(nlp, tmp_path / "weights.safetensors")
    change(gold[0], 1, arguments=[Argument(role="A", span=gold[0][8:9])])
    other = tiny_pipeline(encoder, [NAME])
    other.config["initialize"]["components"] = {NAME: {"init_from": str(tmp_path)}}
    old, new = nlp.get_pipe(NAME), fit(other, 0, gold[:1]).get_pipe(NAME)
    assert new.labels == ("A", *old.labels)
    rows = [get_network(head.model).last.weight for head in (old, new)]
    assert rows[1][1:].allclose(rows[0], atol=1e-3)
