import os

import pytest
import torch

from spacy_arglink.backend import disk_cache
from spacy_arglink.encoder import int8_layers
from spacy_arglink.encoder.int8_layers import Int8Layer
from spacy_arglink.text.words import Words

from ..support import TEXT
from .test_network import fetch
from .test_precision import needs_int8

pytestmark = needs_int8


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_ARGLINK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(int8_layers, "_LEAST_CACHED", 0)
    return tmp_path / "cache"


@pytest.fixture
def start(encoder, blank):
    """The int8 vectors and error of a newly loaded encoder, which `change` may alter first."""

    @torch.no_grad()
    def run(change=lambda _: None):
        network, doc = fetch(encoder), blank(TEXT)
        change(network)
        vectors = network(network.windower(Words(doc)), len(doc), "int8")
        return vectors.tolist(), network._int8_layers().error

    return run


def test_a_later_start_reads_the_same_layers(folder, start, monkeypatch):
    first = start()
    monkeypatch.delattr(Int8Layer, "calibrate")
    assert start() == first
    with torch.device("meta"):
        assert start() == first


@pytest.mark.parametrize(
    "change",
    [
        lambda model: model.encoder.layer[1].output.dense.weight[-1, -1].add_(1),
        lambda model: model.embeddings.LayerNorm.bias[0].add_(1),
        lambda model: setattr(model.config, "num_attention_heads", 1),
    ],
    ids=["weight", "embedding", "setting"],
)
def test_another_encoder_gets_its_own_layers(folder, start, monkeypatch, change):
    usual, changed = start(), start(lambda network: change(network.transformer))
    assert len(list(folder.iterdir())) == 2
    monkeypatch.setenv("SPACY_ARGLINK_CACHE", "off")
    assert start(lambda network: change(network.transformer)) == changed != usual


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-100],
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: data.replace(b'"I8"', b'"U8"', 1),
    ],
    ids=["empty", "cut short", "one bit", "header"],
)
def test_a_damaged_file_is_replaced(folder, start, damage):
    first = start()
    (path,) = folder.iterdir()
    path.write_bytes(damaged := damage(path.read_bytes()))
    assert start() == first
    assert path.read_bytes() != damaged


def test_a_folder_that_cannot_be_made_costs_only_time(folder, start):
    folder.write_text("a file in the way")
    blocked = start()
    folder.unlink()
    assert start() == blocked


def test_nothing_is_kept_when_off_or_in_training_or_for_a_tiny_encoder(folder, start, monkeypatch):
    monkeypatch.chdir(folder.parent)
    start(lambda network: network.unfreeze())
    with monkeypatch.context() as patch:
        patch.setenv("SPACY_ARGLINK_CACHE", "off")
        start()
    monkeypatch.setattr(int8_layers, "_LEAST_CACHED", 5_000_000)
    start()
    assert not list(folder.parent.iterdir())


def test_the_files_used_longest_ago_make_room(folder, monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_BYTES", 10_000)
    tensors = {"x": torch.ones(1000)}
    for key in "ab":
        disk_cache.write_cached(key, tensors)
    (folder / "model.safetensors").write_bytes(bytes(20_000))
    for path in folder.iterdir():
        os.utime(path, (0, 0))
    disk_cache.read_cached("a")
    disk_cache.write_cached("c", tensors)
    assert [key for key in "abc" if disk_cache.read_cached(key)] == ["a", "c"]
    assert (folder / "model.safetensors").exists()
