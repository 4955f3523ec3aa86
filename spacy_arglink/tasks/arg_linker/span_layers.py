"""Layers of the argument linker. Equation numbers are those of Chen et al. (2020)."""

from __future__ import annotations

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad, scaled_dot_product_attention

from ...errors import ArglinkError
from ...pipe.linear import Linear, linear
from ...pipe.network import feed_forward

MASKED = -1e4


def covers(spans: Tensor, length: int) -> Tensor:
    """(batch, spans, 2) extents -> (batch, spans, length), true for the words of each."""
    positions = torch.arange(length, device=spans.device)
    return (positions >= spans[..., :1]) & (positions < spans[..., 1:])


class SpanEncoder(nn.Module):
    """A span's two boundary vectors and its attention-pooled words (equations 1-3)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = Linear(width, 1, bias=False)
        self.dropout = nn.Dropout(0.0)
        self.combine = feed_forward(3 * width, width, width)

    def forward(self, states: Tensor, spans: Tensor) -> Tensor:
        """(batch, words, width) and (batch, spans, 2) -> (batch, spans, width)."""
        attention = self.query(states).transpose(1, 2)
        pooled = attention.masked_fill(~covers(spans, states.shape[1]), MASKED).softmax(-1) @ states
        bases = states.shape[1] * torch.arange(len(states), device=states.device)
        rows = bases[:, None, None] + spans - spans.new_tensor([0, 1])
        ends = embedding(rows, states.flatten(0, 1)).flatten(2)
        return self.combine(self.dropout(torch.cat([ends, pooled], dim=-1)))


class TransformerStack(nn.Module):
    """Transformer layers without positions of their own, so they read their input as a set."""

    def __init__(
        self, width: int, depth: int, heads: int, hidden: int | None = None, norm_first: bool = True
    ) -> None:
        super().__init__()
        if width % heads:
            raise ArglinkError(f"A width of {width} cannot be split among {heads} `heads`.")
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                width,
                heads,
                hidden or 2 * width,
                0.0,
                "gelu",
                batch_first=True,
                norm_first=norm_first,
            )
            for _ in range(depth)
        )
        self.norm = nn.LayerNorm(width) if norm_first else nn.Identity()

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """(batch, n, width), with a (batch, n) mask of the real entries."""
        for layer in self.layers:
            states = _run_layer(layer, states, mask[:, None, None])
        return self.norm(states)

    def packed(self, states: Tensor, lengths: Tensor) -> Tensor:
        """The same for (entries, width), where the sets of these `lengths` lie end to end."""
        mask = torch.arange(int(lengths.max()), device=states.device) < lengths[:, None]
        padded = states.new_zeros(*mask.shape, states.shape[1]).index_put((mask,), states)
        return self(padded, mask)[mask]


def _run_layer(layer: Any, states: Tensor, mask: Tensor) -> Tensor:
    """The layer's own forward pass predicts through a masked softmax that is slow on a CPU."""
    attention = layer.self_attn

    def apply(module: nn.Linear, inputs: Tensor) -> Tensor:
        return linear(inputs, module.weight, module.bias)

    def attend(inputs: Tensor) -> Tensor:
        projected = linear(inputs, attention.in_proj_weight, attention.in_proj_bias)
        parts = projected.unflatten(-1, (3, attention.num_heads, -1)).permute(2, 0, 3, 1, 4)
        mixed = scaled_dot_product_attention(parts[0], parts[1], parts[2], mask)
        return layer.dropout1(apply(attention.out_proj, mixed.transpose(1, 2).flatten(2)))

    def transform(inputs: Tensor) -> Tensor:
        hidden = layer.dropout(layer.activation(apply(layer.linear1, inputs)))
        return layer.dropout2(apply(layer.linear2, hidden))

    for step, norm in ((attend, layer.norm1), (transform, layer.norm2)):
        states = states + step(norm(states)) if layer.norm_first else norm(states + step(states))
    return states


