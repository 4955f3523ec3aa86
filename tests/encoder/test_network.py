import json
import shutil

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file, save_file
from spacy.tokens import Doc
from transformers import AutoConfig, AutoModel, AutoModelForMaskedLM

from spacy_arglink import ArglinkError
from spacy_arglink.backend import precision
from spacy_arglink.encoder.bert_modules import MODEL_TYPES, PlainBert
from spacy_arglink.encoder.cache import FrozenCache
from spacy_arglink.encoder.loading import (
    EncoderSettings,
    encoder_from_bytes,
    encoder_to_bytes,
    fetch_encoder,
)
from spacy_arglink.text.words import Words

from ..support import TEXT
from .test_general import SIZES, WIDE


def fetch(folder, **changes):
    settings = {"layers": None, "frozen_layers": 1, "adapter_rank": 4, "window": 24, **changes}
    return fetch_encoder(EncoderSettings(str(folder), **settings)).eval()


@pytest.fixture(scope="module")
def network(encoder):
    return fetch(encoder)


def encode(network, doc):
    return network(network.windower(Words(doc)), len(doc))


@given(text=st.text(st.characters(codec="utf-8") | st.sampled_from(" .\n"), max_size=150))
def test_windows_fit_and_give_every_word_a_piece(network, blank, text):
    doc = blank(text)
    windows = network.windower(Words(doc))
    assert all(len(window.ids) <= 24 for window in windows)
    covered = [int(token) for window in windows for token in window.tokens if token >= 0]
    assert covered == sorted(covered)
    assert set(covered) == set(Words(doc).tokens.tolist())


def test_windows_start_with_sentences(network, blank):
    doc = blank("The ferry is blue. " * 20)
    windows = network.windower(Words(doc))
    assert len(windows) > 3
    assert {doc[int(window.tokens[1])].text for window in windows} == {"The"}


def test_a_giant_token_keeps_all_its_pieces(network, blank):
    windows = network.windower(Words(blank("zq" * 2500 + " ends")))
    ids = [int(i) for window in windows for i in window.ids]
    assert network.windower.tokenizer.decode(ids, skip_special_tokens=True).count("q") == 2500


def test_special_tokens_in_the_text_are_text(network, blank):
    (window,) = network.windower(Words(Doc(blank.vocab, words=["(", "</s>", "(", "<pad>"])))
    assert min(window.ids[1:-1]) > 3


def test_spacing_changes_no_vector(network, blank):
    doc = blank("Mira's boat (blue) isn't old.")
    spaced = Doc(blank.vocab, words=[token.text for token in doc])
    assert torch.equal(encode(network, doc), encode(network, spaced))


def test_decomposed_accents_change_no_vector(network, blank):
    assert torch.equal(encode(network, blank("Cafe\u0301")), encode(network, blank("Caf\u00e9")))


@pytest.mark.parametrize(
    ("kind", "settings", "plain"),
    [
        *((kind, {}, True) for kind in MODEL_TYPES),
        ("bert", {"hidden_act": "relu", "layer_norm_eps": 0.01}, True),
        ("roberta", {"hidden_act": "silu"}, False),
    ],
)
def test_packed_windows_equal_the_hugging_face_forward_pass(
    encoder, blank, tmp_path, kind, settings, plain
):
    folder = shutil.copytree(encoder, tmp_path / kind)
    config = AutoConfig.for_model(kind, **SIZES, **WIDE, **settings, initializer_range=0.2)
    reference = AutoModelForMaskedLM.from_config(config).eval()
    reference.save_pretrained(folder)
    network, doc = fetch(folder), blank(TEXT * 2)
    windows = network.windower(Words(doc))
    states = torch.cat([reference.base_model(torch.tensor(w.ids)[None])[0][0] for w in windows])
    tokens = torch.cat([torch.tensor(window.tokens) for window in windows])
    expected = torch.stack([states[tokens == i].mean(0) for i in range(len(doc))])
    assert len(windows) > 1
    for one in (network, encoder_from_bytes(encoder_to_bytes(network), None)):
        assert isinstance(one.transformer, PlainBert) == plain
        torch.testing.assert_close(encode(one, doc), expected)


