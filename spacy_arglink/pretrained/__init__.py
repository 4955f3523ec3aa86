"""The named sets of weights that the package ships, and their loader."""

from pathlib import Path

from ..errors import ArglinkError

CONFIG_FILE = "config.cfg"
#: Where `arglink train` keeps its checkpoint, best weights and cache, until the run ends.
WORK_FOLDER = "unfinished-run"
#: The folder of each size's export.
SIZES = {"base": Path(__file__).parent, "small": Path(__file__).parent / "small"}


def base_folder() -> Path:
    """The export named "base" in the entry points' group `spacy_arglink_weights`."""
    return SIZES["base"]


def small_folder() -> Path:
    """The export named "small" in that group."""
    return SIZES["small"]


def choose_size(size: str | None, other: object = None, option: str = "a model") -> str:
    """Check a requested size. `other` is the value of an `option` that also names weights."""
    if size is None:
        return "base"
    if not isinstance(size, str) or size not in SIZES:
        raise ArglinkError(f"The size is {' or '.join(map(repr, SIZES))}, not {size!r}.")
    if other is not None:
        raise ArglinkError(
            f"The size {size!r} chooses a shipped pipeline, so it does not go with {option}. "
            "Leave out one of the two."
        )
    return size


def shipped_size(model: str | Path | None, size: str | None = None) -> str | None:
    """The size that these options ask for, or None if `model` is not a shipped pipeline.

    A size's name is also a model's name, unless a pipeline's folder has that name.
    """
    if model in (None, "spacy_arglink"):
        return choose_size(size)
    choose_size(size, model)
    if not isinstance(model, str) or model not in SIZES:
        return None
    is_own = any(Path(model, name).exists() for name in (CONFIG_FILE, WORK_FOLDER))
    return None if is_own else model
