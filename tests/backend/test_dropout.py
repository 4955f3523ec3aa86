import pytest
import torch

from spacy_arglink.backend.dropout import QuickDropout


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.85])
def test_dropout_zeroes_its_share_at_every_position_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    outputs = QuickDropout(rate)(torch.ones(20_001, 4))
    assert (outputs == 0).float().mean(0).tolist() == pytest.approx([rate] * 4, abs=0.015)
    assert outputs.max().item() == pytest.approx(1 / (1 - rate))


def test_dropout_does_nothing_in_prediction():
    assert QuickDropout(0.5).eval()(torch.ones(9)).all()
