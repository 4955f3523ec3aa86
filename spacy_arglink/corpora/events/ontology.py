"""Ontology files: RAMS's multiplicities, JSON or YAML."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from ...errors import ArglinkError
from ...io.files import read_text
from ...io.json_text import parse_file
from ...io.validation import Integer, Label, validate
from .glossary import is_described, read_described
from .rams import read_multiplicities

#: A type's roles with their limits, or a list of them, which states none.
Roles = dict[str, int] | list[str]
Count = Annotated[Integer, Field(ge=1)]


def read_ontology(path: Path) -> dict[str, Roles]:
    if is_described(path):
        return dict(read_described(path).limits())
    text = read_text(path)
    if path.suffix.lower() != ".json" and not text.lstrip().startswith(("{", "[")):
        return dict(read_multiplicities(path))

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                raise ArglinkError(f"{path}: {key!r} is listed twice.")
        return dict(pairs)

    place = f"{path}: ontology"
    types = validate(dict[Label, Any], parse_file(text, path, object_pairs_hook=unique), place)
    if not types:
        raise ArglinkError(f"{path}: there are no event types in this file.")
    return {name: _roles(roles, f"{place}.{name}") for name, roles in types.items()}


def _roles(roles: Any, place: str) -> Roles:
    if isinstance(roles, list):
        return validate(list[Label], roles, place)
    if not isinstance(roles, dict):
        raise ArglinkError(
            f"{place}: expected a list of roles, or an object with a count for each role."
        )
    if isinstance(roles.get("roles"), list):  # KAIROS has them beside a template and keywords
        return _roles(roles["roles"], f"{place}.roles")
    return validate(dict[Label, Count], roles, place)
