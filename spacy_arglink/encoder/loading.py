"""Getting an encoder: by name from Hugging Face, from a local folder, or from saved bytes."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import safetensors.torch
from safetensors import safe_open
from tokenizers import Tokenizer
from transformers import (
    MODEL_FOR_MASKED_LM_MAPPING,
    MODEL_FOR_TEXT_ENCODING_MAPPING,
    AutoConfig,
    AutoModel,
    AutoModelForTextEncoding,
    AutoTokenizer,
)
from transformers.initialization import no_init_weights
from transformers.utils import cached_file, logging

from ..backend.environment import ENCODER_VARIABLE, SMALL_ENCODER_VARIABLE
from ..backend.host import loading
from ..backend.stored import pack, tensors_from_bytes, unpack
from ..errors import ArglinkError, fixed_setting
from ..io.damage import brief, check_files
from ..io.versions import SAVED_ENCODER
from .bert import BertEncoder
from .bert_modules import MODEL_TYPES, PlainBert, first_position, is_plain_bert, read_plain_bert
from .general import GeneralEncoder
from .network import Encoder
from .windows import Windower

DEFAULT_ENCODER = "FacebookAI/roberta-base"
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
#: The commits that the shipped weights were trained on.
REVISIONS = {
    DEFAULT_ENCODER: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    SMALL_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
#: The environment variables that name local copies of them.
VARIABLES = {DEFAULT_ENCODER: ENCODER_VARIABLE, SMALL_ENCODER: SMALL_ENCODER_VARIABLE}

_READERS = {
    "*.json": lambda path: json.loads(path.read_bytes()),
    "*.safetensors": lambda path: safe_open(path, "pt"),
}


@dataclass(frozen=True)
class EncoderSettings:
    name: str
    layers: int | None
    frozen_layers: int | None
    adapter_rank: int
    window: int
    sentence_masks: bool = False


@dataclass(frozen=True)
class _Wordpieces:
    tokenizer: Tokenizer
    unknown_id: int
    mask_id: int | None


def locate(name: str) -> str:
    """Where to load an encoder from. Configs keep the public name when a local copy stands in."""
    return (name in VARIABLES and os.environ.get(VARIABLES[name])) or name


@loading()
def fetch_encoder(settings: EncoderSettings) -> Encoder:
    """The public encoder, before any training."""
    public = settings.name if settings.name in VARIABLES else DEFAULT_ENCODER
    settings = replace(settings, name=locate(settings.name))
    try:
        with _quiet():
            transformer, wordpieces = _cached_or_downloaded(settings)
    except ArglinkError:
        raise
    except Exception as error:  # the hub client raises many kinds
        try:
            check_files(Path(settings.name), _READERS)
            cause = f"{brief(error)}."
        except ArglinkError as damage:
            cause = str(damage)
        raise EncoderUnavailable(
            f"Cannot load the encoder {settings.name!r}: {cause}\n"
            f"To use a local copy of {public}, fetch it on another machine (hf download "
            f"{public} --revision {REVISIONS[public]} --local-dir FOLDER) and set the "
            f"environment variable {VARIABLES[public]}=FOLDER. For another encoder, give its "
            "folder as the name."
        ) from error
    mask_id = wordpieces.mask_id if settings.sentence_masks else None
    if settings.sentence_masks and mask_id is None:
        warnings.warn(
            f"`sentence_masks` is not used: {settings.name!r} has no mask token.", stacklevel=1
        )
    return _assemble(transformer, wordpieces.tokenizer, wordpieces.unknown_id, mask_id, settings)


class EncoderUnavailable(ArglinkError, OSError):
    """An OSError too, which is what `spacy.load` raises for a model that it cannot find."""


def encoder_to_bytes(encoder: Encoder | None) -> bytes:
    """Everything that is needed to load it offline."""
    if encoder is None:
        return b""
    state, seen = {}, set()
    for name, tensor in encoder.state_dict().items():  # safetensors refuses tied weights
        state[name] = (tensor.clone() if tensor.data_ptr() in seen else tensor).contiguous()
        seen.add(tensor.data_ptr())
    config = encoder.transformer.config.to_dict()
    config.pop("_name_or_path", None)
    return pack(
        SAVED_ENCODER,
        config=json.dumps(config, sort_keys=True),
        tokenizer=encoder.windower.tokenizer.to_str(),
        unknown_id=encoder.windower.unknown_id,
        mask_id=encoder.windower.mask_id,
        unfrozen=encoder.unfrozen,
        settings={
            "frozen_layers": encoder.frozen_layers,
            "adapter_rank": encoder.adapter_rank,
            "window": encoder.windower.size,
        },
        weights=safetensors.torch.save(state),
    )


@loading()
def encoder_from_bytes(data: bytes, settings: EncoderSettings | None) -> Encoder:
    """Load a saved encoder, with the config's settings or else with those that it had."""
    stored = unpack(SAVED_ENCODER, data, "The saved encoder")
    transformer = _empty_model(AutoConfig.for_model(**json.loads(stored["config"])))
    tokenizer = Tokenizer.from_str(stored["tokenizer"])
    chosen = settings or EncoderSettings(name="", layers=None, **stored["settings"])
    encoder = _assemble(transformer, tokenizer, stored["unknown_id"], stored["mask_id"], chosen)
    if settings:
        _check_settings(settings, encoder, stored)
    if stored["unfrozen"]:
        encoder.unfreeze()
    encoder.load_state_dict(tensors_from_bytes(stored["weights"], "The saved encoder"))
    return encoder