def test_a_checkpoint_in_several_files_is_left_to_transformers(encoder, network, blank, tmp_path):
    folder = shutil.copytree(encoder, tmp_path / "shards", ignore=lambda *_: ["model.safetensors"])
    AutoModel.from_pretrained(encoder).save_pretrained(folder, max_shard_size="20KB")
    sharded, doc = fetch(folder), blank(TEXT)
    assert not isinstance(sharded.transformer, PlainBert)
    assert sharded.public_checksum() == network.public_checksum()
    for one in (sharded, encoder_from_bytes(encoder_to_bytes(sharded), None)):
        assert torch.equal(encode(one, doc), encode(network, doc))


def test_a_missing_weight_is_named(encoder, tmp_path):
    path = shutil.copytree(encoder, tmp_path / "partial") / "model.safetensors"
    weights = load_file(encoder / path.name)
    del weights["encoder.layer.1.output.dense.bias"]
    save_file(weights, path)
    with pytest.raises(ArglinkError, match="lacks weights: encoder.layer.1.output.dense.bias"):
        fetch(path.parent)


def test_merging_adapters_keeps_the_output(encoder, blank):
    network, doc = fetch(encoder), blank(TEXT)
    untrained = encode(network, doc)
    network.unfreeze()
    for weights in network.parameters():
        if weights.requires_grad:
            torch.nn.init.normal_(weights, std=0.1)
    adapted = encode(network.eval(), doc)
    network.merge()
    assert not torch.allclose(adapted, untrained, atol=1e-2)
    torch.testing.assert_close(encode(network, doc), adapted)


def test_the_cache_spares_the_frozen_layers_and_outlives_damage(encoder, blank, tmp_path):
    network, doc, calls = fetch(encoder), blank(TEXT), []
    network.cache = FrozenCache(tmp_path, network.fingerprint())
    first = encode(network, doc)
    network.transformer.embeddings.LayerNorm.register_forward_hook(lambda *_: calls.append(1))
    assert torch.equal(encode(network, doc), first)
    assert not calls
    next(tmp_path.rglob("*.npy")).write_bytes(b"")
    torch.testing.assert_close(encode(network, doc), first, atol=1e-2, rtol=0)
    assert len(calls) == 1
    assert fetch(encoder, frozen_layers=2).fingerprint() != network.fingerprint()


@pytest.mark.parametrize("setting", [{"layers": 3}, {"frozen_layers": 3}, {"window": 600}])
def test_impossible_settings(encoder, setting):
    with pytest.raises(ArglinkError, match=f"`{next(iter(setting))}` is"):
        fetch(encoder, **setting)


@pytest.mark.parametrize("found", [True, False])
def test_bf16_follows_the_processor(monkeypatch, found):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": found})
    assert [precision.use_bf16(name) for name in ("auto", "bf16", "fp32")] == [found, True, False]


def test_a_sentence_in_capitals_is_read_in_the_usual_case(network, blank):
    def ids(text):
        return [window.ids.tolist() for window in network.windower(Words(blank(text)))]

    assert ids("RAIDERS ATTACKED THE MILL. It burnt.") == ids(
        "Raiders attacked the mill. It burnt."
    )
    assert ids("Raiders attacked THE MILL.") != ids("Raiders attacked the mill.")
    assert ids("- RAIDERS LEFT") == ids("- Raiders left")
    assert ids("NATO.") != ids("Nato.")


def test_a_mask_stands_between_sentences_and_survives_saving(encoder, network, blank):
    masked = fetch(encoder, window=64, sentence_masks=True)
    doc, mask = blank("It burnt.\n\nIt burnt\n\nIt burnt."), masked.windower.mask_id
    assert masked.windower.tokenizer.id_to_token(mask) == "<mask>"
    for one in (masked, encoder_from_bytes(encoder_to_bytes(masked), None)):
        (window,) = one.windower(Words(doc))
        assert window.tokens[window.ids == mask].tolist() == [2, 5]
    assert all(mask not in window.ids for window in network.windower(Words(doc)))


def test_an_encoder_without_a_mask_token_says_so(encoder, tmp_path):
    folder = shutil.copytree(encoder, tmp_path / "plain")
    path = folder / "tokenizer_config.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), "mask_token": None}))
    with pytest.warns(UserWarning, match="`sentence_masks` is not used"):
        assert fetch(folder, sentence_masks=True).windower.mask_id is None
