"""The pair-encoding model of Liu et al. (2020) and its variants."""

import pytest
import spacy
import srsly
import torch
from thinc.api import fix_random_seed
from transformers import AutoModel, AutoTokenizer

from spacy_arglink import ArglinkError, DiscourseRelation, to_dict
from spacy_arglink.encoder.model import create_encoder, get_encoder
from spacy_arglink.encoder.pairs import encode_pairs, lay_out
from spacy_arglink.pipe.model import build_network, get_network
from spacy_arglink.pipe.senses.loss import RelationTarget, flat_loss

from ...support import ROOT, TEXT, assert_same, discourse_gold, examples, fit, tiny_pipeline
from . import literal

VARIANTS = {
    name: fields.get("model", {})
    for name, fields in srsly.read_yaml(ROOT / "configs/papers/tables.yml")["models"].items()
    if fields["config"] == "liu-bmgf.cfg"
}
SMALL = {"hidden": 16, "perspectives": 2, "heads": 2, "filters": 8}
PAIRS = [(["The", "night", "was", "calm"], ["Raiders"]), (["Nobody"], ["saw", "them", "leave"])]


def pipeline(encoder, cache=None, **model):
    fix_random_seed(0)
    overrides = {f"components.discourse_rel.model.{k}": v for k, v in (SMALL | model).items()}
    overrides |= {"paths.encoder": str(encoder), "paths.cache": cache and str(cache)}
    config = spacy.util.load_config(ROOT / "configs/papers/liu-bmgf.cfg", overrides)
    return spacy.util.load_model_from_config(config, auto_fill=True)


def frozen(folder, window=512):
    return get_encoder(create_encoder(str(folder), frozen_layers=None, window=window))


@pytest.mark.parametrize("siamese", [False, True])
@pytest.mark.parametrize("segments", [None, torch.arange(64.0).view(2, 32).sin()])
@torch.no_grad()
def test_the_encoding_is_that_of_transformers(encoder, siamese, segments):
    tokenizer = AutoTokenizer.from_pretrained(encoder)
    reference, ours = AutoModel.from_pretrained(encoder).eval(), frozen(encoder)
    layout = lay_out(ours.windower, PAIRS, siamese=siamese)
    states = encode_pairs(ours, layout, False, segments)
    for pair, extents in zip(PAIRS, layout.pairs, strict=True):
        texts = [" " + " ".join(words) for words in pair]
        lengths = [len(tokenizer(text).input_ids) for text in texts]  # M + 2 and N + 2
        inputs = [tokenizer(text) for text in texts] if siamese else [tokenizer(*texts)]
        ids = torch.tensor([i for each in inputs for i in each.input_ids])
        embedded = reference.embeddings.word_embeddings(ids)
        if segments is not None:
            embedded = embedded + segments[[0] * lengths[0] + [1] * lengths[1]]
        parts = embedded.split(lengths) if siamese else [embedded]
        expected = torch.cat([reference(inputs_embeds=p[None]).last_hidden_state[0] for p in parts])
        for extent, argument in zip(extents, expected.split(lengths), strict=True):
            torch.testing.assert_close(states[slice(*extent)], argument)


@pytest.mark.parametrize("siamese", [False, True])
def test_an_argument_too_long_for_the_window_keeps_its_ends_and_warns(encoder, siamese):
    windower, long = frozen(encoder, 24).windower, ["Raiders", *["night"] * 50, "calm"]
    with pytest.warns(UserWarning, match="only its two ends"):
        layout = lay_out(windower, [(long, ["Nobody"]), (long, long)], siamese=siamese)
    assert max(map(len, layout.windows)) == 24
    (opening,), (closing,) = windower.pieces(long[:1]), windower.pieces(long[-1:])
    kept = layout.windows[0][slice(*layout.pairs[0][0])].tolist()[1:-1]
    assert (kept[: len(opening)], kept[-len(closing) :]) == (opening, closing)


