"""What the product adds before the paper's model: words and roles that know their event."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from ...pipe.linear import Linear
from ...pipe.network import feed_forward
from ...pipe.type_embedding import TypeEmbedding
from .span_layers import TransformerStack


class EventContext(nn.Module):
    """The encoder never saw which word is the trigger, so every word is told here."""

    def __init__(
        self, ancestry: list[list[int]], n_slots: int, width: int, depth: int, heads: int
    ) -> None:
        super().__init__()
        self.types = TypeEmbedding(ancestry, width, scale=0.2)
        # An ontology lists the agent first and the patient next, whatever it calls them.
        self.slots = nn.Embedding(n_slots, width)
        self.agreement = Linear(width, width)
        self.words = TransformerStack(width, depth, heads)
        self.roles = feed_forward(2 * width, width, width)

    def forward(
        self,
        states: Tensor,  # (events, words, width)
        distances: Tensor,  # the same shape, or zero
        read: Tensor,  # (events, words), true for the run of words that the layers read
        trigger: Tensor,  # (events, 1, width)
        first: Tensor,  # (events,), the trigger's first word
        types: list[int],
        roles: Tensor,  # (events, roles, width)
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The new states, trigger and roles."""
        events = torch.arange(len(states), device=states.device)
        event_type = self.types(torch.tensor(types, device=states.device))[:, None]
        states = states + self.agreement(states * states[events, first, None])
        states = self._through_layers(states.add_(trigger).add_(event_type).add_(distances), read)
        trigger = trigger + states[events, first, None]
        roles = (roles + self.slots.weight[: roles.shape[1]]) * 0.5
        event = (trigger + event_type).expand_as(roles)
        return states, trigger, roles + self.roles(torch.cat([roles, event], dim=-1))

    def _through_layers(self, states: Tensor, read: Tensor) -> Tensor:
        """The words that the layers do not read are only normalized."""
        rows, flat = read.flatten().nonzero()[:, 0], states.flatten(0, 1)
        outputs = self.words.packed(flat.index_select(0, rows), read.sum(1))
        return self.words.norm(flat).index_copy_(0, rows, outputs).view_as(states)