class Independent(nn.Module):
    """The baseline of section 5: each span meets the first, the trigger, and no other."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.combine = feed_forward(2 * width, hidden, width)

    def forward(self, spans: Tensor, mask: Tensor) -> Tensor:  # as in TransformerStack
        return self.combine(torch.cat([spans[:, :1].expand_as(spans), spans], dim=-1))


class DistanceEmbedding(nn.Module):
    """Signed distances: exact up to `exact`, then in `coarse` steps that grow by half each."""

    def __init__(self, width: int, exact: int, coarse: int) -> None:
        super().__init__()
        limits = [*range(exact + 1), *(int(exact * 1.5 ** (i + 1)) for i in range(coarse - 1))]
        self.limits: Tensor
        self.register_buffer("limits", torch.tensor(limits), persistent=False)
        # Neighbouring distances start with similar vectors.
        steps = torch.arange(-len(limits), len(limits) + 1)[:, None]
        angles = steps * torch.logspace(0, -2, width) + torch.rand(width) * math.tau
        self.vectors = nn.Parameter(angles.sin() * 0.7)

    def forward(self, distances: Tensor) -> Tensor:
        steps = torch.bucketize(distances.abs(), self.limits) * distances.sign()
        return embedding(steps + len(self.limits), self.vectors)


class Proposer(nn.Module):
    """For each role, a distribution over the short spans and over having no argument."""

    def __init__(self, width: int, max_width: int) -> None:
        super().__init__()
        self.max_width = max_width
        self.ends = feed_forward(width, width, 2 * width)
        self.pairing = Linear(width, width // 2)
        self.empty = Linear(width, 1)
        self.widths = nn.Parameter(torch.linspace(0, -4, max_width))

    def forward(
        self, states: Tensor, sentences: Tensor, brackets: Tensor, mask: Tensor, roles: Tensor
    ) -> Tensor:
        """Log probabilities, (batch, roles, words * max_width + 1), the empty choice last.

        `states` is (batch, words, width), `sentences`, `brackets` and `mask` are (batch, words),
        and `roles` is (batch, roles, width). A span stays in its sentence and its brackets balance.
        """
        # There are fewer roles than words, so the last layer of `ends` is applied to the roles.
        ends: Any = self.ends
        hidden, scaled = ends[:-1](states).transpose(1, 2), roles / math.sqrt(roles.shape[-1])
        weights, biases = ends[-1].weight.chunk(2), ends[-1].bias.chunk(2)
        queries = torch.cat([scaled @ weight for weight in weights], dim=1)
        shifts = torch.cat([scaled @ bias for bias in biases], dim=1)
        first, last = torch.baddbmm(shifts[..., None], queries, hidden).chunk(2, dim=1)
        opens, closes = self.pairing(states).chunk(2, dim=-1)
        closes, length = pad(closes, (0, 0, 0, self.max_width - 1)), states.shape[1]
        fit = torch.stack(
            [(opens * closes[:, n : n + length]).sum(-1) for n in range(self.max_width)], dim=-1
        )
        fit = fit / math.sqrt(opens.shape[-1]) + self.widths
        possible = (self._ahead(sentences) == sentences[..., None]) & self._ahead(mask)
        depth = self._ahead(brackets).cumsum(-1)
        possible &= (depth == 0) & (depth.cummin(-1).values >= 0)
        spans = first[..., None] + self._ahead(last) + fit[:, None]
        spans = spans.masked_fill(~possible[:, None], MASKED)
        return torch.cat([spans.flatten(2), self.empty(roles) + 4], dim=-1).log_softmax(-1)

    def coverage(self, log_probs: Tensor) -> Tensor:
        """(batch, roles, words): the probability that a word is inside the role's argument."""
        # `exp` is slow where it underflows, as it would for each masked span.
        spans = log_probs[..., :-1].clamp(min=-60).exp().unflatten(-1, (-1, self.max_width))
        # From this word, at least this far.
        reaching = spans @ spans.new_ones(self.max_width, self.max_width).tril()
        total = reaching[..., 0].clone()
        for n in range(1, self.max_width):
            total[..., n:] += reaching[..., :-n, n]
        return total

    def _ahead(self, values: Tensor) -> Tensor:
        """(..., words) -> (..., words, max_width): the value at each span's last word."""
        return pad(values, (0, self.max_width - 1)).unfold(-1, self.max_width, 1)