@pytest.mark.parametrize("variant", VARIANTS)
@torch.no_grad()
def test_a_padded_batch_follows_the_equations(variant):
    settings = VARIANTS[variant]
    model = pipeline("unused", **settings).get_pipe("discourse_rel").model
    network = build_network(model, n_in=6, n_kinds=1, n_senses=4).eval()
    assert (network.segments is not None) == settings.get("segments", True)
    vectors, pairs = torch.randn(20, 6), [((0, 3), (3, 10)), ((10, 16), (16, 20))]
    for pair, result in zip(pairs, network(lambda _: vectors, pairs), strict=True):
        a, b = (vectors[slice(*extent)] for extent in pair)
        if settings.get("source_attention"):
            layer = network.source_attention
            a, b = a + literal.attention(layer, a, b), b + literal.attention(layer, b, a)
        features = []
        for own, other in ((a, b), (b, a)):
            if settings.get("matching", True):
                own = torch.cat([own, literal.matching(network.matching, own, other)], dim=-1)
            if settings.get("self_attention"):
                own = own + literal.attention(network.self_attention, own, own)
            if settings.get("fusion", True):
                own = literal.fusion(network.fusion, own)
            features.append(literal.aggregation(network.aggregation, own))
        expected = network.classify[-1](network.classify[0](torch.cat(features)).relu())
        torch.testing.assert_close(result.senses, expected[1:])


def test_the_flat_loss_is_cross_entropy():
    chances = torch.tensor([[0.5, 0.3, 0.2], [0.1, 0.2, 0.7]])
    right = [[True, False, False], [True, False, True]]
    targets = [RelationTarget([True], [senses], 1.0) for senses in right]
    loss = flat_loss(torch.randn(2, 1), chances.log(), targets)
    assert loss.item() == pytest.approx(-torch.tensor(0.5 * (0.1 * 0.7) ** 0.5).log().item() / 2)


def test_it_overfits_with_a_frozen_encoder_and_reloads(encoder, tmp_path):
    nlp = pipeline(encoder)
    gold = discourse_gold(nlp.vocab)
    assert fit(nlp, 80, gold).evaluate(examples(gold))["label_acc"] == 1
    model = nlp.get_pipe("discourse_rel").model
    assert get_network(model).segments.abs().amax(1).all()
    before, after = frozen(encoder).state_dict(), get_encoder(model.get_ref("tok2vec")).state_dict()
    assert all(before[key].equal(after[key]) for key in after)
    nlp.to_disk(tmp_path)
    assert to_dict(spacy.load(tmp_path)(TEXT)) == to_dict(nlp(TEXT))
    *_, batched = nlp.pipe(["", "One sentence.", "It rained.\n\nWe left. " * 200, TEXT])
    assert_same(batched, nlp(TEXT))


def test_bf16_gives_nearly_the_gradient_of_fp32(encoder):
    gradients = []
    for precision in ("fp32", "bf16"):
        nlp = pipeline(encoder, training_precision=precision)
        gold = discourse_gold(nlp.vocab)
        fit(nlp, 0, gold).update(examples(gold), sgd=False)
        gradients.append(get_network(nlp.get_pipe("discourse_rel").model).segments.grad.flatten())
    assert not gradients[0].equal(gradients[1])
    assert torch.cosine_similarity(*gradients, dim=0) > 0.95


def test_flat_senses_keep_a_label_that_another_refines(encoder):
    nlp = pipeline(encoder)
    gold = [nlp.make_doc(text) for text in ("Raiders attacked", "Nobody saw")]
    senses = ["Expansion.Alternative", "Expansion.Alternative.Chosen alternative"]
    for doc, sense in zip(gold, senses, strict=True):
        relation = DiscourseRelation(arg1=doc[:1], arg2=doc[1:], kind="Implicit", sense=sense)
        doc._.discourse_relations = [relation]
    fit(nlp, 40, gold)
    assert [nlp(eg.predicted)._.discourse_relations[0].sense for eg in examples(gold)] == senses


@pytest.mark.parametrize("segments", [False, True])
def test_only_a_model_without_segment_embeddings_uses_the_cache(encoder, tmp_path, segments):
    nlp = pipeline(encoder, tmp_path, segments=segments)
    fit(nlp, 1, discourse_gold(nlp.vocab))
    assert any(tmp_path.rglob("*.npy")) != segments


def test_a_listening_head_refuses_a_cache(encoder, tmp_path):
    head = tiny_pipeline(encoder).get_pipe("discourse_rel")
    with pytest.raises(ArglinkError, match="no pair encoder"):
        head.initialize(list, cache=str(tmp_path))
