"""The linker under the settings of Chen et al. (2020), against its equations."""

import math

import pytest
import spacy
import torch
from spacy.tokens import Span
from torch.nn.functional import gelu

from spacy_arglink import ArglinkError, to_dict
from spacy_arglink.pipe.model import build_network, get_network
from spacy_arglink.tasks.arg_linker.decoding import likeliest_roles
from spacy_arglink.tasks.arg_linker.loss import link_loss
from spacy_arglink.tasks.arg_linker.types import CandidateSet, LinkScores, Query, ScoredSet, Source

from ...support import LISTENER, ROOT, TEXT, event_gold, examples, fit, links, tiny_pipeline

ROLE_IDS = [[0, 2, 3], [1]]
SMALL = {"joint": {"heads": 2, "hidden": 24}, "independent": {"hidden": 24}}
PAPER = {"context_layers": 0, "distance": False, "second_roles": False, "proposals": 0}


def paper_pipeline(name, encoder="unused", **model):
    overrides = {f"components.arg_linker.model.{key}": value for key, value in model.items()}
    overrides["paths.encoder"] = str(encoder)
    config = spacy.util.load_config(ROOT / f"configs/papers/chen-{name}.cfg", overrides)
    return spacy.util.load_model_from_config(config, auto_fill=True)


def paper_network(name, n_in=8, **model):
    torch.manual_seed(0)
    linker = paper_pipeline(name, **model).get_pipe("arg_linker")
    return build_network(linker.model, n_in=n_in, ancestry=[[0], [1]], role_ids=ROLE_IDS).eval()


def query(start, length, trigger, event_type, spans):
    return Query(start, [0] * length, trigger, event_type, [CandidateSet(Source.MENTIONS, spans)])


def probabilities(result):
    (scored,) = result.sets
    return torch.cat([scored.logits, scored.empty[:, None]], dim=-1).softmax(-1)


def two_layers(layers, vector):
    return layers[-1](gelu(layers[0](vector)))


def span_vector(layer, words):  # equations 1-3
    scores = [math.exp(layer.query.weight[0] @ word) for word in words]
    pooled = sum(score / sum(scores) * word for score, word in zip(scores, words, strict=True))
    return two_layers(layer.combine, torch.cat([words[0], words[-1], pooled]))


def transformer_layer(layer, spans):  # Vaswani et al. (2017), section 3
    attention, outputs = layer.self_attn, []
    projected = [
        (attention.in_proj_weight @ span + attention.in_proj_bias).view(3, attention.num_heads, -1)
        for span in spans
    ]
    for span, (queries, _, _) in zip(spans, projected, strict=True):
        heads = []
        for h, q in enumerate(queries):
            weights = [math.exp(q @ keys[h] / math.sqrt(len(q))) for _, keys, _ in projected]
            values = [each[2, h] for each in projected]
            heads.append(sum(w * v for w, v in zip(weights, values, strict=True)) / sum(weights))
        span = layer.norm1(span + attention.out_proj(torch.cat(heads)))
        outputs.append(layer.norm2(span + layer.linear2(gelu(layer.linear1(span)))))
    return outputs


def literal(name, network, vectors, event):
    words = vectors[event.start :]
    trigger = span_vector(network.trigger_encoder, words[slice(*event.trigger)])
    spans = [span_vector(network.argument_encoder, words[slice(*s)]) for s in event.sets[0].spans]
    if name == "joint":
        spans = [trigger, *spans]
        for layer in network.relate.layers:
            spans = transformer_layer(layer, spans)
        spans = spans[1:]
    else:
        spans = [two_layers(network.relate.combine, torch.cat([trigger, span])) for span in spans]
    roles = [*network.roles.weight[ROLE_IDS[event.type]], network.empty.weight[0]]
    scores = [[math.exp(role @ span) for role in roles] for span in spans]  # equation 4
    return torch.tensor([[score / sum(row) for score in row] for row in scores])


@pytest.mark.parametrize("name", SMALL)
@torch.no_grad()
def test_a_padded_batch_follows_the_equations(name):
    network, vectors = paper_network(name, **SMALL[name]), torch.randn(16, 8)
    events = [query(0, 5, (1, 2), 1, [(2, 5)]), query(5, 11, (3, 5), 0, [(0, 3), (1, 2), (6, 11)])]
    for event, result in zip(events, network(vectors, events), strict=True):
        torch.testing.assert_close(probabilities(result), literal(name, network, vectors, event))


