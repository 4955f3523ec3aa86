"""What the product adds before the paper's model: words and roles that know their event."""

from __future__ import annotations

import torch
from torch import Tensor, nn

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
        self.agreement = nn.Linear(width, width)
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
        events = range(len(states))
        event_type = self.types()[types][:, None]
        states = states + self.agreement(states * states[events, first, None])
        states = self._through_layers(states + trigger + event_type + distances, read)
        trigger = trigger + states[events, first, None]
        roles = (roles + self.slots.weight[: roles.shape[1]]) * 0.5
        event = (trigger + event_type).expand_as(roles)
        return states, trigger, roles + self.roles(torch.cat([roles, event], dim=-1))

    def _through_layers(self, states: Tensor, read: Tensor) -> Tensor:
        """The words that the layers do not read are only normalized."""
        counts = read.sum(1, keepdim=True)
        steps = torch.arange(int(counts.max()), device=read.device)
        places = (read.int().argmax(1, keepdim=True) + steps).clamp(max=read.shape[1] - 1)
        events, mask = torch.arange(len(read), device=read.device)[:, None], steps < counts
        outputs = self.words(states[events, places], mask)
        return self.words.norm(states).index_put((read,), outputs[mask])
