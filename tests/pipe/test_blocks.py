import pytest
import torch

from spacy_arglink.pipe import linear
from spacy_arglink.pipe.network import on_extents, projection


@pytest.mark.parametrize(
    ("rows", "blocks"), [(0, [0]), (1024, [1024]), (1025, [1024, 1]), (2048, [1024, 1024])]
)
def test_prediction_takes_a_long_document_in_blocks(rows, blocks):
    layers, vectors, seen = projection(6, 4), torch.randn(rows, 6), []
    layers[1].register_forward_pre_hook(lambda _, inputs: seen.append(len(inputs[0])))
    whole = layers(vectors)
    with torch.no_grad():
        torch.testing.assert_close(layers(vectors), whole)
    assert seen == [rows, *blocks]


def test_prediction_projects_only_the_rows_that_are_read():
    layers, vectors = projection(6, 4), torch.randn(3000, 6)
    whole = layers(vectors)
    with torch.no_grad():
        some = on_extents(layers, vectors, [(5, 9), (7, 1200), (2990, 3000)])
    read = [*range(5, 1200), *range(2990, 3000)]
    torch.testing.assert_close(some[read], whole[read])
    assert not some[1200:2990].any()


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="needs oneDNN")
@pytest.mark.parametrize(("shape", "bias"), [((128, 256), True), ((3, 47, 256), False)])
def test_onednn_gives_the_same_products(monkeypatch, shape, bias):
    monkeypatch.setattr(linear, "onednn_is_faster", lambda: True)
    layer, inputs = linear.Linear(256, 128, bias), torch.randn(shape)
    expected = layer(inputs)
    monkeypatch.delattr(torch.nn.functional, "linear")
    with torch.no_grad():
        torch.testing.assert_close(layer(inputs), expected)
