"""Getting an encoder: by name from Hugging Face, from a local folder, or from saved bytes."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import safetensors.torch
import srsly
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.initialization import no_init_weights
from transformers.utils import logging

from ..errors import ArglinkError
from ..versions import FORMAT_VERSION, check_version
from .network import Encoder
from .windows import Windower

ENCODER_VARIABLE = "SPACY_ARGLINK_ENCODER"
DEFAULT_ENCODER = "FacebookAI/roberta-base"
MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "camembert")


@dataclass(frozen=True)
class EncoderSettings:
    name: str
    layers: int | None
    frozen_layers: int | None
    adapter_rank: int
    window: int


def locate(name: str) -> str:
    """Where to load an encoder from. Configs keep the public name when a local copy stands in."""
    return (name == DEFAULT_ENCODER and os.environ.get(ENCODER_VARIABLE)) or name


def fetch_encoder(settings: EncoderSettings) -> Encoder:
    """The public encoder, before any training."""
    settings = replace(settings, name=locate(settings.name))
    with _quiet():
        try:
            try:
                transformer, tokenizer = _from_pretrained(settings, local_files_only=True)
            except OSError:
                logging.enable_progress_bar()  # the download is long enough to deserve one
                transformer, tokenizer = _from_pretrained(settings, local_files_only=False)
        except ArglinkError:
            raise
        except Exception as error:  # the hub client raises many kinds
            cause = str(error).strip().split("\n")[0]
            raise EncoderUnavailable(
                f"Cannot load the encoder {settings.name!r}: {cause}\n"
                f"To use a local copy of {DEFAULT_ENCODER}, fetch it on another machine (hf "
                f"download {DEFAULT_ENCODER} --local-dir FOLDER) and set the environment variable "
                f"{ENCODER_VARIABLE}=FOLDER. For another encoder, give its folder as the name."
            ) from error
    return _assemble(transformer, tokenizer.backend_tokenizer, tokenizer.unk_token_id, settings)


class EncoderUnavailable(ArglinkError, OSError):
    """An OSError too, which is what `spacy.load` raises for a model that it cannot find."""


def encoder_to_bytes(encoder: Encoder | None) -> bytes:
    """Everything that is needed to load it offline."""
    if encoder is None:
        return b""
    state = {name: tensor.contiguous() for name, tensor in encoder.state_dict().items()}
    config = encoder.transformer.config.to_dict()
    config.pop("_name_or_path", None)
    return srsly.msgpack_dumps(
        {
            "version": FORMAT_VERSION,
            "config": json.dumps(config, sort_keys=True),
            "tokenizer": encoder.windower.tokenizer.to_str(),
            "unknown_id": encoder.windower.unknown_id,
            "unfrozen": encoder.unfrozen,
            "settings": {
                "frozen_layers": encoder.frozen_layers,
                "adapter_rank": encoder.adapter_rank,
                "window": encoder.windower.size,
            },
            "weights": safetensors.torch.save(state),
        }
    )


def encoder_from_bytes(data: bytes, settings: EncoderSettings | None) -> Encoder:
    """Load a saved encoder, with the config's settings or else with those that it had."""
    stored = srsly.msgpack_loads(data)
    check_version(stored["version"], "The saved encoder")
    settings = settings or EncoderSettings(name="", layers=None, **stored["settings"])
    with no_init_weights():
        config = AutoConfig.for_model(**json.loads(stored["config"]))
        transformer = AutoModel.from_config(config, add_pooling_layer=False)
    tokenizer = Tokenizer.from_str(stored["tokenizer"])
    encoder = _assemble(transformer, tokenizer, stored["unknown_id"], settings)
    if stored["unfrozen"]:
        encoder.unfreeze()
    encoder.load_state_dict(safetensors.torch.load(stored["weights"]))
    return encoder


def _from_pretrained(settings: EncoderSettings, *, local_files_only: bool) -> tuple[Any, Any]:
    name = settings.name
    options: dict[str, Any] = {"local_files_only": local_files_only, "trust_remote_code": False}
    config = AutoConfig.from_pretrained(name, **options)
    if config.model_type not in MODEL_TYPES:
        raise ArglinkError(
            f"The encoder {name!r} is of type {config.model_type!r}. "
            f"The supported types are {', '.join(MODEL_TYPES)}."
        )
    if settings.layers is not None:
        if not 0 < settings.layers <= config.num_hidden_layers:
            raise ArglinkError(
                f"`layers` is {settings.layers}, but {name!r} has {config.num_hidden_layers}."
            )
        config.num_hidden_layers = settings.layers
    transformer, report = AutoModel.from_pretrained(
        name,
        config=config,
        dtype="float32",
        add_pooling_layer=False,
        output_loading_info=True,
        **options,
    )
    if report["missing_keys"]:
        raise ArglinkError(f"The encoder {name!r} lacks weights: {min(report['missing_keys'])}.")
    tokenizer = AutoTokenizer.from_pretrained(name, **options)
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # what transformers builds from no files
        raise OSError("its tokenizer files are missing.")
    return transformer, tokenizer


def _assemble(
    transformer: Any, tokenizer: Tokenizer, unknown_id: int, settings: EncoderSettings
) -> Encoder:
    config = transformer.config
    # RoBERTa's positions start after the padding index.
    positions = config.max_position_embeddings - (0 if config.model_type == "bert" else 2)
    if not 8 <= settings.window <= positions:
        raise ArglinkError(f"`window` is {settings.window}: it must be from 8 to {positions}.")
    frozen = config.num_hidden_layers if settings.frozen_layers is None else settings.frozen_layers
    if not 0 <= frozen <= config.num_hidden_layers:
        raise ArglinkError(
            f"`frozen_layers` is {settings.frozen_layers}, but the encoder has "
            f"{config.num_hidden_layers} layers."
        )
    return Encoder(
        transformer,
        Windower(tokenizer, settings.window, unknown_id),
        frozen_layers=frozen,
        adapter_rank=settings.adapter_rank,
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the report about the checkpoint's unused layers, which is expected."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        (logging.enable_progress_bar if bars else logging.disable_progress_bar)()
