import copy
import pickle

import pytest
import spacy
import torch
from thinc.api import Adam
from transformers.activations import ACT2FN

from spacy_arglink import ArglinkError
from spacy_arglink.backend.int8 import ACTIVATIONS, BoundedLinear, Int8Linear, SmoothedLinear
from spacy_arglink.backend.precision import has_int8
from spacy_arglink.encoder import bert, network
from spacy_arglink.encoder.model import get_encoder

from ..support import TEXT, all_gold, examples, links, tiny_pipeline

SETTING = "components.arglink_transformer.model.precision"

needs_int8 = pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="needs x86 with AVX2")


def vectors(nlp, texts=(TEXT,)):
    outputs = nlp.get_pipe("arglink_transformer").predict([nlp.make_doc(t) for t in texts])
    return torch.tensor(outputs[0])


def error(ours, exact):
    return float((ours - exact).norm() / exact.norm())


def encoder_of(nlp):
    return get_encoder(nlp.get_pipe("arglink_transformer").model)


@needs_int8
def test_one_large_channel_does_not_drown_the_others():
    torch.manual_seed(0)
    weight, bias, inputs = torch.randn(40, 64), torch.randn(40), torch.randn(137, 64)
    inputs[:, 5] = inputs[:, 5] * 10 + 300
    ours = SmoothedLinear(weight, bias, inputs[:100])(inputs[100:])
    assert (ours - torch.addmm(bias, inputs[100:], weight.T)).std() < 0.3  # of about 13


@needs_int8
@pytest.mark.parametrize(("kind", "lowest"), [(Int8Linear, -9.0), (BoundedLinear, -0.171)])
def test_the_largest_products_do_not_overflow(kind, lowest):
    inputs = torch.tensor([[9.0], [0.0], [lowest]]).expand(3, 512)
    weight = torch.tensor([[1.0], [-1.0], [0.0]]).expand(3, 512)
    ours = kind(weight, torch.ones(3))(inputs.clone())
    rounded = weight * 64 / 63.5  # two equal neighbours share 127 steps, and both are rounded up
    torch.testing.assert_close(ours, inputs @ rounded.T + 1, atol=1e-2, rtol=1e-4)


@needs_int8
@pytest.mark.parametrize("rows", [1, 50, 1100])
@pytest.mark.parametrize("width", [7, 64, 768])
def test_weights_take_all_eight_bits_and_their_sums_stay_exact(rows, width):
    """It fails if a kernel adds up other weights than neighbours in 16 bits."""
    torch.manual_seed(0)
    weight = torch.zeros(96, width)
    weight[:32, ::2], weight[32:64, 1::2] = 127, -127
    weight[64:, ::2], weight[64:, 1::2] = 127, torch.randint(-127, 1, (32, width // 2))
    inputs = torch.tensor([-127.0, 127, 127, 127])[torch.randint(4, (rows, width))]
    ours = Int8Linear(weight, torch.zeros(96))(inputs.clone())
    assert torch.equal(ours, inputs @ weight.T)


@needs_int8
@pytest.mark.parametrize("name", ACTIVATIONS)
@pytest.mark.parametrize(("top", "half_step"), [(0.1, 0.0054), (12, 0.0252)])
def test_an_activation_is_rounded_to_the_nearest_step(name, top, half_step):
    inputs = ACT2FN[name](torch.linspace(-6, top, 512))[None]
    ours = BoundedLinear(torch.eye(512), torch.zeros(512))(inputs.clone())
    torch.testing.assert_close(ours, inputs, atol=half_step, rtol=0)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_an_activation_in_place_is_the_models_own(name):
    inputs = torch.linspace(-6, 6, 512)
    torch.testing.assert_close(ACTIVATIONS[name](inputs.clone()), ACT2FN[name](inputs))


@needs_int8
@pytest.mark.parametrize("mode", [torch.inference_mode, lambda: torch.autocast("cpu")])
def test_the_callers_mode_changes_no_vector(saved, mode):
    expected = vectors(spacy.load(saved, config={SETTING: "int8"}))
    with mode():
        nlp = spacy.load(saved, config={SETTING: "int8"})
        assert torch.equal(vectors(nlp), expected)


@pytest.mark.parametrize("precision", [pytest.param("int8", marks=needs_int8), "bf16"])
def test_a_lower_precision_is_close_and_still_saves(trained, saved, precision, tmp_path):
    nlp = spacy.load(saved, config={SETTING: precision})
    assert 0 < error(vectors(nlp), vectors(trained)) < 0.05
    assert list(map(links, nlp(TEXT)._.events)) == list(map(links, trained(TEXT)._.events))
    nlp.to_disk(tmp_path)
    for again in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp)), copy.deepcopy(nlp)):
        assert torch.equal(vectors(again), vectors(nlp))
    assert torch.equal(vectors(spacy.load(tmp_path, config={SETTING: "fp32"})), vectors(trained))


