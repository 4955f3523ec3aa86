"""Ontologies in YAML, which give each type and role a plain name and a definition."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import srsly
from pydantic import Field

from ...errors import ArglinkError
from ...io.files import read_text
from ...io.validation import Integer, JsonObject, Label, validate
from ...io.versions import DESCRIBED_ONTOLOGY

#: Under "types" and "roles", each label's name and definition.
Glossary = dict[str, dict[str, list[str]]]


class _Term(JsonObject):
    name: Label
    definition: Label


class _Type(_Term):
    roles: list[Label]


class _Role(_Term):
    limit: Annotated[Integer, Field(ge=1)] = 1


class DescribedOntology(JsonObject):
    version: Integer = 1
    types: Annotated[dict[Label, _Type], Field(min_length=1)]
    roles: dict[Label, _Role] = {}

    def limits(self) -> dict[str, dict[str, int]]:
        return {
            name: {role: self.roles[role].limit for role in entry.roles}
            for name, entry in self.types.items()
        }

    def glossary(self) -> Glossary:
        return {
            "types": {label: [t.name, t.definition] for label, t in self.types.items()},
            "roles": {label: [r.name, r.definition] for label, r in self.roles.items()},
        }


def is_described(path: Path) -> bool:
    return path.suffix.lower() in (".yml", ".yaml")


def read_described(path: Path) -> DescribedOntology:
    text = read_text(path)
    try:
        data = srsly.yaml_loads(text)
    except ValueError as error:
        raise ArglinkError(f"{path}: {error}") from None
    ontology = validate(DescribedOntology, data, f"{path}: ontology")
    DESCRIBED_ONTOLOGY.check(ontology.version, str(path))
    for name, entry in ontology.types.items():
        if unknown := [role for role in entry.roles if role not in ontology.roles]:
            raise ArglinkError(f"{path}: {name} has the role {unknown[0]!r}, which `roles` lacks.")
    return ontology
