from dataclasses import replace
from itertools import pairwise

import pytest
import torch
from spacy.tokens import Span
from spacy.training import Example

from spacy_arglink import ArglinkError, DiscourseRelation
from spacy_arglink.pipe.model import get_network
from spacy_arglink.pipe.weights import save_weights
from spacy_arglink.tasks.clause_rel.gold import all_relations, read_gold
from spacy_arglink.tasks.clause_rel.scoring import score_clauses
from spacy_arglink.text.words import Words
from spacy_arglink.training.passages import split

from ..pipe.test_pipe import AWKWARD, CNN
from ..support import assert_same, clause_gold, discourse_gold, examples, fit, tiny_pipeline

MILL = (
    "The mill closed because demand collapsed. Wheat and rye were left. Tomas, however, stayed on."
)
RAIN = "If it rains, then we wait. Mira rowed out to catch eels."
CAUSE = "Contingency.Cause.Reason"


@pytest.fixture(scope="module")
def parser():
    nlp = tiny_pipeline(None, ["clause_rel"], CNN)
    return fit(nlp, 50, clause_gold(nlp.vocab))


def texts(spans):
    return [span.text for span in spans or ()]


def described(relations):
    return [(r.connective, r.arg1.text, r.arg2.text) for r in relations]


def with_sentence_pairs(nlp, *kinds):
    """MILL, as `discourse_rel` might leave it."""
    doc = nlp.make_doc(MILL)
    words = Words(doc)
    doc._.discourse_relations = [
        DiscourseRelation(arg1=a, arg2=b, kind=kind, kind_score=0.6, sense="Expansion")
        for (a, b), kind in zip(pairwise(map(words.span, words.sentences())), kinds, strict=True)
    ]
    return doc


def test_connectives_in_parts_and_implicit_relations(parser):
    condition, purpose = parser(RAIN)._.clause_relations
    assert described([condition, purpose]) == [
        ("if then", "we wait.", "it rains,"),
        (None, "Mira rowed out", "to catch eels."),
    ]
    assert (texts(condition.connective_parts), purpose.kind) == (["If", "then"], "Implicit")


def test_alone_it_keeps_the_relations_between_sentences_too(parser):
    doc = parser(MILL)
    because, however = doc._.clause_relations
    assert (because.sense, doc._.discourse_relations) == (CAUSE, None)
    assert texts(however.arg2_parts) == ["Tomas,", "stayed on."]


def test_adjacent_sentences_are_explicit_just_where_they_have_a_connective(parser):
    doc = parser(with_sentence_pairs(parser, "Explicit", "EntRel"))
    first, second = doc._.discourse_relations
    assert (first.kind, first.sense, first.connective) == ("Implicit", "Expansion", None)
    assert (second.kind, second.sense.split(".")[1]) == ("Explicit", "Concession")
    assert described([second]) == [("however", *texts(doc.sents)[1:])]
    assert [relation.connective for relation in doc._.clause_relations] == ["because"]
    assert_same(parser(doc.copy()), doc)


def test_given_pairs_only_gain_their_connective(parser):
    doc = with_sentence_pairs(parser, "Explicit", "Explicit")
    doc._.discourse_relations = given = doc._.discourse_relations[::-1]
    named, bare = parser(doc)._.discourse_relations
    assert (replace(named, connective=None, connective_parts=None), bare) == tuple(given)
    assert (named.connective, len(doc._.clause_relations)) == ("however", 2)


def test_given_connectives_replace_the_taggers(parser):
    doc = parser.make_doc(MILL)
    doc.spans["connectives"] = [
        doc[3:4],
        Span(doc, 7, 8, span_id="a"),
        Span(doc, 9, 10, span_id="a"),
    ]
    found = [(r.connective, r.kind_score) for r in parser(doc)._.clause_relations]
    assert found == [("because", 1), ("wheat rye", 1)]


@pytest.mark.parametrize("text", AWKWARD.values(), ids=AWKWARD)
def test_with_any_word_a_connective_arguments_stay_apart(parser, monkeypatch, text):
    monkeypatch.setattr(parser.get_pipe("clause_rel"), "threshold", 0.0)
    _, doc = parser.pipe([RAIN, text[:400]])
    for r in doc._.clause_relations:
        spans = [
            *(r.arg1_parts or [r.arg1]),
            *(r.arg2_parts or [r.arg2]),
            *(r.connective_parts or ()),
        ]
        tokens = [token.i for span in spans for token in span]
        assert len(tokens) == len(set(tokens))


