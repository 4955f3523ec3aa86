"""The lines of a tooltip, from the description of a result."""

from __future__ import annotations

from typing import Any

from ..annotations.fields import Field, ResultType, Value
from ..annotations.layers import ARGUMENT, EVENT, RELATION

#: The fields that the page draws or words in a way of its own.
_DRAWN = {
    EVENT: {"type", "score", "trigger", "arguments", "status", "status_score", "time"},
    ARGUMENT: {"role", "score", "span", "referent"},
    RELATION: {"kind", "kind_score", "sense", "score", "arg1", "arg2"},
}


def field_lines(result_type: ResultType, result: Any) -> list[str]:
    """`name: value` for each other field that has a value."""
    return [
        f"{field.name.replace('_', ' ')}: {', '.join(shown)}"
        for field in result_type.fields
        if field.in_tables and field.name not in _DRAWN.get(result_type, ())
        if (shown := _shown(field, getattr(result, field.name)))
    ]


def _shown(field: Field, value: Any) -> list[str]:
    texts = [_text(field, item) for item in field.items(value)]
    if texts and field.container is dict:
        return [f"{name} {text}" for name, text in zip(value, texts, strict=True)]
    return texts


def _text(field: Field, value: Any) -> str:
    match field.holds:
        case ResultType():
            return f"({'; '.join(field_lines(field.holds, value))})"
        case Value.SCORE:
            return f"{value:.2f}"
        case Value.NUMBER:
            return f"{value:,.15g}"
        case Value.EVENT:
            return value.trigger.text
    return str(value)
