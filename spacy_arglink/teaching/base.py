"""The weights that a taught pipeline builds on. Its folder names them, and holds no copy."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any
from weakref import WeakValueDictionary

import torch
from spacy import util
from spacy.tokens import Doc
from thinc.api import Config, Model, get_torch_default_device, xp2torch
from torch import Tensor
from torch.nn.functional import embedding_bag, normalize

from ..backend.host import LOADING, loading
from ..backend.shim import set_wrapped
from ..encoder.loading import locate
from ..encoder.model import Embedder, create_encoder, get_encoder
from ..encoder.network import Encoder
from ..errors import ArglinkError
from ..pipe.saved import BORROWED
from ..pipe.weights import DEFAULT_WEIGHTS, find_weights
from ..pretrained.loader import TRANSFORMER
from ..pretrained.saved import CONFIG_FILE
from ..tasks.predicate_roles.network import RoleNetwork

_ROLES = "predicate_roles"

_encoders: WeakValueDictionary[tuple[str, ...], Encoder] = WeakValueDictionary()


class Base:
    """`source` is the name of a set of weights, or an export's folder."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.weights = find_weights(source)
        self.config: Config = util.load_config(self.weights.path.with_name(CONFIG_FILE))

    @cached_property
    def fingerprint(self) -> str:
        """Identifies all that the taught models read."""
        used = [name for name in (TRANSFORMER, _ROLES) if name in self.weights.components]
        public = self.weights.components[TRANSFORMER]["fingerprint"]
        return "-".join([public, *map(self.weights.checksum, used)])

    def model_section(self, component: str) -> dict[str, Any]:
        if component not in self.config["components"]:
            raise ArglinkError(f"The weights {self.source!r} have no component {component!r}.")
        return dict(self.config["components"][component]["model"])

    @cached_property
    def encoder(self) -> Encoder:
        """One module serves a pipeline's transformer and its taught components."""
        name = locate(self.model_section(TRANSFORMER)["name"])
        key = str(self.weights.path), self.fingerprint, name, str(get_torch_default_device())
        with LOADING:
            if (encoder := _encoders.get(key)) is None:
                encoder = get_encoder(self._empty_layer("auto"))
                self.weights.load_encoder(encoder, TRANSFORMER)
                encoder.shared = True
                _encoders[key] = encoder
        return encoder

    def layer(self, precision: str = "auto") -> Embedder:
        layer = self._empty_layer(precision)
        set_wrapped(layer, self.encoder)
        get_encoder(layer)  # sets the layer's width
        return layer

    def _empty_layer(self, precision: str) -> Embedder:
        settings: dict[str, Any] = self.model_section(TRANSFORMER) | {"precision": precision}
        del settings["@architectures"]
        return create_encoder(**settings)

    @cached_property
    def role_network(self) -> RoleNetwork | None:
        if _ROLES not in self.weights.components:
            return None
        with loading():
            network = RoleNetwork(**self.weights.components[_ROLES]["spec"])
        self.weights.load_network(network, _ROLES)
        return network.eval()

    @property
    def role_names(self) -> list[str]:
        return self.weights.components[_ROLES]["learnt"]["roles"]

    def word_embeddings(self, texts: Sequence[str]) -> Tensor:
        """(words, width) unit vectors from the encoder's input layer, which see no context."""
        windower = self.encoder.windower
        rows = {text: row for row, text in enumerate(dict.fromkeys(map(str.lower, texts)))}
        # Each word is spelt as it would be after a space.
        pieces = [windower.pieces([text])[0] for text in rows]
        table = self.encoder.transformer.get_input_embeddings().weight
        ids = torch.tensor([piece for word in pieces for piece in word], device=table.device)
        starts = torch.tensor([0, *map(len, pieces[:-1])], device=table.device).cumsum(0)
        means = embedding_bag(ids, table, starts).cpu() - self._mean_embedding
        return normalize(means)[[rows[text.lower()] for text in texts]]

    @cached_property
    def _mean_embedding(self) -> Tensor:
        return self.encoder.transformer.get_input_embeddings().weight.mean(0).cpu()


def token_vectors(layer: Model, docs: Sequence[Doc]) -> list[Tensor]:
    """The taught models are small, and stay on the CPU."""
    return [xp2torch(array, device=torch.device("cpu")) for array in layer.predict(list(docs))]


def create_borrowed_encoder(weights: str = DEFAULT_WEIGHTS, precision: str = "auto") -> Embedder:
    """`spacy_arglink.BorrowedEncoder.v1`."""
    layer = Base(weights).layer(precision)
    layer.attrs[BORROWED] = True
    return layer


def create_borrowed_head(component: str, weights: str = DEFAULT_WEIGHTS) -> Model:
    """`spacy_arglink.BorrowedHead.v1`. Its sizes are not in the config, as they may change."""
    base = Base(weights)
    model = util.registry.resolve({"model": base.model_section(component)})["model"]
    model.attrs[BORROWED] = partial(base.weights.load_head, name=component)
    return model