def _check_settings(settings: EncoderSettings, encoder: Encoder, stored: dict[str, Any]) -> None:
    """Refuse those that a saved encoder cannot follow."""
    layers = encoder.transformer.config.num_hidden_layers
    if settings.layers not in (None, layers):
        raise fixed_setting("layers", layers, settings.layers)
    masks = stored["mask_id"] is not None
    specials = encoder.windower.tokenizer.get_added_tokens_decoder().values()
    could_mask = masks or any("mask" in token.content.lower() for token in specials)
    if settings.sentence_masks != masks and could_mask:
        raise fixed_setting("sentence_masks", masks, settings.sentence_masks)
    had = stored["settings"]
    if stored["unfrozen"] and (had["adapter_rank"] or settings.adapter_rank):
        for name in ("frozen_layers", "adapter_rank"):  # they decide the adapters
            if getattr(encoder, name) != had[name]:
                raise fixed_setting(name, had[name], getattr(settings, name))


def _empty_model(config: Any) -> Any:
    if is_plain_bert(config):
        return PlainBert(config)
    auto, options = _architecture(config)
    with no_init_weights():
        return auto.from_config(config, dtype="float32", **options)


def _architecture(config: Any) -> tuple[Any, dict[str, Any]]:
    """The class that builds the model, and its options.

    A config may name code to download, as its model or as its attention. These overrule it.
    """
    options: dict[str, Any] = {"trust_remote_code": False, "attn_implementation": "eager"}
    if config.model_type in MODEL_TYPES:
        return AutoModel, {**options, "add_pooling_layer": False}
    if type(config) in MODEL_FOR_TEXT_ENCODING_MAPPING:  # of T5, this leaves the decoder out
        return AutoModelForTextEncoding, options
    if type(config) in MODEL_FOR_MASKED_LM_MAPPING and not config.is_encoder_decoder:
        return AutoModel, options
    raise ArglinkError(
        f"A model of type {config.model_type!r} is no text encoder. Choose one that reads in "
        "both directions, such as RoBERTa, DeBERTa, ModernBERT or T5."
    )


def _cached_or_downloaded(settings: EncoderSettings) -> tuple[Any, _Wordpieces]:
    """A cache may have a pinned encoder under another commit. An export checks its weights."""
    revision = REVISIONS.get(settings.name, "main")
    for cached in dict.fromkeys([revision, "main"]):
        with suppress(OSError):
            return _from_pretrained(settings, revision=cached, local_files_only=True)
    return _from_pretrained(settings, revision=revision, local_files_only=False)


