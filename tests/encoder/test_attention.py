import torch

from spacy_arglink.encoder.attention import in_bf16, one_by_one, padded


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


def test_attention_in_bf16_is_close_and_keeps_windows_apart():
    torch.manual_seed(0)
    parts, lengths = torch.randn(3, 68, 4, 32), [1, 16, 51]
    parts[0] += 2
    parts[1] -= 2  # with scores far below zero, unmasked padding would take all the weight
    ours, exact = in_bf16(lengths)(*parts), one_by_one(lengths)(*parts)
    assert (ours - exact).norm() / exact.norm() < 0.03
    assert torch.equal(ours[17:], in_bf16([51])(*parts[:, 17:]))
