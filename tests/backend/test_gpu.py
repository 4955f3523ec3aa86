"""All but the first are skipped without a GPU and CuPy."""

import pytest
import spacy
from thinc.util import has_cupy_gpu

from spacy_arglink import ArglinkError
from spacy_arglink.backend.devices import use_gpu
from spacy_arglink.encoder.model import get_encoder

from ..support import TEXT, assert_same, fit, links, tiny_pipeline


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setenv("SPACY_ARGLINK_PRECISION", "fp32")
    if not has_cupy_gpu:
        pytest.skip("needs a GPU")
    assert spacy.prefer_gpu()
    yield
    spacy.require_cpu()


def device_of(nlp):
    return get_encoder(nlp.get_pipe("arglink_transformer").model).transformer.device.type


def test_a_missing_gpu_is_an_error():
    with pytest.raises(ArglinkError, match="Cannot use GPU 99: PyTorch finds"):
        use_gpu(99)


def test_a_pipeline_trained_on_a_gpu_gives_the_same_on_a_cpu(gpu, encoder, tmp_path):
    nlp = fit(tiny_pipeline(encoder), 80)
    doc, empty = nlp.pipe([TEXT, ""])
    assert (device_of(nlp), empty._.events) == ("cuda", [])
    assert ("attacker", "Raiders") in links(doc._.events[0])
    nlp.to_disk(tmp_path)
    assert_same(spacy.load(tmp_path)(TEXT), doc)
    spacy.require_cpu()
    on_cpu = spacy.load(tmp_path)
    assert device_of(on_cpu) == "cpu"
    assert_same(on_cpu(TEXT), doc)


def test_mixed_precision_finds_the_events_of_fp32(gpu, monkeypatch):
    exact = spacy.load("spacy_arglink")(TEXT)
    monkeypatch.delenv("SPACY_ARGLINK_PRECISION")
    events = spacy.load("spacy_arglink")(TEXT)._.events
    assert events and list(map(links, events)) == list(map(links, exact._.events))


def test_bare_heads_on_both_devices_at_once(gpu):
    def bare():
        nlp = spacy.blank("en")
        nlp.add_pipe("event_trigger")
        nlp.add_pipe("arg_linker")
        return nlp, nlp(TEXT)

    on_gpu, doc = bare()
    spacy.require_cpu()
    assert_same(bare()[1], doc)
    assert_same(on_gpu(TEXT), doc)
    assert doc._.events