def _from_pretrained(settings: EncoderSettings, **options: Any) -> tuple[Any, _Wordpieces]:
    name = settings.name
    options["trust_remote_code"] = False
    config = AutoConfig.from_pretrained(name, **options)
    if settings.layers is not None:
        if not 0 < settings.layers <= config.num_hidden_layers:
            raise ArglinkError(
                f"`layers` is {settings.layers}, but {name!r} has {config.num_hidden_layers}."
            )
        config.num_hidden_layers = settings.layers
    transformer = _plain_bert(name, config, options) or _any_model(name, config, options)
    return transformer, _pinned_wordpieces(name, options) or _any_wordpieces(name, options)


def _file(name: str, file: str, options: dict[str, Any]) -> str | None:
    """Its path, if it is here already. Downloads are left to transformers."""
    with suppress(OSError):
        return cached_file(name, file, **options | {"local_files_only": True})
    return None


def _pinned_wordpieces(name: str, options: dict[str, Any]) -> _Wordpieces | None:
    """transformers takes three times as long to build the same tokenizer from these files."""
    pinned = options["revision"] == REVISIONS.get(name)
    if not pinned or not (path := _file(name, "tokenizer.json", options)):
        return None
    tokenizer = Tokenizer.from_file(path)
    added = tokenizer.get_added_tokens_decoder()
    ids = {token.content.strip("<>[]").lower(): i for i, token in added.items()}
    return _Wordpieces(tokenizer, ids["unk"], ids["mask"])


def _any_wordpieces(name: str, options: dict[str, Any]) -> _Wordpieces:
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # what transformers builds from no files
        raise OSError("its tokenizer files are missing.")
    unknown_id = next(
        i for i in (tokenizer.unk_token_id, tokenizer.pad_token_id, 0) if i is not None
    )
    return _Wordpieces(tokenizer.backend_tokenizer, unknown_id, tokenizer.mask_token_id)


def _plain_bert(name: str, config: Any, options: dict[str, Any]) -> PlainBert | None:
    path = _file(name, "model.safetensors", options)
    return read_plain_bert(config, path) if path and is_plain_bert(config) else None


def _any_model(name: str, config: Any, options: dict[str, Any]) -> Any:
    auto, model_options = _architecture(config)
    transformer, report = auto.from_pretrained(
        name, config=config, dtype="float32", output_loading_info=True, **options | model_options
    )
    if missing := [key for key in report["missing_keys"] if not key.startswith("pooler.")]:
        raise ArglinkError(f"The encoder {name!r} lacks weights: {min(missing)}.")
    return transformer


def _assemble(
    transformer: Any,
    tokenizer: Tokenizer,
    unknown_id: int,
    mask_id: int | None,
    settings: EncoderSettings,
) -> Encoder:
    config = transformer.config
    positions = getattr(config, "max_position_embeddings", 512) - first_position(transformer)
    if not 8 <= settings.window <= positions:
        raise ArglinkError(f"`window` is {settings.window}: it must be from 8 to {positions}.")
    frozen = config.num_hidden_layers if settings.frozen_layers is None else settings.frozen_layers
    if frozen < 0:
        frozen = max(config.num_hidden_layers + frozen, 0)
    if frozen > config.num_hidden_layers:
        raise ArglinkError(
            f"`frozen_layers` is {settings.frozen_layers}, but the encoder has "
            f"{config.num_hidden_layers} layers."
        )
    return (BertEncoder if config.model_type in MODEL_TYPES else GeneralEncoder)(
        transformer,
        Windower(tokenizer, settings.window, unknown_id, mask_id),
        frozen_layers=frozen,
        adapter_rank=settings.adapter_rank,
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the report about unused layers, and the bar of loading. That of a download stays."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)
