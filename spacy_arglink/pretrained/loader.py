"""Building pipelines from the shipped weights, or from another export."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from spacy import util
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config, get_torch_default_device

from ..encoder.loading import locate
from ..encoder.model import Embedder, create_encoder, get_encoder, private_encoder
from ..encoder.network import Encoder
from ..errors import ArglinkError
from ..pipe.head import Head
from ..pipe.transformer import ArglinkTransformer
from ..pipe.weights import WEIGHTS_FILE, Weights, find_weights
from . import SIZES, base_folder, choose_size, shipped_size
from .saved import CONFIG_FILE, build_from_config, load_saved

SHIPPED = base_folder()
TRANSFORMER, CLEANER = "arglink_transformer", "arglink_cleaner"

#: What differs from the package's meta.json, which describes the base size.
_META = {
    "small": {
        "name": "arglink_small",
        "description": "Events, their arguments and discourse relations, over all-MiniLM-L6-v2.",
    }
}

_shipped_encoders: WeakValueDictionary[tuple[str, str], Encoder] = WeakValueDictionary()


def load_shipped(
    size: str | None = None, *, config: Mapping[str, Any] | None = None, **options: Any
) -> Language:
    size = choose_size(size)
    meta = util.load_meta(SHIPPED.parent / "meta.json") | _META.get(size, {})
    return load_export(SIZES[size], _shipped_config(config or {}, size), meta=meta, **options)


def load_export(folder: Path, config: Config | None = None, **options: Any) -> Language:
    """A pipeline from a folder with a config and the compact weights."""
    # spaCy refuses to `enable` a component that the config disables.
    enable = options.pop("enable", ())
    if config is None:
        nlp = build_from_config(folder / CONFIG_FILE, **options)
    else:
        nlp = util.load_model_from_config(config, auto_fill=True, **options)
    if enable:
        running = _names(enable)
        if both := sorted(running & _names(options.get("disable", ()))):
            raise ArglinkError(f"{both} cannot be in both `enable` and `disable`.")
        for name in nlp.component_names:
            (nlp.enable_pipe if name in running else nlp.disable_pipe)(name)
    nlp._link_components()  # or in training the transformer would wait for disabled heads
    weights = Weights(folder / WEIGHTS_FILE)
    for name, component in nlp.components:
        if isinstance(component, ArglinkTransformer):
            weights.load_encoder(get_encoder(component.model), name)
        elif isinstance(component, Head):
            weights.load_head(component, name)
    return nlp


def load_model(model: str | Path | None, size: str | None = None) -> Language:
    """A shipped pipeline, an export, or anything that `spacy.load` takes."""
    if (size := shipped_size(model, size)) or model is None:
        return load_shipped(size)
    if (Path(model) / WEIGHTS_FILE).is_file():
        return load_export(Path(model))
    return load_saved(model)


def enable_optional(nlp: Language, gold: Sequence[Doc]) -> None:
    """Turn on the heads that are shipped disabled, where the gold can score them."""
    for name, head in nlp.components:
        if isinstance(head, Head) and head.task.optional and any(map(head.has_gold, gold)):
            nlp.enable_pipe(name)


def learnt_labels(model: str | None) -> dict[str, dict[str, Any]]:
    """The label tables of a pipeline's heads, by task. The shipped ones need no encoder."""
    if size := shipped_size(model):
        stored = Weights(SIZES[size] / WEIGHTS_FILE).components
        return {name: about.get("learnt", {}) for name, about in stored.items()}
    return {h.task.name: h.learnt for _, h in load_model(model).components if isinstance(h, Head)}


def create_shipped_encoder(precision: str = "auto") -> Embedder:
    """`spacy_arglink.ShippedEncoder.v1`: the embedding layer of a bare `add_pipe`."""
    return private_encoder(_shipped_encoder, precision)


def add_pipes(
    nlp: Language,
    model: str | Path | Language | None,
    size: str | None,
    components: Iterable[str] | None,
) -> None:
    if isinstance(model, Language):
        choose_size(size, model)
        source = _copy(model)
    else:
        source = load_model(model, size)
    heads = [name for name, component in source.components if isinstance(component, Head)]
    wanted = set(heads) - set(source.disabled) if components is None else _names(components)
    if not wanted or not wanted.issubset(heads):
        raise ArglinkError(
            f"Cannot add {sorted(wanted)}: the components that this pipeline offers are {heads}."
        )
    for name in wanted:
        source.enable_pipe(name)
    source._link_components()
    names = [
        name
        for name, component in source.pipeline
        if name in wanted or wanted.intersection(getattr(component, "listening_components", ()))
    ]
    if taken := [name for name in (*names, CLEANER) if name in nlp.component_names]:
        raise ArglinkError(f"The pipeline already has components named {taken}.")
    with warnings.catch_warnings():
        if all(isinstance(source.get_pipe(name), (Head, ArglinkTransformer)) for name in names):
            warnings.filterwarnings("ignore", r"\[W113\]")  # about word vectors, which are unused
        for name in names:
            nlp.add_pipe(name, source=source)
    nlp.add_pipe(CLEANER)


def _names(names: str | Iterable[str]) -> set[str]:
    return {names} if isinstance(names, str) else set(names)


def _copy(nlp: Language) -> Language:
    """A transformer knows the listeners of one pipeline, so two cannot share it."""
    return util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())


def _shipped_config(overrides: Mapping[str, Any], size: str = "base") -> Config:
    # `spacy.load` passes overrides nested or with dots.
    dotted = util.dict_to_dot(dict(overrides), for_overrides=True)
    return util.load_config(SIZES[size] / CONFIG_FILE, overrides=dotted)


def _shipped_encoder() -> Encoder:
    settings = dict(_shipped_config({})["components"][TRANSFORMER]["model"])
    del settings["@architectures"]
    source = locate(settings["name"]), str(get_torch_default_device())
    if (encoder := _shipped_encoders.get(source)) is None:
        encoder = get_encoder(create_encoder(**settings))
        find_weights().load_encoder(encoder, TRANSFORMER)
        encoder.shared = True
        _shipped_encoders[source] = encoder
    return encoder
