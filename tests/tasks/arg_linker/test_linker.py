import pytest
import spacy
import torch
from spacy.tokens import Doc, Span
from thinc.api import Model

from spacy_arglink import ArglinkError
from spacy_arglink.pipe.model import get_network
from spacy_arglink.tasks.arg_linker.decoding import choose_links
from spacy_arglink.tasks.arg_linker.models import create_joint_linker
from spacy_arglink.tasks.arg_linker.span_layers import Proposer, SpanEncoder
from spacy_arglink.tasks.arg_linker.types import CandidateSet, Query, Source

from ...support import ONTOLOGY, TEXT, event_gold, examples, links, tiny_pipeline

ATTACK = [("attacker", "Raiders"), ("place", "Varn"), ("target", "the old mill")]


def load(saved, **settings):
    return spacy.load(saved, config={"components": {"arg_linker": settings}})


def test_own_candidates_reach_the_neighbouring_sentence(trained):
    (event,) = trained("A storm reached Oster. Two sailors died there.")._.events
    assert links(event) == [("place", "Oster"), ("victim", "Two sailors")]


def test_a_span_can_fill_two_roles(trained):
    (event,) = trained("Mira bought a boat from Tomas. It needs paint.")._.events
    assert [role for role, text in links(event) if text == "Mira"] == ["beneficiary", "recipient"]


def test_given_candidates_are_the_only_ones(trained):
    doc = trained.make_doc(TEXT)
    doc.spans["candidates"] = [doc[0:2], doc[5:6]]
    assert links(trained(doc)._.events[0]) == [("attacker", "Raiders")]
    doc.spans["candidates"] = []
    assert links(trained(doc)._.events[0]) == []


def test_entities_as_candidates(saved):
    nlp = load(saved, candidates="ents")
    doc = nlp.make_doc(TEXT)
    with pytest.raises(ArglinkError, match="entity recognizer"):
        nlp(doc.copy())
    doc.ents = [Span(doc, 11, 12, "GPE")]
    assert links(nlp(doc)._.events[0]) == [("place", "Varn")]


def test_noun_chunks_as_candidates(saved):
    nlp = load(saved, candidates="noun_chunks")
    doc = Doc(
        nlp.vocab,
        words=[token.text for token in nlp.make_doc(TEXT)][:13],
        pos=[
            "DET",
            "NOUN",
            "AUX",
            "ADJ",
            "PUNCT",
            "NOUN",
            "VERB",
            "DET",
            "ADJ",
            "NOUN",
            "ADP",
            "PROPN",
            "PUNCT",
        ],
        deps=[
            "det",
            "nsubj",
            "ROOT",
            "acomp",
            "punct",
            "nsubj",
            "ROOT",
            "det",
            "amod",
            "dobj",
            "prep",
            "pobj",
            "punct",
        ],
        heads=[1, 2, 2, 2, 2, 6, 6, 9, 9, 6, 6, 10, 6],
    )
    assert links(nlp(doc)._.events[0]) == ATTACK
    with pytest.raises(ArglinkError, match="tagger and parser"):
        nlp(TEXT)


def test_link_all_links_every_candidate_however_far(saved):
    nlp = load(saved, link_all=True)
    doc = nlp.make_doc(TEXT + " It rained." * 6)
    doc.spans["triggers"] = [Span(doc, 6, 7, "conflict.attack.n/a")]
    with pytest.raises(ArglinkError, match="no given candidates"):
        nlp(doc.copy())
    doc.spans["candidates"] = [doc[5:6], doc[-3:-2]]
    assert {text for _, text in links(nlp(doc)._.events[0])} == {"Raiders", "It"}
    doc.spans["triggers"].append(Span(doc, 14, 15, "life.die.n/a"))
    with pytest.raises(ArglinkError, match="2 triggers"):
        nlp(doc)


def test_without_triggers_it_says_what_to_add(trained):
    with pytest.raises(ArglinkError, match="add_pipe\\('event_trigger'"):
        trained(TEXT, disable=["event_trigger"])


def test_span_keys_are_settings(saved):
    nlp = load(saved, triggers_key="mine")
    doc = nlp.make_doc(TEXT)
    doc.spans["mine"] = [Span(doc, 6, 7, "conflict.attack.n/a")]
    assert links(nlp(doc, disable=["event_trigger"])._.events[0]) == ATTACK


def test_the_ontology_comes_from_a_file_or_the_data(trained, encoder):
    assert trained.get_pipe("arg_linker").ontology["life.die.n/a"] == ("place", "victim")
    nlp = tiny_pipeline(encoder, ["arg_linker"])
    batch = examples(event_gold(nlp.vocab))
    nlp.initialize(lambda: batch)
    linker = nlp.get_pipe("arg_linker")
    assert linker.ontology.multiplicities["contact.discussion.meet"]["participant"] == 2
    linker.initialize(list, ontology=str(ONTOLOGY))
    assert linker.ontology["life.die.n/a"] == ("victim", "place")
    linker.initialize(list, ontology={"conflict.attack.n/a": {"attacker": 1}})
    with pytest.raises(ArglinkError, match="has no role 'target'"):
        nlp.update(batch[:1])


