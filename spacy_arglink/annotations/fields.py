"""The terms in which `layers.py` describes results.

Storage, JSON, rows, CSV, the Arrow schema and tooltips all follow from such a description.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any


class Value(Enum):
    LABEL = auto()  # a string that is not empty
    TEXT = auto()
    SCORE = auto()  # from 0 to 1
    NUMBER = auto()
    SPAN = auto()
    EVENT = auto()  # one of the Doc's events


@dataclass(frozen=True)
class Field:
    name: str
    holds: Value | ResultType
    _: KW_ONLY
    #: `list` for several values, and `dict` for values by name.
    container: type[list] | type[dict] | None = None
    #: A result is left out of a slice of the Doc that lacks a required span or event.
    required: bool = False
    #: Whether a head learns it, so that gold may leave it out, as it may leave out nested results.
    learnt: bool = False
    #: The release that added it. Storage keeps a None only for the first, whose reader needs that.
    since: int = 1
    #: A property that follows from the other fields. It is written out, but never stored or read.
    derived: bool = False

    json_key: str | None = None  # by default the name
    json_null: bool = True  # false leaves the key out where the value is None
    in_tables: bool = True  # and in tooltips
    #: For a span: the attribute with its pieces, where it may be discontinuous.
    parts: str | None = None
    #: For a span: whether JSON quotes its text, and whether its keys stand among the result's own.
    quoted: bool = True
    inline: bool = False

    @cached_property
    def is_plain(self) -> bool:
        """Whether it holds strings or numbers, which need no Doc."""
        return isinstance(self.holds, Value) and self.holds not in (Value.SPAN, Value.EVENT)

    @cached_property
    def is_numeric(self) -> bool:
        return self.holds in (Value.SCORE, Value.NUMBER)

    @property
    def key(self) -> str:
        return self.json_key or self.name

    def items(self, value: Any) -> list[Any]:
        """The value's items, the value alone, or nothing for None."""
        if value is None:
            return []
        return (
            list(value.values() if self.container is dict else value) if self.container else [value]
        )

    def map(self, convert: Callable[[Any], Any], value: Any) -> Any:
        """Convert the value or its items. Items that become None are left out."""
        if value is None:
            return None
        if self.container is list:
            return [new for item in value if (new := convert(item)) is not None]
        if self.container is dict:
            return {key: new for key, item in value.items() if (new := convert(item)) is not None}
        return convert(value)


class ResultType:
    """A frozen dataclass of results, with its fields in the order of JSON and of tables."""

    def __init__(self, noun: str, cls: type, fields: Sequence[Field]) -> None:
        self.noun = noun
        self.base = cls
        self._describe(cls, fields)

    @property
    def table(self) -> str:
        return f"{self.noun}s"

    @property
    def stored(self) -> list[Field]:
        return [field for field in self.fields if not field.derived]

    @cached_property
    def anchor(self) -> Field:
        """The span or event that says where in the text a result is."""
        return next(f for f in self.fields if f.required and f.holds in (Value.SPAN, Value.EVENT))

    @property
    def label(self) -> Field | None:
        return next((f for f in self.fields if f.required and f.holds is Value.LABEL), None)

    @property
    def refers_to_events(self) -> bool:
        own = any(field.holds is Value.EVENT for field in self.stored)
        return own or any(inner.refers_to_events for _, inner in self.nested())

    def nested(self) -> Iterator[tuple[Field, ResultType]]:
        """The fields that hold results of their own, as an event holds arguments."""
        return ((f, f.holds) for f in self.stored if isinstance(f.holds, ResultType))

    def add_field(self, field: Field) -> None:
        """Add a field from outside this package. Results are then of a subclass that has it."""
        attribute = field.name, Any, dataclasses.field(default=None)
        cls = dataclasses.make_dataclass(
            self.cls.__name__, [attribute], bases=(self.cls,), frozen=True, kw_only=True
        )
        self._describe(cls, [*self.fields, field])

    def _describe(self, cls: type, fields: Sequence[Field]) -> None:
        pieces = [
            Field(f.parts, Value.SPAN, container=list, since=f.since) for f in fields if f.parts
        ]
        described = {field.name: field for field in (*fields, *pieces) if not field.derived}
        declared = [attribute.name for attribute in dataclasses.fields(cls)]
        if odd := described.keys() ^ declared:
            raise TypeError(f"{cls.__name__} and its description differ in {sorted(odd)}.")
        self.cls, self.fields = cls, tuple(fields)
        #: One for each attribute of the class, so a span's pieces have their own.
        self.attributes = tuple(described[name] for name in declared)


@dataclass(frozen=True)
class Layer:
    """A list of results under `doc._.NAME`, which is None where nothing has annotated it."""

    name: str
    result: ResultType
    #: The name under which `doc.user_data` holds it.
    stored_as: str
    #: Whether each event is in the `events` of exactly one result. One left out gets its own.
    groups_events: bool = False
