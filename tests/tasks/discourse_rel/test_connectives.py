"""The connective reader, the pairs that it learns on, and the odds of causes."""

import pytest
import torch
from spacy.tokens import Doc
from thinc.api import Adam

from spacy_arglink import ArglinkError, DiscourseRelation
from spacy_arglink.pipe.model import HeadInput, get_network
from spacy_arglink.pipe.senses.network import RelationNetwork, RelationScores
from spacy_arglink.pipe.senses.pairs import make_pair
from spacy_arglink.pipe.weights import save_weights
from spacy_arglink.tasks.discourse_rel.gold import View, connective_views, plain_views, right_cues
from spacy_arglink.text.words import Words

from ...support import LISTENER, discourse_gold, examples, tiny_pipeline

SIZES = {"width": 8, "perspectives": 2, "heads": 2, "filters": 4, "ngrams": 2, "max_words": 4}


@pytest.fixture
def mill(blank):
    doc = Doc(blank.vocab, words=["The", "mill", "closed", "because", "demand", "fell"])
    doc._.discourse_relations = [
        DiscourseRelation(
            arg1=doc[:3],
            arg2=doc[4:],
            kind="Explicit",
            sense="Contingency.Cause.Reason",
            connective_parts=[doc[3:4]],
        )
    ]
    return doc


def test_a_connective_is_learnt_outside_marked_and_inside_arg2(mill):
    torch.manual_seed(0)
    words = Words(mill)
    plain = plain_views(words, mill._.discourse_relations)
    views = plain + [view for _ in range(50) for view in connective_views(words, plain)]
    assert {(view.arguments[1], tuple(view.connective)) for view in views} == {
        ((4, 6), ()),
        ((4, 6), ((3, 4),)),
        ((3, 6), ()),
    }


def test_an_unmarked_view_never_contradicts_the_gold_of_its_pair(mill):
    other = DiscourseRelation(arg1=mill[:3], arg2=mill[3:], kind="NoRel")
    words = Words(mill)
    plain = plain_views(words, [*mill._.discourse_relations, other])
    views = [view for _ in range(50) for view in connective_views(words, plain)]
    unmarked = [view.relations for view in views if not view.connective]
    assert unmarked and all(relations == [other] for relations in unmarked)


def test_the_right_cue_is_the_gold_connective_or_none(mill):
    words, arguments = Words(mill), ((0, 3), (4, 6))
    pair = make_pair(words, 10, *arguments)
    (place,) = right_cues(words, 10, pair, View(arguments, mill._.discourse_relations))
    assert mill[pair.cues[place - 1] - 10].text == "because"
    for kind, expected in [("Implicit", [0]), ("Explicit", [])]:  # the latter's place is unknown
        relation = DiscourseRelation(arg1=mill[:3], arg2=mill[4:], kind=kind, sense="A")
        assert right_cues(words, 10, pair, View(arguments, [relation])) == expected


def test_a_marked_connective_decides_alone_and_a_batch_equals_its_pairs(mill):
    network = RelationNetwork(6, 2, 3, **SIZES, connectives=True)
    vectors = torch.randn(6, 6, requires_grad=True)
    pairs = [make_pair(Words(mill), 0, (0, 3), (4, 6), marked) for marked in ([(3, 4)], [])]
    marked, unmarked = network(vectors, pairs)
    for pair, scores in zip(pairs, (marked, unmarked), strict=True):
        torch.testing.assert_close(network(vectors, [pair])[0].senses, scores.senses)
        assert scores.senses.exp().sum().item() == pytest.approx(1)
    marked.senses[0].backward()
    assert vectors.grad.any(1).nonzero().tolist() == [[3]]


def test_a_long_argument_counts_with_the_words_that_matching_leaves_out(mill):
    network, vectors = RelationNetwork(6, 2, 3, **SIZES), torch.randn(6, 6, requires_grad=True)
    (scores,) = network(vectors, [make_pair(Words(mill), 0, (0, 5), (0, 1))])
    scores.senses.sum().backward()
    assert vectors.grad.any(1).tolist() == [True] * 5 + [False]


def started(encoder, connectives=None, **settings):
    nlp = tiny_pipeline(encoder, heads=())
    model = {"@architectures": "spacy_arglink.MatchingFusion.v1", "tok2vec": LISTENER, **SIZES}
    model |= {} if connectives is None else {"connectives": connectives}
    nlp.add_pipe("discourse_rel", config={"model": model})
    nlp.config["initialize"]["components"]["discourse_rel"] = settings
    nlp.initialize(lambda: examples(discourse_gold(nlp.vocab)))
    return nlp


@pytest.mark.parametrize(
    ("stored", "asked", "reads"), [(None, None, False), (None, True, True), (True, None, True)]
)
def test_a_head_keeps_or_gains_the_reader_of_the_weights_that_it_starts_from(
    encoder, tmp_path, stored, asked, reads
):
    first = started(encoder, stored)
    save_weights(first, tmp_path / "weights.safetensors")
    second = started(encoder, asked, init_from=str(tmp_path))
    old, new = (get_network(nlp.get_pipe("discourse_rel").model) for nlp in (first, second))
    assert new.spec["connectives"] == (new.connective is not None) == reads
    for key, weights in old.state_dict().items():
        assert torch.equal(new.state_dict()[key], weights.half().float())


def test_a_trained_reader_is_not_dropped_in_silence(encoder, tmp_path):
    save_weights(started(encoder, True), tmp_path / "weights.safetensors")
    with pytest.raises(ArglinkError, match="`connectives` = True"):
        started(encoder, False, init_from=str(tmp_path))


def test_the_reader_learns_to_find_the_connective(encoder, mill):
    nlp = started(encoder, True)
    optimizer, batch = Adam(0.02), examples([mill])
    for _ in range(15):
        nlp.update(batch, sgd=optimizer)
    words, head = Words(mill), nlp.get_pipe("discourse_rel")
    doc = nlp.get_pipe("arglink_transformer")(batch[0].predicted)
    (pair,) = head.prepare(Words(doc), 0)
    (scores,) = head.model.predict(HeadInput([doc], [words.tokens], [pair]))
    assert words.texts[pair.cues[scores.cues.argmax() - 1]] == "because"


def test_the_matching_rate_scales_the_step_of_all_but_the_reader(encoder, mill):
    def steps(rate):
        nlp = started(encoder, True, matching_rate=rate)
        network = get_network(nlp.get_pipe("discourse_rel").model)
        watched = network.segments, network.connective.layouts.weight
        before = [weights.detach().clone() for weights in watched]
        nlp.update(examples([mill]), sgd=Adam(0.01))
        return [(a - b).abs().max().item() for a, b in zip(watched, before, strict=True)]

    matching, reader = steps(1.0)
    assert matching > 0 and steps(0.25) == pytest.approx([matching / 4, reader], rel=1e-3)


def test_cause_odds_are_a_handicap_in_the_loss_of_implicit_relations(encoder):
    head = started(encoder).get_pipe("discourse_rel")
    gold = discourse_gold(head.vocab)[0]
    (_, cause), (_, explicit), *_ = head.prepare_gold(Words(gold), 0, gold)
    scores = [RelationScores(torch.zeros(len(head.kinds)), torch.zeros(len(head.labels)))]
    before = [head.loss(scores, [target]) for target in (cause, explicit)]
    head.cause_odds = 3.0
    assert head.loss(scores, [cause]) > before[0] and head.loss(scores, [explicit]) == before[1]
    with pytest.raises(ArglinkError, match="`cause_odds` must be above zero"):
        started(encoder, cause_odds=0.0)
