"""The thinc model of a head that encodes each pair of spans anew, with a frozen encoder."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from thinc.api import ArgsKwargs, Model

from ..encoder.model import get_encoder
from ..encoder.pairs import encode_pairs, lay_out
from ..text.cleaned_words import CleanedWords
from .model import HeadInput, assemble, no_backprop
from .network import Network


def pair_model(
    encoder: Model, network: type[Network], *, siamese: bool, bf16: bool, **sizes: Any
) -> Model:
    """As `head_model`, but the network gets a function that runs the encoder, not vectors.

    Its segment embeddings enter at the first layer, so their gradient passes the whole encoder.
    """
    model = assemble(partial(_forward, siamese, bf16), _convert_inputs, encoder, network, sizes)
    model.attrs["encodes_pairs"] = True
    return model


def encodes_pairs(model: Model) -> bool:
    return bool(model.attrs.get("encodes_pairs"))


def _forward(
    siamese: bool, bf16: bool, model: Model, inputs: HeadInput, is_train: bool
) -> tuple[list[Any], Callable]:
    if not inputs.items:
        return [], no_backprop
    layer, wrapper = model.layers
    encoder = get_encoder(layer)
    docs = [doc for doc, rows in zip(inputs.docs, inputs.rows, strict=True) if len(rows)]
    words = [text for doc in docs for text in CleanedWords(doc).texts]
    pairs = [(words[slice(*pair.arg1)], words[slice(*pair.arg2)]) for pair in inputs.items]
    layout = lay_out(encoder.windower, pairs, siamese=siamese)
    encode = partial(encode_pairs, encoder, layout, bf16 and is_train)
    return wrapper((encode, layout.pairs), is_train)


def _convert_inputs(model: Model, inputs: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    return ArgsKwargs(args=inputs, kwargs={}), no_backprop
