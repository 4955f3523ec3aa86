"""Checking parsed JSON against a pydantic model, with errors that name the place."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import Annotated, Any, TypeVar, overload

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    Strict,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from ..errors import ArglinkError

T = TypeVar("T")


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def requiring(holds: Callable[[Any], object], cause: str) -> BeforeValidator:
    """For `Annotated`: a check of the raw value, with a cause in the format's own words."""

    def check(value: Any) -> Any:
        if not holds(value):
            raise ValueError(cause)
        return value

    return BeforeValidator(check)


def listing(what: str, *lengths: int) -> BeforeValidator:
    """For `Annotated`: a list whose items mean different things by their position."""
    return requiring(lambda v: isinstance(v, list) and len(v) in lengths, f"expected {what}.")


#: Accepts 3.0, as pandas writes an integer, but no boolean or string.
Integer = Annotated[int, Strict(), BeforeValidator(_whole)]
Label = Annotated[str, Field(min_length=1)]
Id = Annotated[
    str | int,
    requiring(lambda value: type(value) in (str, int), "expected a string or an integer."),
    BeforeValidator(_whole),
]

#: Pydantic's causes name Python's types. These name JSON's.
_CAUSES = {
    "string_type": "expected a string, found {}.",
    "int_type": "expected an integer, found {}.",
    "float_type": "expected a number, found {}.",
    "bool_type": "expected a boolean, found {}.",
    **dict.fromkeys(("list_type", "tuple_type"), "expected a list, found {}."),
    **dict.fromkeys(("dict_type", "model_type"), "expected an object, found {}."),
    "string_too_short": "a label cannot be empty.",
}


class JsonObject(BaseModel):
    """The base of our models. A null and a missing key mean the same."""

    # Every `spacy.blank()` imports this package, so validators are built on first use.
    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _equate_null_and_missing(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        given = {key: value for key, value in data.items() if value is not None}
        return dict.fromkeys(_required_keys(cls)) | given


@cache
def _required_keys(model: type[BaseModel]) -> list[str]:
    return [f.alias or name for name, f in model.model_fields.items() if f.is_required()]


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@overload
def validate(kind: type[T], data: Any, place: str) -> T: ...
@overload
def validate(kind: Any, data: Any, place: str) -> Any: ...
def validate(kind: Any, data: Any, place: str) -> Any:
    """`data` as a `kind`, or an error such as `PLACE.events[0].type: expected a string, found 3.`

    A `ValueError` from a validator gives its own message as the cause.
    """
    try:
        return _adapter(kind).validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
    steps = (step for step in first["loc"] if step != "[key]")
    path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
    found = "nothing" if first["input"] is None else repr(first["input"])[:60]
    if first["type"] == "value_error":
        cause = str(first["ctx"]["error"])
    elif first["type"] in _CAUSES:
        cause = _CAUSES[first["type"]].format(found)
    else:
        cause = f"{first['msg'][0].lower()}{first['msg'][1:]}, found {found}."
    raise ArglinkError(f"{place}{path}: {cause}")


def placed(items: Iterable[T], place: str) -> list[tuple[str, T]]:
    """Each item of a JSON list, after its place."""
    return [(f"{place}[{i}]", item) for i, item in enumerate(items)]


def listed(kind: type[T], data: Any, place: str) -> list[tuple[str, T]]:
    """Each item of an optional list as a `kind`, after its place."""
    return placed(validate(list[kind], [] if data is None else data, place), place)  # type: ignore[valid-type]
