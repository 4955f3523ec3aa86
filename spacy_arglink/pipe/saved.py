"""Reading the model in the folder of one of our components."""

from __future__ import annotations

from pathlib import Path

from spacy import util
from thinc.api import Model

from ..errors import fixed_setting
from ..io.damage import reading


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