@pytest.mark.parametrize("name", SMALL)
@torch.no_grad()
def test_order_never_matters_and_company_only_to_the_joint_model(name):
    network, spans = paper_network(name, **SMALL[name]), [(0, 1), (2, 5), (6, 7)]
    events = [query(0, 8, (1, 2), 0, chosen) for chosen in (spans, spans[::-1], spans[:1])]
    given, reverse, alone = map(probabilities, network(torch.randn(8, 8), events))
    torch.testing.assert_close(given, reverse.flip(0))
    assert alone[0].allclose(given[0], atol=1e-6) == (name == "independent")


def test_the_joint_config_has_the_papers_sizes():
    network = paper_network("joint", n_in=768)
    attention = 4 * (768 * 768 + 768)
    layer = attention + 2 * 768 * 2048 + 2048 + 768 + 4 * 768
    span = 768 + (3 * 768 + 1) * 768 + (768 + 1) * 768
    assert sum(p.numel() for p in network.parameters()) == 3 * layer + 2 * span + 5 * 768
    assert network.relate.layers[0].self_attn.num_heads == 64


def test_the_loss_is_cross_entropy_with_an_empty_role():
    chances = torch.tensor([[0.5, 0.3, 0.2], [0.1, 0.2, 0.7], [0.6, 0.1, 0.3]])
    scored = ScoredSet([(0, 1), (1, 2), (2, 3)], chances[:, :2].log(), chances[:, 2].log())
    loss = link_loss([LinkScores(None, [scored])], [[{(0, 1), (2, 3)}, {(2, 3)}]])
    assert loss.item() == pytest.approx(-math.log(0.5 * 0.7 * math.sqrt(0.6 * 0.1)))


@pytest.mark.parametrize(("link_all", "roles"), [(False, [0, 0]), (True, [0, 0, 1])])
def test_each_candidate_takes_its_likeliest_role(link_all, roles):
    scores = [[0.5, 0.4, 0.1], [0.4, 0.3, 0.3], [0.1, 0.2, 0.7]]
    chosen = likeliest_roles([(0, 1), (1, 2), (2, 3)], scores, link_all=link_all)
    assert [link.role for link in chosen] == roles


@pytest.mark.parametrize("name", SMALL)
def test_it_learns_given_candidates_and_reloads(name, encoder, tmp_path):
    nlp = paper_pipeline(name, encoder, **SMALL[name])
    gold = event_gold(nlp.vocab)[:2]
    gold[0].spans["candidates"] = [gold[0][0:2], *(a.span for a in gold[0]._.events[0].arguments)]
    fit(nlp, 80, gold).to_disk(tmp_path)
    for example, again in zip(examples(gold, "spans"), examples(gold, "spans"), strict=True):
        doc = nlp(example.predicted)
        assert links(doc._.events[0]) == links(example.reference._.events[0])
        assert to_dict(spacy.load(tmp_path)(again.predicted)) == to_dict(doc)

    doc = nlp.make_doc(TEXT)
    doc.spans["triggers"] = [Span(doc, 6, 7, "conflict.attack.n/a")]
    with pytest.raises(ArglinkError, match="proposals = 0"):
        nlp(doc)
    doc.spans["candidates"] = []
    assert nlp(doc)._.events[0].arguments == []


@pytest.mark.parametrize("architecture", ["JointLinker", "IndependentLinker"])
@pytest.mark.parametrize(
    "addition",
    [{}, {"distance": True}, {"second_roles": True}, {"proposals": 4}, {"context_layers": 1}],
    ids=str,
)
def test_each_addition_can_be_turned_on_alone(encoder, architecture, addition):
    nlp = tiny_pipeline(encoder, [])
    model = {"@architectures": f"spacy_arglink.{architecture}.v1", "width": 16, "tok2vec": LISTENER}
    linker = nlp.add_pipe("arg_linker", before=1, config={"model": model | PAPER | addition})
    gold = event_gold(nlp.vocab)  # one event has no argument, and so no candidate
    fit(nlp, 1, gold).update(examples(gold), sgd=False)
    for key, weights in get_network(linker.model).named_parameters():
        assert weights.grad is not None and weights.grad.isfinite().all(), key
    linker.link_all = True
    assert nlp.evaluate(examples(gold, "spans"))["link_id_f"] == pytest.approx(1)
