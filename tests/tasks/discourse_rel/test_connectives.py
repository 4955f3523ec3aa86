"""The connective reader, the pairs that it learns on, and the weight of causes."""

import pytest
import torch
from spacy.tokens import Doc

from spacy_arglink import ArglinkError, DiscourseRelation
from spacy_arglink.pipe.model import get_network
from spacy_arglink.pipe.senses.network import RelationNetwork
from spacy_arglink.pipe.senses.pairs import make_pair
from spacy_arglink.pipe.weights import save_weights
from spacy_arglink.tasks.discourse_rel.gold import connective_views, plain_views
from spacy_arglink.text.words import Words

from ...support import LISTENER, discourse_gold, examples, tiny_pipeline

SIZES = {"width": 8, "perspectives": 2, "heads": 2, "filters": 4, "ngrams": 2, "max_words": 4}


@pytest.fixture
def mill(blank):
    doc = Doc(blank.vocab, words="The mill closed because demand fell".split())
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


def test_a_connective_is_learnt_marked_or_not_and_inside_arg2_or_not(mill):
    torch.manual_seed(0)
    words = Words(mill)
    plain = plain_views(words, mill._.discourse_relations)
    views = plain + [view for _ in range(50) for view in connective_views(words, plain)]
    assert {(view.arguments[1], tuple(view.connective)) for view in views} == {
        (arg2, marked) for arg2 in [(3, 6), (4, 6)] for marked in [(), ((3, 4),)]
    }


def test_an_unmarked_view_never_contradicts_the_gold_of_its_pair(mill):
    other = DiscourseRelation(arg1=mill[:3], arg2=mill[3:], kind="NoRel")
    words = Words(mill)
    plain = plain_views(words, [*mill._.discourse_relations, other])
    views = [view for _ in range(50) for view in connective_views(words, plain)]
    assert views and all(view.connective for view in views)


def test_a_new_reader_changes_no_result_and_then_gets_a_gradient(mill):
    network, vectors = RelationNetwork(6, 2, 3, **SIZES), torch.randn(6, 6)
    pairs = [make_pair(Words(mill), 0, (0, 3), (4, 6), marked) for marked in ([], [(3, 4)])]
    before = torch.stack([scores.senses for scores in network(vectors, pairs)])
    network.add_connective_reader()
    after = torch.stack([scores.senses for scores in network(vectors, pairs)])
    assert torch.equal(before, after)
    after.sum().backward()
    assert network.connective.output.weight.grad.any()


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
    assert all(torch.equal(new.state_dict()[key], each) for key, each in old.state_dict().items())


def test_a_trained_reader_is_not_dropped_in_silence(encoder, tmp_path):
    save_weights(started(encoder, True), tmp_path / "weights.safetensors")
    with pytest.raises(ArglinkError, match="`connectives` = True"):
        started(encoder, False, init_from=str(tmp_path))


def test_only_implicit_causes_take_the_cause_weight(encoder):
    nlp = started(encoder, cause_weight=3.0)
    gold = discourse_gold(nlp.vocab)[0]
    prepared = nlp.get_pipe("discourse_rel").prepare_gold(Words(gold), 0, gold)
    assert [target.sense_weight for _, target in prepared] == [3.0, 0.4, 0.4, 0.0, 0.0, 0.0]
    with pytest.raises(ArglinkError, match="`cause_weight` must be above zero"):
        started(encoder, cause_weight=0.0)
