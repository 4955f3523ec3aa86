import math

import pytest
import torch

from spacy_arglink.tasks.arg_linker.span_layers import Proposer, TransformerStack


@pytest.mark.parametrize("norm_first", [True, False])
def test_the_stack_gives_what_pytorchs_layers_do(norm_first):
    torch.manual_seed(0)
    stack, states = TransformerStack(8, 2, 2, norm_first=norm_first), torch.randn(2, 5, 8)
    mask = torch.arange(5) < torch.tensor([[5], [2]])
    expected = states
    for layer in stack.layers:
        expected = layer(expected, src_key_padding_mask=~mask)
    torch.testing.assert_close(stack(states, mask)[mask], stack.norm(expected)[mask])


def test_a_proposal_is_scored_by_its_two_ends():
    torch.manual_seed(0)
    proposer, states, roles = Proposer(8, 3), torch.randn(1, 4, 8), torch.randn(1, 1, 8)
    mask = torch.ones(1, 4, dtype=torch.bool)
    log_probs = proposer(states, torch.zeros(1, 4), torch.zeros(1, 4), mask, roles)[0, 0]
    first, last = proposer.ends(states[0]).chunk(2, dim=-1)
    opens, closes = proposer.pairing(states[0]).chunk(2, dim=-1)
    logit = roles[0, 0] @ (first[1] + last[3]) / math.sqrt(8) + opens[1] @ closes[3] / math.sqrt(2)
    odds = logit + proposer.widths[2] - proposer.empty(roles)[0, 0, 0] - 4
    torch.testing.assert_close(log_probs[1 * 3 + 2] - log_probs[-1], odds)
