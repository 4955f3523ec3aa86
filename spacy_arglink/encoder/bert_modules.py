"""The BERT family's weights under transformers' names, without its model code.

Importing that code takes longer than all the rest of loading a pipeline.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "camembert")

_ACTIVATIONS: dict[str, Callable[[], nn.Module]] = {"gelu": nn.GELU, "relu": nn.ReLU}
_UNUSUAL_SETTINGS = ("add_cross_attention", "quantization_config", "transformers_weights")


def is_plain_bert(config: Any) -> bool:
    return (
        config.model_type in MODEL_TYPES
        and config.hidden_act in _ACTIVATIONS
        and not any(getattr(config, name, None) for name in _UNUSUAL_SETTINGS)
    )


class PlainBert(nn.Module):
    """The parts of transformers' model that `BertEncoder` runs. The weights are not initialized."""

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.config = config
        self.name_or_path = config.name_or_path
        self.embeddings = _Embeddings(config)
        layers = nn.ModuleList(_layer(config) for _ in range(config.num_hidden_layers))
        self.encoder = nn.ModuleDict({"layer": layers})

    @property
    def device(self) -> torch.device:
        return self.get_input_embeddings().weight.device

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings.word_embeddings


def read_plain_bert(config: Any, path: str) -> PlainBert | None:
    """Map a safetensors file into memory. None if it lacks a weight under its usual name."""
    model = PlainBert(config)
    prefix = "bert." if config.model_type == "bert" else "roberta."
    stored = {name.removeprefix(prefix): tensor for name, tensor in load_file(path).items()}
    shapes = {name: weights.shape for name, weights in model.named_parameters()}
    if any(name not in stored or stored[name].shape != shapes[name] for name in shapes):
        return None
    model.load_state_dict({name: stored[name].float() for name in shapes}, assign=True)
    config.dtype = torch.float32
    return model.eval()


class _Linear(nn.Linear):
    def reset_parameters(self) -> None:
        """Stored weights follow."""


class _Embeddings(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()

        def table(rows: int) -> nn.Embedding:
            return nn.Embedding.from_pretrained(torch.empty(rows, config.hidden_size))

        self.word_embeddings = table(config.vocab_size)
        self.position_embeddings = table(config.max_position_embeddings)
        self.token_type_embeddings = table(config.type_vocab_size)
        self.LayerNorm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)
        self.padding_idx = None if config.model_type == "bert" else config.pad_token_id


class _Intermediate(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()
        self.dense = _Linear(config.hidden_size, config.intermediate_size)
        self.activation = _ACTIVATIONS[config.hidden_act]()

    def forward(self, states: Tensor) -> Tensor:
        return self.activation(self.dense(states))


class _Output(nn.Module):
    def __init__(self, n_in: int, config: Any) -> None:
        super().__init__()
        self.dense = _Linear(n_in, config.hidden_size)
        self.dropout = nn.Dropout(0.0)
        self.LayerNorm = nn.LayerNorm(config.hidden_size, config.layer_norm_eps)

    def forward(self, inputs: Tensor, residual: Tensor) -> Tensor:
        return self.LayerNorm(self.dropout(self.dense(inputs)) + residual)


def _layer(config: Any) -> nn.Module:
    width = config.hidden_size
    projections = nn.ModuleDict({name: _Linear(width, width) for name in ("query", "key", "value")})
    return nn.ModuleDict(
        {
            "attention": nn.ModuleDict({"self": projections, "output": _Output(width, config)}),
            "intermediate": _Intermediate(config),
            "output": _Output(config.intermediate_size, config),
        }
    )


def first_position(transformer: Any) -> int:
    """RoBERTa's positions start after the padding index."""
    padding = getattr(getattr(transformer, "embeddings", None), "padding_idx", None)
    return 0 if padding is None else padding + 1
