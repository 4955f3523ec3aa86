"""The version that stored weights and JSON carry."""

from .errors import ArglinkError

FORMAT_VERSION = 1


def check_version(version: object, what: str) -> None:
    if not isinstance(version, (int, float)):
        raise ArglinkError(f"{what}: the format version must be a number, not {version!r}.")
    if version != FORMAT_VERSION:
        raise ArglinkError(
            f"{what} has format version {version!r}, and this release reads version "
            f"{FORMAT_VERSION}. A higher one needs a newer spacy-arglink."
        )
