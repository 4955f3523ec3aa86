import pytest
from spacy.training import Example

from spacy_arglink import ArglinkError, DiscourseRelation
from spacy_arglink.annotations.senses import agreeing, best_sense, leaves
from spacy_arglink.tasks.discourse_rel.scoring import score_relations
from spacy_arglink.text.words import Words

from ...support import TEXT, assert_same, discourse_gold

BRIDGE = (
    "The bridge is closed. Its cables are rusty. But the ferry isn't running either. "
    "The ferry is blue. Why does nobody act? Money is short."
)


def test_adjacent_sentences_get_a_kind_and_where_it_has_one_a_sense(trained):
    doc = trained(BRIDGE, disable=["clause_rel"])  # which revises Explicit relations
    relations, sentences = doc._.discourse_relations, [sentence.text for sentence in doc.sents]
    assert [r.arg1.text for r in relations] == sentences[:-1]
    assert [r.arg2.text for r in relations] == sentences[1:]
    assert [(r.kind, r.sense) for r in relations] == [
        ("Implicit", "Contingency.Cause.Reason"),
        ("Explicit", "Comparison.Concession.Arg2-as-denier"),
        ("EntRel", None),
        ("NoRel", None),
        ("Hypophora", None),
    ]
    for relation in relations:
        assert relation.score == relation.sense_scores(3).get(relation.sense)
        for level in (1, 2, 3):
            assert sum(relation.sense_scores(level).values()) == pytest.approx(1)


def test_given_pairs_come_back_in_their_order(trained):
    doc = trained.make_doc(BRIDGE)
    doc.spans["discourse_arg1"] = [doc[5:10], doc[0:1], doc[0:1]]
    doc.spans["discourse_arg2"] = [doc[0:5], doc[1:2], doc[20:]]
    relations = trained(doc)._.discourse_relations
    assert [(r.arg1.start, r.arg2.start) for r in relations] == [(5, 0), (0, 1), (0, 20)]
    del doc.spans["discourse_arg2"]
    with pytest.raises(ArglinkError, match="hold 3 and 0 spans"):
        trained(doc)


def test_a_given_span_comes_back_with_its_citation_mark(trained):
    doc = trained.make_doc("The bridge is closed. [3]\n\nIts cables are rusty.")
    second = next(token.i for token in doc if token.text == "Its")
    doc.spans["discourse_arg1"], doc.spans["discourse_arg2"] = [doc[:second]], [doc[second:]]
    (relation,) = trained(doc)._.discourse_relations
    assert relation.arg1.text == "The bridge is closed. [3]"


def test_training_also_sees_the_whole_sentences_around_a_connective(trained):
    gold = discourse_gold(trained.vocab)[0]
    prepared = trained.get_pipe("discourse_rel").prepare_gold(Words(gold), 0, gold)
    second = [gold[slice(*pair[1])].text for pair, _ in prepared]
    assert second[1:3] == ["the ferry isn't running either.", "But the ferry isn't running either."]
    assert len(prepared) == 6


def test_a_coarse_sense_stands_for_its_leaves():
    labels = leaves(["A.B", "A.B.C", "A.B.D", "A.BB", "E"])
    assert labels == ["A.B.C", "A.B.D", "A.BB", "E"]
    assert agreeing(labels, ["A.B"], 3) == [True, True, False, False]
    assert agreeing(labels, ["A.B.C"], 1) == [True, True, True, False]


def test_the_sense_agrees_with_the_best_at_level_2():
    assert best_sense({"A.B.C": 0.32, "A.B.D": 0.33, "E.F": 0.35}) == "A.B.D"


def test_scores(blank):
    gold, ours = blank("a b c d"), blank("a b c d")

    def relation(doc, at, **fields):
        return DiscourseRelation(arg1=doc[at : at + 1], arg2=doc[at + 1 : at + 2], **fields)

    gold._.discourse_relations = [
        relation(gold, 0, kind="Implicit", sense="A.B.C", gold_senses=["A.B.C", "D.E"]),
        relation(gold, 1, kind="Implicit", sense="A.B.C"),
        relation(gold, 2, kind="Implicit", sense="D.E"),
    ]
    ours._.discourse_relations = [
        relation(ours, 0, kind="Implicit", sense="D.E"),
        relation(
            ours, 1, kind="NoRel", sense_distribution={"A.B.C": 0.25, "A.B.X": 0.35, "D.E": 0.4}
        ),
    ]
    scores = score_relations([Example(ours, gold)])
    figures = ["pair_coverage", "kind_acc", "implicit_acc_2", "sense_acc_3"]
    assert [scores[name] for name in figures] == pytest.approx([2 / 3, 1 / 3, 2 / 3, 1 / 3])
    assert scores["relations_per_kind"]["Implicit"]["sense_macro_f_1"] == pytest.approx(5 / 6)


def test_a_pair_at_the_very_start_reads_nothing_of_the_document_before(trained):
    def nested():
        doc = trained.make_doc(TEXT)
        doc.spans["discourse_arg1"], doc.spans["discourse_arg2"] = [doc[0:2]], [doc[0:5]]
        return doc

    _, after_another = trained.pipe(["It rained. We left early", nested()])
    assert_same(after_another, trained(nested()))
