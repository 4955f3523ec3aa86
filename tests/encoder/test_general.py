"""Encoders outside the BERT family."""

import shutil

import pytest
import spacy
import torch
from transformers import AutoConfig, AutoModel

from spacy_arglink import ArglinkError
from spacy_arglink.encoder.model import get_encoder

from ..support import TEXT, assert_same, event_gold, fit, tiny_pipeline

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "vocab_size": 1000}
WIDE = {"intermediate_size": 64}
MODELS = {
    "albert": {**WIDE, "embedding_size": 16},
    "deberta-v2": {**WIDE, "relative_attention": True, "pos_att_type": ["p2c", "c2p"]},
    "distilbert": {"hidden_dim": 64},
    "electra": WIDE,
    "modernbert": {**WIDE, **{f"{n}_token_id": 1 for n in ("pad", "bos", "eos", "cls", "sep")}},
    "mpnet": WIDE,
    "t5": {"d_ff": 64, "d_kv": 16},
}


def make(kind, encoder, folder, **settings):
    shutil.copytree(encoder, folder)
    AutoModel.from_config(AutoConfig.for_model(kind, **SIZES, **settings)).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("kind", MODELS)
def test_it_trains_its_top_layer_and_reloads(kind, encoder, tmp_path):
    folder = make(kind, encoder, tmp_path / kind, **MODELS[kind])
    nlp = tiny_pipeline(folder, ["event_trigger"], frozen_layers=-1)
    fit(nlp, 3, event_gold(nlp.vocab))
    network = get_encoder(nlp.get_pipe("arglink_transformer").model)
    (top,) = network.upper_layers()
    trained = {name: p for name, p in network.named_parameters() if p.requires_grad}
    assert set(trained.values()) <= set(top.parameters())
    assert any(weights.any() for name, weights in trained.items() if name.endswith("up.weight"))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(folder)
    loaded = spacy.load(tmp_path / "saved")
    ours, theirs = (
        p.get_pipe("arglink_transformer").predict([p.make_doc(TEXT)]) for p in (nlp, loaded)
    )
    torch.testing.assert_close(ours, theirs)
    assert_same(list(loaded.pipe(["Another, longer text. " * 9, TEXT]))[1], nlp(TEXT))


def test_a_decoder_is_refused(encoder, tmp_path):
    nlp = tiny_pipeline(make("gpt2", encoder, tmp_path / "gpt2"), ["event_trigger"])
    with pytest.raises(ArglinkError, match="'gpt2' is no text encoder"):
        fit(nlp, 1)


@pytest.mark.parametrize("kind", ["distilbert", "its-own"])
def test_code_beside_a_model_is_not_run(kind, encoder, tmp_path):
    folder = make("distilbert", encoder, tmp_path / "model", hidden_dim=64)
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = (folder / "config.json").read_text().replace('"distilbert"', f'"{kind}"')
    names = '{"auto_map": {"AutoConfig": "own.Config", "AutoModel": "own.Model"},'
    (folder / "config.json").write_text(config.replace("{", names, 1))
    nlp = tiny_pipeline(folder, ["event_trigger"])
    if kind == "distilbert":
        fit(nlp, 1).to_disk(tmp_path / "saved")
        spacy.load(tmp_path / "saved")
    else:
        with pytest.raises(ArglinkError, match="custom code"):
            fit(nlp, 1)
    assert not (tmp_path / "ran").exists()
