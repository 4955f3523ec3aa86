import torch

from spacy_arglink.encoder.attention import one_by_one, padded


def test_the_gpus_padded_attention_is_the_cpus():
    torch.manual_seed(0)
    parts, lengths, cpu = (
        torch.randn(3, 9, 2, 4, requires_grad=True),
        [2, 6, 1],
        torch.device("cpu"),
    )
    ours, theirs = padded(lengths, cpu)(*parts), one_by_one(lengths)(*parts)
    assert ours.allclose(theirs, atol=1e-5)
    gradients = [torch.autograd.grad(out.square().sum(), parts)[0] for out in (ours, theirs)]
    assert gradients[0].allclose(gradients[1], atol=1e-5)
