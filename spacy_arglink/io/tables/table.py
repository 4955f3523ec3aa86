"""The base of the tables."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

from spacy.tokens import Doc

from .columns import ResultRow


class Table(ABC):
    @abstractmethod
    def column_types(self, roles: Iterable[str]) -> dict[str, type]:
        """Every column that a row can have, where arguments have these roles."""

    @abstractmethod
    def rows(self, doc: Doc) -> Iterator[ResultRow]: ...
