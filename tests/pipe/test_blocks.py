import pytest
import torch

from spacy_arglink.pipe.network import projection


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
