"""A head's thinc model: any spaCy embedding layer, then a wrapped PyTorch network."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import safetensors.torch
import torch
from spacy.tokens import Doc
from thinc.api import ArgsKwargs, Model, torch2xp, xp2torch

from ..backend.host import building, loading
from ..backend.int8 import Int8Failure
from ..backend.shim import empty_wrapper, set_wrapped, wrapped
from ..backend.stored import pack, tensors_from_bytes, unpack
from ..encoder.handover import get_word_vectors
from ..encoder.listener import Listener, made_in_int8
from ..errors import ArglinkError, fixed_setting
from ..io.versions import SAVED_HEAD
from ..text.words import Indices, describe
from .network import Network


@dataclass(frozen=True)
class HeadInput:
    docs: list[Doc]
    rows: list[Indices]  # for each Doc, the tokens whose vectors the network gets
    items: Sequence[Any]


def head_model(tok2vec: Model, network: type[Network], **sizes: Any) -> Model:
    """The model returns the network's results, and its callback takes a loss or None."""
    return assemble(_forward, _convert_inputs, tok2vec, network, sizes)


def assemble(
    forward: Callable,
    convert_inputs: Callable,
    tok2vec: Model,
    network: type[Network],
    sizes: dict[str, Any],
) -> Model:
    restore = partial(_restore, network, sizes)
    wrapper = empty_wrapper(
        convert_inputs=convert_inputs,
        convert_outputs=_convert_outputs,
        serialize_model=_serialize,
        deserialize_model=partial(_deserialize, restore),
    )
    return Model(
        "arglink_head",
        forward,
        layers=[tok2vec, wrapper],
        refs={"tok2vec": tok2vec, "network": wrapper},
        attrs={"build": partial(network, **sizes), "restore": restore},
    )


def get_network(model: Model) -> Any:
    return wrapped(model.get_ref("network"))


@building()
def build_network(model: Model, **spec: Any) -> Network:
    network = model.attrs["build"](**spec)
    set_wrapped(model.get_ref("network"), network)
    return network


def restore_network(model: Model, spec: dict[str, Any]) -> Network:
    """The network for stored weights, which the caller fills in."""
    network = model.attrs["restore"](spec)
    set_wrapped(model.get_ref("network"), network)
    return network


@loading()
def _restore(kind: type[Network], sizes: dict[str, Any], stored: dict[str, Any]) -> Network:
    """Each of the config's `sizes` is either applied or refused."""
    spec = {**sizes, **stored}
    for name, wanted in sizes.items():
        if wanted == spec[name] or (wanted is None and name in kind.adjustable + kind.inherited):
            continue
        # A count of zero leaves out a part of the network, with its weights.
        zero = any(type(value) is int and value < 1 for value in (wanted, spec[name]))
        if zero or name not in kind.adjustable:
            raise fixed_setting(name, spec[name], wanted)
        spec[name] = wanted
    return kind(**spec)


def input_width(model: Model, sample: list[Doc]) -> int:
    """Initialize the embedding layer, and return the width of its vectors."""
    tok2vec = model.get_ref("tok2vec")
    tok2vec.initialize(X=sample)
    if tok2vec.has_ref("listener"):
        tok2vec = tok2vec.get_ref("listener")
    return tok2vec.get_dim("nO") if tok2vec.has_dim("nO") else tok2vec.predict(sample)[0].shape[1]


def _forward(model: Model, inputs: HeadInput, is_train: bool) -> tuple[list[Any], Callable]:
    tok2vec, wrapper = model.layers
    xp = model.ops.xp
    # Stock listeners crash on a batch of empty Docs, and skip it in training too.
    if not any(len(doc) for doc in inputs.docs):
        return [], no_backprop
    # The embedding layer runs and gets its gradient on every batch, with or without items:
    # a shared one counts on an answer from each of its listeners.
    if by_word := isinstance(tok2vec, Listener) and not is_train:  # which saves a copy of them
        source = cast(Listener, tok2vec).upstream_name
        vectors = [get_word_vectors(doc, source) for doc in inputs.docs]
        backprop_vectors = no_backprop
    else:
        vectors, backprop_vectors = tok2vec(inputs.docs, is_train)
    chosen: list[Any] = []
    for doc, array, rows in zip(inputs.docs, vectors, inputs.rows, strict=True):
        if len(rows):
            if len(array) != len(rows if by_word else doc) or not (array[0].any() or array.any()):
                raise ArglinkError(
                    f"The embedding layer gave no usable vectors for {describe(doc)}. The "
                    "component that it listens to must be enabled and see the same tokens."
                )
            chosen.append(array if len(rows) == len(array) else array[rows])
    results: list[Any] = []
    backprop_network: Callable = no_backprop
    if inputs.items:
        # A long document's vectors are large, so one alone is not copied.
        joined = xp.ascontiguousarray(chosen[0]) if len(chosen) == 1 else xp.concatenate(chosen)
        int8 = not is_train and made_in_int8(tok2vec, inputs.docs)
        # The heads run many small operations, and this mode takes less time for each.
        with nullcontext() if is_train else torch.inference_mode():
            try:
                results, backprop_network = wrapper((joined, inputs.items, int8), is_train)
            except Int8Failure as failure:
                failure.warn()
                results, backprop_network = wrapper((joined, inputs.items, False), is_train)

    def backprop(loss: torch.Tensor | None) -> None:
        gradients = [xp.zeros_like(array) for array in vectors]
        if loss is not None:
            flat = backprop_network(loss)
            for gradient, rows in zip(gradients, inputs.rows, strict=True):
                if len(rows):
                    gradient[rows], flat = flat[: len(rows)], flat[len(rows) :]
        backprop_vectors(gradients)

    return results, backprop


def no_backprop(_: Any) -> Any:
    return None


def _convert_inputs(model: Model, inputs: Any, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    (array, items, int8), network = inputs, wrapped(model)
    device = next(network.parameters()).device
    vectors = xp2torch(array, requires_grad=is_train, device=device)
    options = {"int8": int8} if network.takes_int8 else {}
    return ArgsKwargs(args=(vectors, items), kwargs=options), lambda d: torch2xp(d.args[0])


def _convert_outputs(model: Model, exchange: Any, is_train: bool) -> tuple[Any, Callable]:
    def backprop(loss: torch.Tensor) -> ArgsKwargs:
        return ArgsKwargs(args=((loss,),), kwargs={"grad_tensors": [torch.ones_like(loss)]})

    return exchange[1], backprop


def _serialize(network: Network | None) -> bytes:
    if network is None:
        return b""
    weights = safetensors.torch.save(network.state_dict())
    return pack(SAVED_HEAD, spec=json.dumps(network.spec), weights=weights)


def _deserialize(restore: Callable, _: Any, data: bytes, device: torch.device) -> Network | None:
    if not data:
        return None
    stored = unpack(SAVED_HEAD, data, "The saved network")
    network = restore(json.loads(stored["spec"]))
    network.load_state_dict(tensors_from_bytes(stored["weights"], "The saved network"))
    return network.to(device)
