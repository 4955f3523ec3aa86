"""CAT XML, the format of ECB+, EventStoryLine and MEANTIME."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TypeVar
from xml.etree import ElementTree

from ...errors import ArglinkError

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class CatToken:
    text: str  # may be empty, or hold a space
    sentence: int


@dataclass(frozen=True, eq=False)
class Markable:
    """A mention, or without tokens the entity or event that mentions refer to."""

    tag: str
    attributes: dict[str, str]
    tokens: list[CatToken]  # there may be gaps between them


@dataclass(frozen=True)
class CatRelation:
    tag: str
    attributes: dict[str, str]
    sources: list[Markable]
    targets: list[Markable]


@dataclass(frozen=True)
class CatDocument:
    tokens: list[CatToken]
    markables: list[Markable]
    relations: list[CatRelation]

    def sentences(self) -> list[list[CatToken]]:
        return [list(group) for _, group in groupby(self.tokens, lambda token: token.sentence)]

    def instances(self) -> dict[Markable, Markable]:
        """What each mention refers to. Mentions with the same instance corefer."""
        return {
            source: target
            for relation in self.relations
            if relation.tag in ("CROSS_DOC_COREF", "INTRA_DOC_COREF", "REFERS_TO")
            for source in relation.sources
            for target in relation.targets
        }


def read_cat(path: Path) -> CatDocument:
    try:
        root = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise ArglinkError(f"{path}: not valid XML: {error}.") from None

    def named(parent: ElementTree.Element, tag: str, key: str, known: dict[str, T]) -> list[T]:
        try:
            return [known[child.get(key, "")] for child in parent.iterfind(tag)]
        except KeyError as error:
            raise ArglinkError(
                f"{path}: a {tag} of {parent.tag} has the {key} {error}, which the file lacks."
            ) from None

    tokens: list[CatToken] = []
    tokens_by_id = {}
    for element in root.iterfind("token"):
        if not (sentence := element.get("sentence", "")).isdecimal():
            raise ArglinkError(f"{path}: token {len(tokens) + 1} has no sentence number.")
        tokens.append(CatToken(" ".join((element.text or "").split()), int(sentence)))
        tokens_by_id[element.get("t_id", "")] = tokens[-1]
    markables, markables_by_id = [], {}
    for element in root.iterfind("Markables/*"):
        anchors = named(element, "token_anchor", "t_id", tokens_by_id)
        markables.append(Markable(element.tag, element.attrib, anchors))
        markables_by_id[element.get("m_id", "")] = markables[-1]
    relations = [
        CatRelation(
            element.tag,
            element.attrib,
            named(element, "source", "m_id", markables_by_id),
            named(element, "target", "m_id", markables_by_id),
        )
        for element in root.iterfind("Relations/*")
    ]
    return CatDocument(tokens, markables, relations)
