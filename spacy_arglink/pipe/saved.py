"""Reading the model in the folder of one of our components, or leaving it out."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from spacy import util
from thinc.api import Model

from ..errors import ArglinkError, fixed_setting
from ..io.damage import reading

#: An attribute of a model whose weights stay in an installed set, and are not saved with it.
#: A head's holds the function that loads them.
BORROWED = "borrowed"


def unsaved(model: Model, exclude: Iterable[str]) -> list[str]:
    """The parts of a component that are neither written nor read."""
    return [*exclude, "cfg", "model"] if BORROWED in model.attrs else list(exclude)


def check_trainable(model: Model, name: str) -> None:
    if BORROWED in model.attrs:
        raise ArglinkError(
            f"{name!r} is part of a taught pipeline, which cannot be trained further. Run "
            "`arglink teach` with more examples, or start from `arglink init --from-shipped`."
        )


def read_model(model: Model, folder: Path) -> None:
    with reading(folder / "model"):
        _check_encoder_name(model, folder)
        model.from_disk(folder / "model")


def _check_encoder_name(model: Model, folder: Path) -> None:
    """A saved pipeline holds its encoder, so an override of `name` could have no effect."""
    own = [n.attrs["encoder_settings"].name for n in model.walk() if "encoder_settings" in n.attrs]
    if own and (config := folder.parent / "config.cfg").is_file():
        component = util.load_config(config, interpolate=True)["components"].get(folder.name, {})
        if (saved := component.get("model", {}).get("name", own[0])) != own[0]:
            raise fixed_setting("name", saved, own[0])
