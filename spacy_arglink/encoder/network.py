"""The encoder as a PyTorch module: frozen lower layers, trainable upper ones."""

from __future__ import annotations

import hashlib
import json
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, ClassVar, TypeVar

import numpy
import torch
from torch import Tensor, nn

from ..backend.devices import batch_budget
from ..backend.host import building
from ..backend.int8 import Int8Failure
from ..backend.lanes import in_lanes
from ..backend.precision import has_bf16, mixed_precision
from ..backend.stored import checksum
from ..text.words import Indices
from .adapters import add_adapters, merge_adapters
from .cache import FrozenCache
from .windows import Window, Windower

#: Wordpieces in one pass, however long the document is.
MAX_PIECES = 768
#: Training keeps every pass's activations anyway, and is faster in long ones.
_TRAINING_PIECES = 4096
#: A narrower encoder spends too little of its time on products to gain from a lower precision.
LEAST_WIDTH = 256
_SETTINGS_WITHOUT_WEIGHTS = ("hidden_act", "layer_norm_eps", "num_attention_heads")

T = TypeVar("T")
Run = Callable[[Sequence[Indices]], Tensor]


class Encoder(nn.Module):
    """Token vectors from a Hugging Face model. No window can influence another."""

    #: Whether `run` is known to change nothing in the model, so that two can go on at once.
    reentrant: ClassVar[bool] = False

    def __init__(
        self, transformer: Any, windower: Windower, *, frozen_layers: int, adapter_rank: int
    ) -> None:
        super().__init__()
        self.transformer = transformer.requires_grad_(False)
        # Off until training sets it: another thread's `predict` may switch to train mode.
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0
        self.windower = windower
        self.frozen_layers = frozen_layers
        self.adapter_rank = adapter_rank
        self.unfrozen = False
        #: Whether several heads hold this object, so that training must copy it first.
        self.shared = False
        #: Whether PyTorch's int8 operations have failed, so that fp32 stands in for them.
        self.int8_failed = False
        #: The output of the frozen layers.
        self.cache: FrozenCache | None = None
        #: The output of the last layer, while no layer trains.
        self.output_cache: FrozenCache | None = None
        #: Outputs by window, for a caller that runs the same text in several settings.
        self.memo: dict[bytes, Tensor] | None = None

    @property
    def width(self) -> int:
        return int(self.transformer.config.hidden_size)

    def lower_modules(self) -> list[nn.Module]:
        """The embeddings and the frozen layers."""
        raise NotImplementedError

    def upper_layers(self) -> list[nn.Module]:
        raise NotImplementedError

    def run(self, windows: Sequence[Indices]) -> Tensor:
        """The last layer's (pieces, width) states, one window after another."""
        raise NotImplementedError

    def in_int8(self) -> Run:
        """A stand-in for `run`, for prediction with the weights as they are now."""
        raise NotImplementedError

    def int8_obstacle(self) -> str | None:
        return "only the BERT family has int8 layers"

    def gains_from_int8(self) -> bool:
        return False

    def choose_precision(self, wanted: str) -> str:
        """The number format to predict in: `wanted`, or for "auto" the fastest."""
        if wanted in ("auto", "int8") and self.int8_failed:
            return "fp32"
        if wanted != "auto":
            return wanted
        try:
            if self.gains_from_int8():
                return "int8"
        except Int8Failure as failure:
            return self._give_up_int8(failure)
        gains = self.width >= LEAST_WIDTH and has_bf16(self.transformer.device)
        return "bf16" if gains else "fp32"

    def _give_up_int8(self, failure: Int8Failure) -> str:
        self.int8_failed = True
        failure.warn()
        return "fp32"

    @building()
    def unfreeze(self) -> None:
        """Make the upper layers trainable: through adapters, or at rank 0 directly."""
        if not self.unfrozen:
            for layer in self.upper_layers():
                if self.adapter_rank:
                    add_adapters(layer, self.adapter_rank)
                else:
                    layer.requires_grad_(True)
            self.unfrozen = True

    def merge(self) -> None:
        merge_adapters(self.transformer)
        self.transformer.requires_grad_(False)
        self.unfrozen = False

    def fingerprint(self) -> str:
        """Identifies the frozen part, from a sample of each of its tensors."""
        digest = hashlib.sha256()
        for module in self.lower_modules():
            for _, weights in sorted(module.named_parameters()):
                digest.update(weights.detach().flatten()[:1024].cpu().numpy().tobytes())
        return digest.hexdigest()[:16]

    def public_checksum(self) -> str:
        """Covers all that an export leaves to the public encoder. `unfreeze` comes first."""
        config = self.transformer.config
        settings = [getattr(config, name, None) for name in _SETTINGS_WITHOUT_WEIGHTS]
        vocabulary = self.windower.tokenizer.get_vocab(with_added_tokens=False)
        ordered = {piece: vocabulary[piece] for piece in sorted(vocabulary)}
        start = zlib.crc32(json.dumps([settings, ordered]).encode())
        # The pooler is never run, and is random where a checkpoint has none.
        named = sorted(self.transformer.named_parameters())
        public = [p for name, p in named if not p.requires_grad and not name.startswith("pooler.")]
        return checksum(public, start)

    def forward(self, windows: Sequence[Window], n_tokens: int, precision: str = "fp32") -> Tensor:
        """The mean of each token's wordpieces, (n_tokens, width). Whitespace has none."""
        try:
            return self._pooled(windows, n_tokens, precision)
        except Int8Failure as failure:
            return self._pooled(windows, n_tokens, self._give_up_int8(failure))

    def _pooled(self, windows: Sequence[Window], n_tokens: int, precision: str) -> Tensor:
        device = self.transformer.device
        run = self.in_int8() if precision == "int8" else self.run
        if self.output_cache is not None:
            run = partial(_run_cached, self.output_cache, run, device)
        # The extra last row collects the special tokens.
        totals = torch.zeros(n_tokens + 1, self.width, dtype=torch.float32, device=device)
        counts = totals.new_zeros(n_tokens + 1)

        def encode(group: list[Window]) -> Tensor:
            with mixed_precision(device, precision == "bf16"):
                return self._encode(run, [window.ids for window in group])

        groups = in_groups(windows, lambda window: len(window.ids), device)
        outputs = in_lanes(encode, groups, device) if self.reentrant else map(encode, groups)
        for group, states in zip(groups, outputs, strict=True):
            rows = numpy.concatenate([window.tokens for window in group]) % (n_tokens + 1)
            index = torch.as_tensor(rows, device=device)
            totals.index_add_(0, index, states.float())
            counts += torch.bincount(index, minlength=n_tokens + 1)
        return totals.div_(counts.clamp(min=1)[:, None])[:-1]

    def _encode(self, run: Run, windows: Sequence[Indices]) -> Tensor:
        if self.memo is None:
            return run(windows)
        if missing := [ids for ids in windows if ids.tobytes() not in self.memo]:
            outputs = run(missing).split([len(ids) for ids in missing])
            self.memo.update(zip((ids.tobytes() for ids in missing), outputs, strict=True))
        return torch.cat([self.memo[ids.tobytes()] for ids in windows])


def _run_cached(
    cache: FrozenCache, run: Run, device: torch.device, windows: Sequence[Indices]
) -> Tensor:
    def compute(missing: Sequence[Indices]) -> Sequence[Tensor]:
        return run(missing).split([len(ids) for ids in missing])

    return torch.cat(cache.states(windows, compute, device))


def in_groups(
    windows: Sequence[T], length: Callable[[T], int], device: torch.device
) -> list[list[T]]:
    """Runs of windows that fit into one pass."""
    groups: list[list[T]] = []
    room, most = 0, _TRAINING_PIECES if torch.is_grad_enabled() else MAX_PIECES
    for window in windows:
        if length(window) > room:
            groups.append([])
            room = batch_budget(most, device)
        groups[-1].append(window)
        room -= length(window)
    return groups
