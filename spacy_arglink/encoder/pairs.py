"""Two arguments as the encoder's input, laid out as in Liu et al. (2020), equations 1-3."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy
import torch
from torch import Tensor

from ..backend.precision import mixed_precision
from ..errors import ArglinkError
from ..text.words import Extent, Indices
from .bert import BertEncoder
from .bert_modules import MODEL_TYPES
from .network import Encoder, in_groups
from .windows import Windower

WordPair = tuple[Sequence[str], Sequence[str]]


@dataclass(frozen=True)
class PairLayout:
    windows: list[Indices]  # wordpiece ids: one window a pair, or if siamese one an argument
    sides: Indices  # for each piece of all the windows, 0 in a first argument and 1 in a second
    pairs: list[tuple[Extent, Extent]]  # in those pieces, with each argument's special tokens


def lay_out(windower: Windower, pairs: Sequence[WordPair], *, siamese: bool) -> PairLayout:
    opens, closes = windower.prefix, windower.suffix
    arguments, windows = [], []
    for pair in pairs:
        first, second = ([i for word in windower.pieces(words) for i in word] for words in pair)
        if siamese:
            first, second = (_fit(ids, windower.room) for ids in (first, second))
        else:
            room = windower.room - 2 * len(closes)
            first = _fit(first, max(room - len(second), room // 2))
            second = _fit(second, room - len(first))
        first, second = opens + first + closes, (opens if siamese else closes) + second + closes
        arguments += [first, second]
        windows += [first, second] if siamese else [first + second]
    lengths = [len(ids) for ids in arguments]
    extents = list(pairwise(accumulate(lengths, initial=0)))
    return PairLayout(
        [numpy.array(ids, dtype="int64") for ids in windows],
        numpy.repeat([0, 1] * len(pairs), lengths),
        list(zip(extents[::2], extents[1::2], strict=True)),
    )


def encode_pairs(
    encoder: Encoder, layout: PairLayout, bf16: bool, segments: Tensor | None
) -> Tensor:
    """(pieces, width) states. `segments`, (2, width), are added to the wordpieces' embeddings."""
    if not isinstance(encoder, BertEncoder):
        raise ArglinkError(f"A pair encoder must be one of {', '.join(MODEL_TYPES)}.")
    states: list[Tensor] = []
    start, device = 0, encoder.transformer.device
    for group in in_groups(layout.windows, len, device):
        end = start + sum(map(len, group))
        with mixed_precision(device, bf16):
            if segments is None:
                states += encoder.frozen_states(group)
            else:
                sides = torch.as_tensor(layout.sides[start:end], device=segments.device)
                states += encoder.run_frozen(group, segments[sides])
        start = end
    return torch.cat(states).float()


def _fit(ids: list[int], room: int) -> list[int]:
    if len(ids) <= room:
        return ids
    warnings.warn(
        f"An argument of {len(ids)} wordpieces does not fit the encoder's window, so only its "
        f"two ends are read, {room} pieces in all.",
        stacklevel=1,
    )
    return ids[: room - room // 2] + ids[len(ids) - room // 2 :]