@pytest.mark.parametrize(
    ("link_all", "expected"),
    [
        (False, [((0, 2), 0), ((0, 2), 1)]),
        (True, [((0, 2), 1), ((1, 2), 1), ((4, 5), 0), ((6, 7), 2)]),
    ],
)
def test_decoding(link_all, expected):
    scores = {
        (0, 2): [0.9, 0.7, 0.4],  # a second role, but not a third
        (1, 2): [0.1, 0.6, 0.0],  # overlaps a better span in the same role
        (4, 5): [0.8, 0.1, 0.0],  # its role is full
        (6, 7): [0.0, 0.0, 0.1],  # under the threshold
    }
    options = {"threshold": 0.3, "second_role_threshold": 0.5, "link_all": link_all}
    options["sentences"] = {span: span[0] // 3 for span in scores}
    chosen = choose_links(list(scores), list(scores.values()), [1, 2, 1], **options)
    assert [link[:2] for link in chosen] == expected


@pytest.mark.parametrize("link_all", [False, True])
def test_a_limit_does_not_cut_a_list(link_all):
    scores = {(2, 4): [0.9, 0.01], (5, 7): [0.8, 0.02], (8, 10): [0.7, 0.01]}
    options = {"threshold": 0.3, "second_role_threshold": 0.5, "link_all": link_all}
    options["sentences"] = dict.fromkeys(scores, 0)
    chosen = choose_links(list(scores), list(scores.values()), [1, 1], **options)
    assert [link[:2] for link in chosen] == [(span, 0) for span in scores]


def test_link_all_overfills_a_role_only_when_it_must():
    def roles(*scores):
        spans = [(i, i + 1) for i in range(len(scores))]
        options = {"threshold": 0.3, "second_role_threshold": 0.5, "link_all": True}
        options["sentences"] = {span: span[0] for span in spans}
        return [link.role for link in choose_links(spans, scores, [1, 1], **options)]

    assert roles([1.0, 0.0], [0.9, 0.0]) == [0, 1]
    assert roles([0.9, 0.1], [0.9, 0.1], [0.9, 0.2]) == [0, 0, 1]
    assert roles([0.9, 0.6]) == [0, 1]
    assert roles() == []


@torch.no_grad()
def test_scores_do_not_depend_on_the_candidates_order(trained):
    network = get_network(trained.get_pipe("arg_linker").model).eval()
    spans = [(0, 1), (2, 5), (6, 7)]
    sets = [CandidateSet(Source.MENTIONS, order) for order in (spans, spans[::-1])]
    (result,) = network(torch.randn(8, 32), [Query(0, [0] * 8, (1, 2), 0, sets)])
    torch.testing.assert_close(result.sets[0].logits, result.sets[1].logits.flip(0))


@torch.no_grad()
def test_span_vectors_follow_equations_1_and_2():
    layer, states = SpanEncoder(4), torch.randn(1, 6, 4)
    words = states[0, 1:4]
    pooled = (words @ layer.query.weight[0]).softmax(0) @ words
    expected = layer.combine(torch.cat([words[0], words[-1], pooled]))
    torch.testing.assert_close(layer(states, torch.tensor([[[1, 4]]]))[0, 0], expected)


@torch.no_grad()
def test_proposals_stay_in_their_sentence_and_coverage_sums_them():
    layer, sentences = Proposer(8, 3), torch.tensor([[0, 0, 1, 1, 1]])
    roles = torch.randn(1, 1, 8)
    log_probs = layer(torch.randn(1, 5, 8), sentences, 0 * sentences, sentences >= 0, roles)
    spans = log_probs[0, 0, :-1].exp().view(5, 3)
    assert (spans > 0).sum(1).tolist() == [2, 1, 3, 2, 1]
    expected = [
        sum(spans[start, n] for start in range(5) for n in range(3) if start <= word <= start + n)
        for word in range(5)
    ]
    torch.testing.assert_close(layer.coverage(log_probs)[0, 0], torch.stack(expected))


def test_brackets_balance_in_every_proposal(saved):
    nlp = load(saved, threshold=0.0, second_role_threshold=0.0)
    doc = nlp.make_doc("Raiders (from [old] Oster) attacked the mill (a ruin) in Varn.")
    doc.spans["triggers"] = [Span(doc, 8, 9, "conflict.attack.n/a")]
    texts = [text for _, text in links(nlp(doc)._.events[0])]
    assert len(texts) > 3
    for text in texts:
        assert "".join(c for c in text if c in "()[]") in ("", "()", "[]", "([])")


def test_an_argument_has_the_quantity_that_it_states(trained):
    (event,) = trained("A storm reached Oster. Two sailors died there.")._.events
    assert [(a.span.text, a.quantity) for a in event.arguments] == [
        ("Oster", None),
        ("Two sailors", 2),
    ]


@torch.no_grad()
@pytest.mark.parametrize("sentence_context", [False, True])
def test_sentence_context_keeps_other_sentences_out_of_the_layers(sentence_context):
    torch.manual_seed(0)
    model = create_joint_linker(Model("none", None), width=16, sentence_context=sentence_context)
    network = model.attrs["build"](n_in=8, ancestry=[[0]], role_ids=[[0]]).eval()
    sets = [CandidateSet(Source.MENTIONS, [(2, 3)]), CandidateSet(Source.MENTIONS, [(0, 1)])]
    network.trust.zero_()  # the proposer's odds are shared out over all the words
    query, vectors = Query(0, [-1, -1, 0, 0, 0, 1], (3, 4), 0, sets), torch.randn(6, 8)
    before = network(vectors, [query])[0].sets
    vectors[0] += 1
    near, far = network(vectors, [query])[0].sets
    assert torch.allclose(near.logits, before[0].logits) == sentence_context
    assert not torch.allclose(far.logits, before[1].logits)
