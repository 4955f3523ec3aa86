"""The compact form of a trained pipeline: only what training changed, in half precision."""

from __future__ import annotations

import copy
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, cast

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from spacy import util
from spacy.language import Language

from ..backend.host import loading
from ..backend.stored import check_values, checksum
from ..encoder.model import LAYER_NAME, get_encoder
from ..encoder.network import Encoder
from ..errors import ArglinkError
from ..io.damage import damaged, reading
from ..io.files import replacing
from ..io.versions import EXPORTED_WEIGHTS
from .model import get_network, restore_network

#: The weights of a bare `add_pipe` and of `from_shipped`.
DEFAULT_WEIGHTS = "base"
WEIGHTS_FILE = "weights.safetensors"
#: The key in `Head.cfg` of what `training.calibration` fits.
CALIBRATION = "calibration"


def trained_module(component: Any) -> torch.nn.Module | None:
    """The PyTorch module of one of our components."""
    model: Any = getattr(component, "model", None)
    kind = getattr(model, "name", "")
    if kind == LAYER_NAME:
        return get_encoder(model)
    return get_network(model) if kind == "arglink_head" else None


def save_weights(nlp: Language, path: Path) -> None:
    tensors = {}
    about: dict[str, Any] = {}
    for name, component in nlp.pipeline:
        if (module := trained_module(component)) is None:
            continue
        for key, weights in module.named_parameters():
            if weights.requires_grad:
                tensors[f"{name}/{key}"] = weights.detach().half().contiguous()
        if isinstance(module, Encoder):
            about[name] = {
                "fingerprint": module.fingerprint(),
                "public_checksum": module.public_checksum(),
                "mask_id": module.windower.mask_id,
            }
        else:
            about[name] = {"learnt": cast(Any, component).cfg, "spec": module.spec}
    _write(tensors, about, path)


def join_weights(sources: Sequence[Weights], path: Path) -> None:
    """Write the components of several files as one. A later head replaces one of its name."""
    chosen: dict[str, Weights] = {}
    for source in sources:
        for name, part in source.components.items():
            first = chosen.setdefault(name, source)
            if "learnt" in part:
                chosen[name] = source
            elif _checksum(source._tensors(name)) != _checksum(first._tensors(name)):
                raise ArglinkError(
                    f"{source.path} and {first.path} have different weights for {name!r}. "
                    "Train every head on the same frozen encoder."
                )
    tensors = {
        f"{name}/{key}": tensor
        for name, source in chosen.items()
        for key, tensor in source._tensors(name).items()
    }
    _write(tensors, {name: source.components[name] for name, source in chosen.items()}, path)


def average_weights(sources: Sequence[Weights], path: Path) -> None:
    """Write the mean of several files, without their calibration, which would not fit it."""
    abouts = [copy.deepcopy(source.components) for source in sources]
    stored = [{n: source._tensors(n) for n in source.components} for source in sources]
    layouts = []
    for about, parts in zip(abouts, stored, strict=True):
        for part in about.values():
            part.get("learnt", {}).pop(CALIBRATION, None)
        # As text, since the order of the labels is that of the weights' rows.
        labels = {name: json.dumps(part.get("learnt", part)) for name, part in about.items()}
        layouts.append((labels, {(n, k): t.shape for n in parts for k, t in parts[n].items()}))
    for source, layout in zip(sources, layouts, strict=True):
        if layout != layouts[-1]:
            raise ArglinkError(
                f"{source.path} and {sources[-1].path} differ in their components, sizes or "
                "labels, so they cannot be averaged."
            )
    means = {
        f"{name}/{key}": torch.stack([parts[name][key] for parts in stored]).float().mean(0).half()
        for name, key in layouts[-1][1]
    }
    _write(means, abouts[-1], path)


def _write(tensors: dict[str, torch.Tensor], about: dict[str, Any], path: Path) -> None:
    checksums = {name: _checksum(_part(tensors, name)) for name in about}
    copies = _copies(tensors)
    metadata = {
        "version": EXPORTED_WEIGHTS.version,
        "components": about,
        "checksums": checksums,
        "copies": copies,
    }
    distinct = {key: tensor.clone() for key, tensor in tensors.items() if key not in copies}
    with replacing(path) as scratch:
        save_file(distinct, scratch, metadata={"spacy_arglink": json.dumps(metadata)})
        scratch.chmod(0o644)