@needs_int8
def test_int8_vectors_do_not_depend_on_the_batch(saved):
    nlp = spacy.load(saved, config={SETTING: "int8"})
    assert torch.equal(vectors(nlp, [TEXT, "zq " * 400, "", "One."]), vectors(nlp))


@needs_int8
def test_int8_follows_training_and_averaged_weights(encoder):
    nlp = tiny_pipeline(encoder, precision="int8")
    batch = examples(all_gold(nlp.vocab))
    optimizer = nlp.initialize(lambda: batch, sgd=Adam(0.02, use_averages=True))
    seen = [vectors(nlp)]

    def check():
        seen.append(vectors(nlp))
        assert not torch.equal(seen[-1], seen[-2])
        assert torch.equal(seen[-1], vectors(copy.deepcopy(nlp)))  # a copy starts afresh

    for _ in range(2):
        nlp.update(batch, sgd=optimizer)
        check()
    with nlp.use_params(optimizer.averages):
        check()
    check()
    kept = encoder_of(nlp)._int8_layers()
    vectors(nlp)
    assert encoder_of(nlp)._int8_layers() is kept


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        pytest.param({"avx2": True, "avx512_bf16": True}, "int8", marks=needs_int8),
        ({"bf16": True}, "bf16"),
        ({}, "fp32"),
    ],
)
def test_auto_follows_the_processor(saved, monkeypatch, features, expected):
    tiny = encoder_of(spacy.load(saved))
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert tiny.choose_precision("auto") == "fp32"
    for module in (bert, network):
        monkeypatch.setattr(module, "LEAST_WIDTH", 0)
    assert tiny.choose_precision("auto") == expected


@needs_int8
def test_auto_leaves_int8_where_it_would_do_harm(saved, monkeypatch):
    monkeypatch.setattr(bert, "LEAST_WIDTH", 0)
    monkeypatch.setattr(bert, "_INT8_TOLERANCE", 1e-6)
    with pytest.warns(UserWarning, match="int8 would change"):
        assert encoder_of(spacy.load(saved)).choose_precision("auto") != "int8"


def test_the_environment_stands_in_for_auto_only(trained, saved, monkeypatch):
    monkeypatch.setenv("SPACY_ARGLINK_PRECISION", "bf16")
    assert not torch.equal(vectors(spacy.load(saved)), vectors(trained))
    assert torch.equal(vectors(spacy.load(saved, config={SETTING: "fp32"})), vectors(trained))


def test_an_unknown_or_impossible_precision_is_an_error(saved, monkeypatch):
    with pytest.raises(ArglinkError, match="`precision` must be one of"):
        spacy.load(saved, config={SETTING: "fp16"})
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    with pytest.raises(ArglinkError, match="needs an x86 processor"):
        spacy.load(saved, config={SETTING: "int8"})
    monkeypatch.setenv("SPACY_ARGLINK_PRECISION", "fast")
    with pytest.raises(ArglinkError, match="SPACY_ARGLINK_PRECISION must be one of"):
        spacy.load(saved)
