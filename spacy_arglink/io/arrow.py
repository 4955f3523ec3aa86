"""The Arrow types of the results in our JSON layout. Importing this needs pyarrow."""

from __future__ import annotations

import pyarrow as pa

from ..annotations.fields import Field, ResultType, Value
from ..annotations.layers import LAYERS

_RANGE = [("start", pa.int32()), ("end", pa.int32())]
_PLAIN = {
    Value.LABEL: pa.string(),
    Value.TEXT: pa.string(),
    Value.SCORE: pa.float64(),
    Value.NUMBER: pa.float64(),
    Value.EVENT: pa.int32(),
}


def layer_types() -> dict[str, pa.DataType]:
    return {name: pa.list_(_struct(layer.result)) for name, layer in LAYERS.items()}


def _struct(result_type: ResultType) -> pa.StructType:
    members = []
    for field in result_type.fields:
        item = _item(field)
        if field.container is not None:
            item = pa.list_(item) if field.container is list else pa.map_(pa.string(), item)
        members += list(item) if field.inline else [pa.field(field.key, item)]
    return pa.struct(members)


def _item(field: Field) -> pa.DataType:
    if isinstance(field.holds, ResultType):
        return _struct(field.holds)
    if field.holds is not Value.SPAN:
        return _PLAIN[field.holds]
    text = [("text", pa.string())] if field.quoted else []
    parts = [("parts", pa.list_(pa.struct(_RANGE)))] if field.parts else []
    return pa.struct([*_RANGE, *text, *parts])