def _copies(tensors: dict[str, torch.Tensor]) -> dict[str, str]:
    """For each matrix that equals an earlier one, that one's key: two heads can share a network."""
    first: dict[tuple[torch.Size, bytes], str] = {}
    originals = {
        key: first.setdefault((tensor.shape, tensor.cpu().numpy().tobytes()), key)
        for key, tensor in tensors.items()
        if tensor.dim() > 1 and tensor.any()
    }
    return {key: original for key, original in originals.items() if key != original}


def _part(tensors: dict[str, torch.Tensor], name: str) -> dict[str, torch.Tensor]:
    prefix = f"{name}/"
    return {key.removeprefix(prefix): t for key, t in tensors.items() if key.startswith(prefix)}


def _checksum(tensors: dict[str, torch.Tensor]) -> str:
    return checksum(tensors[key] for key in sorted(tensors))


class Weights:
    """A file that `save_weights` wrote. Those of release 0.1.0 have no checksums."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with reading(path), safe_open(path, "pt") as file:
            metadata = json.loads((file.metadata() or {})["spacy_arglink"])
            EXPORTED_WEIGHTS.check(metadata["version"], str(path))
            self.components: dict[str, Any] = metadata["components"]
            self._checksums: dict[str, str] = metadata.get("checksums", {})
            self._copies: dict[str, str] = metadata.get("copies", {})

    @property
    def license(self) -> str | None:
        """The terms of the shipped weights, which carry over to all that is trained from them."""
        package = Path(__file__).parent.parent
        if not self.path.parent.resolve().is_relative_to(package.resolve()):
            return None
        return util.load_meta(package / "meta.json")["license"]

    def checksum(self, name: str) -> str:
        return self._checksums.get(name) or _checksum(self._tensors(name))

    def copy_to(self, path: Path, nlp: Language) -> None:
        """Write the same tensors, with the tables that the heads of `nlp` have now."""
        about = {
            name: {**part, "learnt": cast(Any, nlp.get_pipe(name)).cfg}
            if "learnt" in part
            else part
            for name, part in self.components.items()
        }
        _write(self._read(), about, path)

    def load_encoder(self, encoder: Encoder, name: str) -> None:
        """Add the trained updates to the public encoder."""
        self.load_adapters(encoder, name)
        encoder.merge()

    def load_adapters(self, encoder: Encoder, name: str) -> None:
        """Leave the updates apart, so that training can go on with them."""
        with reading(self.path), loading():
            about = self._about(name)
            if encoder.fingerprint() != about["fingerprint"]:
                raise self._other_encoder(encoder, "`frozen_layers`")
            if encoder.windower.mask_id != about["mask_id"]:
                raise ArglinkError(
                    f"{self.path} was trained with another value of `sentence_masks`."
                )
            encoder.unfreeze()
            self._fill(encoder, name)
            if "public_checksum" in about and about["public_checksum"] != encoder.public_checksum():
                raise self._other_encoder(encoder, "`layers`")

    def load_head(self, head: Any, name: str) -> None:
        with reading(self.path):
            about = self._about(name)
            self._fill(restore_network(head.model, about["spec"]), name)
            head.cfg = about["learnt"]
            head.check_learnt(self.path)

    def load_network(self, network: torch.nn.Module, name: str) -> None:
        """Fill a module that was built from the `spec` of the component `name`."""
        with reading(self.path):
            self._fill(network, name)

    @torch.no_grad()
    def start_head(self, head: Any, name: str) -> None:
        """Copy the weights to a head that may have other labels. New labels keep their own."""
        network = get_network(head.model)
        stored, parameters = network.resized(self._tensors(name)), dict(network.named_parameters())
        old_rows = head.label_rows(self.components[name]["learnt"])
        new_rows = head.label_rows(head.cfg)
        if stored.keys() != parameters.keys():
            raise self._misfit(name, network.spec)
        for key, parameter in parameters.items():
            by_label = key in new_rows
            if stored[key].shape[by_label:] != parameter.shape[by_label:]:
                raise self._misfit(name, network.spec)
            if not by_label:
                parameter.copy_(stored[key])
                continue
            known = {label.casefold(): row for row, label in enumerate(old_rows[key])}
            for row, label in enumerate(new_rows[key]):
                if label.casefold() in known:
                    parameter[row] = stored[key][known[label.casefold()]]

    def _about(self, name: str) -> dict[str, Any]:
        if name not in self.components:
            raise ArglinkError(
                f"{self.path} has weights for {', '.join(self.components)}, but not for {name!r}."
            )
        return self.components[name]

    def _read(self, prefix: str = "") -> dict[str, torch.Tensor]:
        with reading(self.path), safe_open(self.path, "pt") as file:
            stored = {key: key for key in file.keys()} | self._copies  # noqa: SIM118
            return {key: file.get_tensor(stored[key]) for key in stored if key.startswith(prefix)}

    def _tensors(self, name: str) -> dict[str, torch.Tensor]:
        tensors = _part(self._read(f"{name}/"), name)
        if name in self._checksums and self._checksums[name] != _checksum(tensors):
            raise damaged(self.path, f"the weights of {name!r} do not match their checksum")
        return check_values(tensors, str(self.path))

    def _other_encoder(self, encoder: Encoder, setting: str) -> ArglinkError:
        return ArglinkError(
            f"The encoder {encoder.transformer.name_or_path!r} is not the one that "
            f"{self.path} was trained on, or its {setting} differs."
        )

    def _misfit(self, name: str, spec: dict[str, Any] | None = None) -> ArglinkError:
        trained = [
            f"`{key}` = {value}"
            for key, value in self.components[name].get("spec", {}).items()
            if spec and not isinstance(value, list) and spec.get(key, value) != value
        ]
        hint = f" They were trained with {', '.join(trained)}." if trained else ""
        return ArglinkError(f"{self.path}: the weights of {name!r} do not fit its settings.{hint}")

    @torch.no_grad()
    def _fill(self, module: torch.nn.Module, name: str) -> None:
        wanted = {key: p for key, p in module.named_parameters() if p.requires_grad}
        stored = self._tensors(name)
        if {k: t.shape for k, t in stored.items()} != {k: p.shape for k, p in wanted.items()}:
            raise self._misfit(name)
        for key, parameter in wanted.items():
            parameter.copy_(stored[key])


@cache
def named_weights() -> dict[str, Path]:
    """The folder of each export that an installed package registers under a name."""
    return {entry.name: entry.load()() for entry in entry_points(group="spacy_arglink_weights")}


def find_weights(source: str = DEFAULT_WEIGHTS) -> Weights:
    """The weights with this name, or else those of the export in this folder."""
    path = named_weights().get(source, Path(source)) / WEIGHTS_FILE
    if not path.is_file():
        raise ArglinkError(
            f"{source!r} is neither the name of a set of weights ({', '.join(named_weights())}) "
            f"nor an export's folder: {path} does not exist."
        )
    return Weights(path)


@dataclass(frozen=True)
class StartingPoint:
    """The stored component that a new one is initialized from."""

    weights: Weights
    name: str

    @property
    def learnt(self) -> dict[str, Any]:
        return self.weights.components[self.name]["learnt"]

    @property
    def spec(self) -> dict[str, Any]:
        return self.weights.components[self.name]["spec"]


def find_start(
    init_from: str | None, from_shipped: bool, name: str, factory: str
) -> StartingPoint | None:
    """Resolve a component's settings. The weights may have it under its name or its factory's."""
    if from_shipped and init_from not in (None, DEFAULT_WEIGHTS):
        raise ArglinkError(f"{name!r} has both `from_shipped` and `init_from`. Keep one.")
    if not (source := DEFAULT_WEIGHTS if from_shipped else init_from):
        return None
    weights = find_weights(source)
    for stored in (name, factory):
        if stored in weights.components:
            return StartingPoint(weights, stored)
    raise ArglinkError(
        f"{weights.path} has weights for {', '.join(weights.components)}, but not for {name!r}. "
        "Without `init_from`, it starts from random weights."
    )
