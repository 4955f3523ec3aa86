"""Any other Hugging Face encoder, through its own forward pass."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..errors import ArglinkError
from ..text.words import Indices
from .network import Encoder


class GeneralEncoder(Encoder):
    """Windows run one by one, since some models let padding leak into the other positions."""

    def lower_modules(self) -> list[nn.Module]:
        lower = self._layers()[: self.frozen_layers] if self.frozen_layers else []
        upper = self.upper_layers()
        return [self.transformer.get_input_embeddings(), *(m for m in lower if m not in upper)]

    def upper_layers(self) -> list[nn.Module]:
        return list(dict.fromkeys(self._layers()[self.frozen_layers :]))

    def run(self, windows: Sequence[Indices]) -> Tensor:
        # Training mode would also turn on the dropout rates of the model's own config.
        self.transformer.eval()
        for layer in self.upper_layers():
            for module in layer.modules():
                if isinstance(module, nn.Dropout):
                    module.train(self.training)
        device = self.transformer.device
        inputs = [torch.as_tensor(ids, device=device)[None] for ids in windows]
        return torch.cat(
            [
                self.transformer(input_ids=ids, attention_mask=torch.ones_like(ids))[0][0]
                for ids in inputs
            ]
        )

    def _layers(self) -> list[nn.Module]:
        """One entry for each layer. ALBERT's share their weights, and so repeat."""
        count = self.transformer.config.num_hidden_layers
        lists = [m for m in self.transformer.modules() if isinstance(m, nn.ModuleList) and len(m)]
        stack = next((m for m in lists if len(m) == count), lists[0] if lists else None)
        if stack is None:
            raise ArglinkError(f"Cannot find the layers of {type(self.transformer).__name__}.")
        return [stack[i * len(stack) // count] for i in range(count)]
