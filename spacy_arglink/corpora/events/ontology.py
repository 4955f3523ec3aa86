"""Ontology files: RAMS's multiplicities, or JSON."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Any

from ...errors import ArglinkError
from ...io.files import read_text
from ...io.json_text import parse_file
from ...io.jsonl_reader import Node
from .rams import read_multiplicities

#: A type's roles with their limits, or a list of them, which states none.
Roles = dict[str, int] | list[str]


def read_ontology(path: Path) -> dict[str, Roles]:
    text = read_text(path)
    if path.suffix.lower() != ".json" and not text.lstrip().startswith(("{", "[")):
        return dict(read_multiplicities(path))

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                raise ArglinkError(f"{path}: {key!r} is listed twice.")
        return dict(pairs)

    root = Node(parse_file(text, path, object_pairs_hook=unique), f"{path}: ontology")
    if not root.expect(dict):
        raise ArglinkError(f"{path}: there are no event types in this file.")
    return {name: _roles(root[name]) for name in _names(root)}


def _roles(node: Node) -> Roles:
    if isinstance(node.value, dict) and isinstance(node.value.get("roles"), list):
        node = node["roles"]  # KAIROS has them beside a template and keywords
    if isinstance(node.value, list):
        return [role.label() for role in node]
    if not isinstance(node.value, dict):
        raise node.error("expected a list of roles, or an object with a count for each role.")
    for role in _names(node):
        if node[role].expect(int) < 1:
            raise node[role].error(f"expected a count of 1 or more, found {node[role].value}.")
    return node.value


def _names(node: Node) -> list[str]:
    return [Node(key, node.path).label() for key in node.value]
