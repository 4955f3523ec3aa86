"""The encoder as a thinc layer from Docs to token vectors."""

import copy
import hashlib
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy
import torch
from spacy.tokens import Doc
from thinc.api import ArgsKwargs, Model, get_torch_default_device, torch2xp, xp2torch
from thinc.types import Floats2d

from ..backend.host import LOADING
from ..backend.precision import use_bf16, wanted_precision
from ..backend.shim import Rate, empty_wrapper, set_wrapped, wrapped
from ..backend.stored import checksum
from ..errors import ArglinkError
from ..text.words import Words
from .bert import BertEncoder
from .bert_modules import MODEL_TYPES
from .cache import FrozenCache
from .loading import (
    DEFAULT_ENCODER,
    EncoderSettings,
    encoder_from_bytes,
    encoder_to_bytes,
    fetch_encoder,
)
from .network import Encoder
from .windows import Window

Embedder = Model[list[Doc], list[Floats2d]]

LAYER_NAME = "arglink_encoder"

_loaded: WeakValueDictionary[tuple[bytes, str], Encoder] = WeakValueDictionary()


def create_encoder(
    name: str = DEFAULT_ENCODER,
    layers: int | None = None,
    frozen_layers: int | None = 8,
    adapter_rank: int = 32,
    window: int = 256,
    lr_scale: float = 1.0,
    training_precision: str = "auto",
    sentence_masks: bool = False,
    precision: str = "auto",
) -> Embedder:
    """`spacy_arglink.Encoder.v1`; docs/training.md describes the settings."""
    settings = EncoderSettings(name, layers, frozen_layers, adapter_rank, window, sentence_masks)
    layer = _layer(
        partial(fetch_encoder, settings),
        partial(_deserialize, settings),
        lr_scale=lr_scale,
        bf16=use_bf16(training_precision),
        precision=precision,
        private=False,
    )
    layer.attrs["encoder_settings"] = settings  # thinc cannot save it, so it stays the config's
    return layer


def private_encoder(load: Callable[[], Encoder], precision: str) -> Embedder:
    """An encoder inside a head. It loads at first use, and equal ones share their memory."""
    return _layer(
        load,
        _deserialize_shared,
        lr_scale=1.0,
        bf16=use_bf16("auto"),
        precision=precision,
        private=True,
    )


def is_private(layer: Model) -> bool:
    return bool(layer.attrs.get("private_encoder"))


def get_encoder(layer: Model) -> Encoder:
    """The layer's module, which is fetched if it is not there yet."""
    with LOADING:
        if wrapped(layer) is None:
            set_wrapped(layer, layer.attrs["load"]())
    if not layer.has_dim("nO"):
        layer.set_dim("nO", wrapped(layer).width)
    return wrapped(layer)


def precision_of(layer: Model) -> str:
    """The one that the layer predicts in."""
    return layer.attrs["choose_precision"](get_encoder(layer))


def use_cache(layer: Model, folder: str | None) -> None:
    """Keep the frozen layers' output in a folder, or stop doing so."""
    encoder = get_encoder(layer)
    if folder and not isinstance(encoder, BertEncoder):
        warnings.warn(
            f"`cache` is not used: it serves only {', '.join(MODEL_TYPES)}.", stacklevel=1
        )
        folder = None
    encoder.cache = FrozenCache(Path(folder), encoder.fingerprint()) if folder else None


def cache_output(layer: Model, folder: Path) -> None:
    """Keep the whole encoder's output in a folder. Its weights must not change from now on."""
    encoder = get_encoder(layer)
    encoder.cache = None
    key = f"{encoder.fingerprint()}-{checksum(encoder.parameters())}-{precision_of(layer)}"
    encoder.output_cache = FrozenCache(folder, key)


def make_trainable(layer: Model) -> None:
    if (encoder := get_encoder(layer)).shared:
        encoder = copy.deepcopy(encoder)
        encoder.shared = False
        set_wrapped(layer, encoder)
    encoder.unfreeze()


def _layer(
    load: Callable[[], Encoder],
    deserialize: Callable[..., Encoder | None],
    *,
    lr_scale: float,
    bf16: bool,
    precision: str,
    private: bool,
) -> Embedder:
    wanted = wanted_precision(precision)
    layer = empty_wrapper(
        convert_inputs=partial(_convert_inputs, "bf16" if bf16 else "fp32"),
        convert_outputs=_convert_outputs,
        serialize_model=encoder_to_bytes,
        deserialize_model=partial(_checked, wanted, deserialize),
    )
    layer.name = LAYER_NAME
    layer.init = _initialize
    load = partial(_checked, wanted, load)
    layer.attrs.update(load=load, rate=Rate(lr_scale), private_encoder=private)
    # A bare string would be saved, and beat the config.
    layer.attrs["choose_precision"] = partial(Encoder.choose_precision, wanted=wanted)
    return layer


def _checked(wanted: str, load: Callable[..., Any], *arguments: Any) -> Any:
    """Refuse a precision when the encoder loads, and not at each document."""
    encoder = load(*arguments)
    if encoder is not None and wanted == "int8":
        encoder.to(get_torch_default_device())
        if obstacle := encoder.int8_obstacle():
            raise ArglinkError(f"The precision is int8, but {obstacle}.")
    return encoder


def _initialize(layer: Model, X: Any = None, Y: Any = None) -> None:
    make_trainable(layer)


def _convert_inputs(
    in_training: str, layer: Model, docs: list[Doc], is_train: bool
) -> tuple[ArgsKwargs, Callable[[Any], list[Doc]]]:
    encoder = get_encoder(layer)
    windows, offset = [], 0
    for doc in docs:
        for window in encoder.windower(Words(doc)):
            rows = numpy.where(window.tokens < 0, -1, window.tokens + offset)
            windows.append(Window(window.ids, rows))
        offset += len(doc)
    precision = in_training if is_train else precision_of(layer)
    return ArgsKwargs(args=(windows, offset, precision), kwargs={}), _no_gradient


def _convert_outputs(
    layer: Model, exchange: tuple[list[Doc], torch.Tensor], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], ArgsKwargs]]:
    docs, vectors = exchange

    def backprop(gradients: list[Floats2d]) -> ArgsKwargs:
        if not vectors.requires_grad:  # every layer is frozen, or the batch has no word
            return ArgsKwargs(args=((),), kwargs={"grad_tensors": []})
        gradient = xp2torch(layer.ops.xp.concatenate(gradients), device=vectors.device)
        return ArgsKwargs(args=((vectors,),), kwargs={"grad_tensors": [gradient]})

    # Copies, so that one kept Doc does not keep its whole batch alive.
    parts = vectors.detach().split([len(doc) for doc in docs])
    outputs: list[Any] = [torch2xp(part.clone() if len(docs) > 1 else part) for part in parts]
    return outputs, backprop


def _no_gradient(_: Any) -> list[Doc]:
    return []


def _deserialize(
    settings: EncoderSettings | None, _: Any, data: bytes, device: torch.device
) -> Encoder | None:
    return encoder_from_bytes(data, settings).to(device) if data else None


def _deserialize_shared(_: Any, data: bytes, device: torch.device) -> Encoder | None:
    key = hashlib.sha256(data).digest(), str(device)
    encoder = _loaded.get(key) or _deserialize(None, None, data, device)
    if encoder is not None:
        encoder.shared = True
        _loaded[key] = encoder
    return encoder
