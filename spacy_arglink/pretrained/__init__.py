"""The named sets of weights that the package ships, and their loader."""

from pathlib import Path


def base_folder() -> Path:
    """The export named "base" in the entry points' group `spacy_arglink_weights`."""
    return Path(__file__).parent
