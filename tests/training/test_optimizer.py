import copy

import pytest
import torch
from thinc.api import PyTorchWrapper_v3

from spacy_arglink.backend.shim import apply_gradients
from spacy_arglink.training.optimizer import create_clipped_adam


@pytest.mark.parametrize(
    ("decoupled", "reference"), [(True, torch.optim.AdamW), (False, torch.optim.Adam)]
)
def test_clipped_adam_takes_the_steps_of_torch(decoupled, reference):
    torch.manual_seed(0)
    ours = torch.nn.Linear(4, 3)
    theirs, model = copy.deepcopy(ours), PyTorchWrapper_v3(ours)
    # thinc adds `eps` before the bias correction and torch after it, so here it is negligible.
    optimizer = create_clipped_adam(0.01, 2.0, L2=0.1, L2_is_weight_decay=decoupled, eps=1e-14)
    torch_optimizer = reference(theirs.parameters(), lr=0.01, weight_decay=0.1, eps=1e-14)
    for scale in (0.1, 30, 1, 5):
        inputs = torch.randn(5, 4) * scale
        for module in (ours, theirs):
            module(inputs).square().mean().backward()
        apply_gradients(model, optimizer)
        torch.nn.utils.clip_grad_norm_(theirs.parameters(), 2.0)
        torch_optimizer.step()
        torch_optimizer.zero_grad()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict(), atol=1e-4, rtol=0)