def test_a_connective_without_its_span_or_its_relation_is_masked(blank):
    gold = clause_gold(blank.vocab)[0]
    last = list(split(gold.copy(), 7))[-1]
    passage = last[5:].as_doc()  # Arg1 of "however" is cut off
    passage.spans["marked_connectives"] = [passage[2:3]]
    assert "however" in texts(last.spans["marked_connectives"])
    assert read_gold(Words(passage), passage, []).masked == [2]
    because, however = gold._.clause_relations
    gold._.clause_relations = [replace(because, connective_parts=None), however]
    learnt = read_gold(Words(gold), gold, all_relations(gold))
    assert (learnt.masked, len(learnt.attachments)) == ([3], 1)
    assert score_clauses([Example(clause_gold(blank.vocab)[0], gold)])["connective_f"] == 1


def test_senses_from_discourse_rel_stay_as_they_are(tmp_path):
    source = tiny_pipeline(None, ["discourse_rel"], CNN)
    save_weights(fit(source, 0, discourse_gold(source.vocab)), tmp_path / "weights.safetensors")
    nlp = tiny_pipeline(None, ["clause_rel"], CNN)
    nlp.config["initialize"]["components"]["clause_rel"] = {"senses_from": str(tmp_path)}
    head, theirs = fit(nlp, 2, clause_gold(nlp.vocab)).pipeline[0][1], source.pipeline[0][1]
    assert head.labels == theirs.labels
    ours = get_network(head.model).senses
    for copy, own in zip(ours.parameters(), get_network(theirs.model).parameters(), strict=True):
        assert torch.equal(copy, own.half().float())


def test_gold_with_syntax_trains_a_side_task():
    nlp = tiny_pipeline(None, ["clause_rel"], CNN)
    mill, rain = clause_gold(nlp.vocab)
    mill[1].head, mill[1].dep_ = mill[2], "nsubj"
    fit(nlp, 1, [rain, mill]).update(examples([rain, mill]), sgd=False)
    assert get_network(nlp.pipeline[0][1].model).parser.syntax.output.weight.grad.any()


def test_sentence_pairs_alone_are_nothing_to_learn():
    nlp = tiny_pipeline(None, ["clause_rel"], CNN)
    with pytest.raises(ArglinkError, match="no relations to learn"):
        nlp.initialize(lambda: examples(discourse_gold(nlp.vocab)))


def test_scores(blank):
    gold = clause_gold(blank.vocab)
    mill, rain = predicted = [doc.copy() for doc in gold]
    (because, however), (condition, purpose) = (doc._.clause_relations for doc in predicted)
    mill._.clause_relations = [replace(because, arg1=mill[1:3]), however]
    rain._.clause_relations = [
        replace(condition, connective_parts=[rain[:1]]),
        replace(purpose, sense="Contingency.Purpose.Arg1-as-goal"),
    ]
    scores = score_clauses(map(Example, predicted, gold))
    expected = {
        "connective_f": 2 / 3,
        "connective_part_p": 1,
        "connective_part_r": 3 / 4,
        "explicit_arguments_f": 2 / 3,
        "explicit_f": 1 / 3,
        "clause_implicit_f": 1,
        "arg2_cover_acc": 1,
        "cover_acc": 1 / 2,
    }
    assert {key: scores[key] for key in expected} == pytest.approx(expected)
    assert "parser_f" not in scores and score_clauses([]) == {}


def test_whole_sentences_match_gold_in_the_style_of_the_pdtb(blank):
    gold, predicted = (blank("It rained. Just then we left. We ran.") for _ in range(2))
    then = DiscourseRelation(
        arg1=gold[:2],
        arg2=gold[5:7],
        kind="Explicit",
        sense=CAUSE,
        connective="then",
        connective_parts=[gold[3:5]],
    )
    rest = DiscourseRelation(arg1=gold[3:7], arg2=gold[8:10], kind="EntRel")
    gold._.clause_relations, gold._.discourse_relations = [], [then, rest]
    predicted._.clause_relations = []
    predicted._.discourse_relations = [
        replace(then, arg1=gold[:3], arg2=gold[5:8], connective_parts=[gold[4:5]]),
        replace(rest, arg1=gold[3:8], arg2=gold[8:], kind="Implicit", sense=CAUSE),
    ]
    scores = score_clauses([Example(predicted, gold)])
    names = ("connective", "connective_part", "explicit", "parser_arguments", "parser")
    assert [scores[f"{name}_f"] for name in names] == [1, 0, 1, 1, 0.5]
    predicted.spans["discourse_arg1"] = []  # given pairs are no findings
    assert score_clauses([Example(predicted, gold)])["explicit_f"] == 0
