"""Weights as bytes, and the checks that they come back as they were saved."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import safetensors.torch
import srsly
from torch import Tensor

from ..errors import ArglinkError
from ..io.versions import StoredForm

#: No trained weight comes near this, and nearly half of all random bytes exceed it.
_LARGEST_WEIGHT = 1e6


def pack(form: StoredForm, **fields: Any) -> bytes:
    return srsly.msgpack_dumps({"version": form.version, **fields, "checksum": _of_fields(fields)})


def unpack(form: StoredForm, data: bytes, what: str) -> dict[str, Any]:
    """The fields that `pack` was given. Release 0.1.0 wrote them without a checksum."""
    fields = srsly.msgpack_loads(data)
    form.check(fields.pop("version"), what)
    if (expected := fields.pop("checksum", None)) is not None and expected != _of_fields(fields):
        raise ArglinkError(f"{what} is damaged: it does not match its checksum.")
    return fields


def tensors_from_bytes(data: bytes, what: str) -> dict[str, Tensor]:
    return check_values(safetensors.torch.load(data), what)


def check_values(tensors: dict[str, Tensor], what: str) -> dict[str, Tensor]:
    for name, tensor in tensors.items():
        if tensor.is_floating_point() and tensor.numel():
            for value in map(float, tensor.aminmax()):
                if not abs(value) < _LARGEST_WEIGHT:
                    raise ArglinkError(
                        f"{what} is damaged, or its training diverged: {name} holds {value:.3g}."
                    )
    return tensors


def checksum(tensors: Iterable[Tensor], start: int = 0) -> str:
    """Covers every value. CRC-32 is several times as fast as a cryptographic hash."""
    value = start
    for tensor in tensors:
        value = zlib.crc32(tensor.detach().cpu().contiguous().numpy().data, value)
    return f"{value:08x}"


def _of_fields(fields: Mapping[str, Any]) -> int:
    value = 0
    for _, field in sorted(fields.items()):
        value = zlib.crc32(field if isinstance(field, bytes) else repr(field).encode(), value)
    return value
