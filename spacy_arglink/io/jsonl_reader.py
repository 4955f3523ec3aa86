"""Checking one object of our JSON layout, and building its Doc."""

from __future__ import annotations

import json
import warnings
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import numpy
from pydantic import BeforeValidator, StrictBool, StrictFloat
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import Event
from ..annotations.coverage import set_gold_fields, set_partial
from ..annotations.dates import set_reference_date
from ..annotations.fields import Field, ResultType, Value
from ..annotations.layers import EVENTS, LAYERS
from ..annotations.nesting import inner_first
from ..annotations.results import write_layer
from ..annotations.storage import Offsets
from ..errors import ArglinkError
from .validation import Integer, JsonObject, Label, listed, validate
from .versions import JSON_LAYOUT

SOURCE_KEY = "spacy_arglink.source"


def _probability(value: Any) -> float:
    if not (isinstance(value, (int, float)) and 0 <= value <= 1):
        raise ValueError(f"expected a number from 0 to 1, found {value!r}.")
    return value


_PLAIN: dict[Value, Any] = {
    Value.LABEL: Label,
    Value.TEXT: str,
    Value.SCORE: Annotated[float, BeforeValidator(_probability)],
    Value.NUMBER: StrictFloat,
}


def set_source(doc: Doc, id: Any, meta: Mapping[str, Any] | None = None) -> Doc:
    """The Doc, with the `id` and `meta` that our JSON gives it."""
    doc.user_data[SOURCE_KEY] = json.dumps({"id": id, "meta": meta or {}})
    return doc


def path_id(path: Path) -> str:
    """The `id` of a file's text, by which `arglink score` pairs gold with what was extracted."""
    # A file's name need not be valid Unicode.
    return path.as_posix().encode("utf-8", "backslashreplace").decode()


def check_length(text: str, nlp: Language, place: str) -> None:
    if len(text) > nlp.max_length:
        raise ArglinkError(
            f"{place}: {len(text):,} characters, and the limit is {nlp.max_length:,}. "
            "Split it into several documents."
        )


def make_doc(text: str, nlp: Language, place: str) -> Doc:
    check_length(text, nlp, place)
    return nlp.make_doc(text)


def mark_sentences(doc: Doc, starts: Container[int]) -> None:
    # Setting `token.is_sent_start` scans the whole Doc each time.
    flags = numpy.array([1 if i == 0 or i in starts else -1 for i in range(len(doc))], "int64")
    doc.from_array([SENT_START], flags.astype("uint64"))  # type: ignore[arg-type]


def document_keys() -> set[str]:
    """The keys at the top of our layout."""
    return {*_Document.model_fields, *LAYERS}


class _Range(JsonObject):
    start: Integer
    end: Integer
    text: str | None = None
    parts: list[Any] | None = None


class _Document(JsonObject):
    version: Any = 1
    id: Any = None
    meta: dict[Any, Any] = {}
    text: str
    triggers_partial: StrictBool = False
    candidates: list[Any] | None = None
    sentences: list[Any] | None = None
    tokens: list[Any] | None = None
    gold_fields: dict[str, StrictBool] = {}
    reference_date: Any = None


class DocReader:
    """`place` is always the path to a value, for error messages."""

    def __init__(self, data: Mapping[str, Any], nlp: Language) -> None:
        name = data.get("id") if isinstance(data, Mapping) else None
        self.place = "document" if name is None else f"document {name!r}"
        self.data = validate(dict, data, self.place)
        if (version := self.data.get("version")) is not None:  # a newer layout may not validate
            JSON_LAYOUT.check(version, self.place)
        self.root = validate(_Document, self.data, self.place)
        self.text = self.root.text
        self.events: dict[int, Event] = {}
        if self.root.tokens is None:
            self.doc = make_doc(self.text, nlp, self.place)
        else:
            self.doc = self._from_tokens(self.root.tokens, nlp)

    def read(self) -> Doc:
        doc, root, place = self.doc, self.root, self.place
        lists = {key: value for key, value in self.data.items() if isinstance(value, list)}
        _check_keys(self.data, document_keys(), place, misspelt=lists, intended=LAYERS)
        if root.sentences is not None:
            starts = {span.start for span in self._spans(f"{place}.sentences", root.sentences)}
            mark_sentences(doc, starts)
        for layer in LAYERS.values():
            if self.data.get(layer.name) is not None:
                items = listed(dict, self.data[layer.name], f"{place}.{layer.name}")
                if layer is EVENTS:
                    write_layer(layer, doc, self._events(items))
                else:
                    results = [self._result(layer.result, *item) for item in items]
                    with _at(f"{place}.{layer.name}"):
                        write_layer(layer, doc, results)
        if root.candidates is not None:
            doc.spans["candidates"] = self._spans(f"{place}.candidates", root.candidates)
        set_partial(doc, root.triggers_partial)
        with _at(f"{place}.gold_fields"):
            set_gold_fields(doc, root.gold_fields)
        with _at(f"{place}.reference_date"):
            set_reference_date(doc, root.reference_date)
        return set_source(doc, root.id, root.meta) if root.id is not None or root.meta else doc

    def _from_tokens(self, tokens: list[Any], nlp: Language) -> Doc:
        words, spaces, position = [], [], 0
        ranges = [self._offsets(*item) for item in listed(Any, tokens, f"{self.place}.tokens")]
        for i, (start, end) in enumerate(ranges):
            if start != position:
                break
            following = ranges[i + 1][0] if i + 1 < len(ranges) else len(self.text)
            words.append(self.text[start:end])
            spaces.append(self.text[end:following] == " ")
            position = end + spaces[-1]
        if position != len(self.text) or len(words) != len(ranges):
            raise ArglinkError(
                f"{self.place}.tokens: the tokens leave a gap or overlap at character {position}. "
                "If the text was edited, remove `tokens`."
            )
        return Doc(nlp.vocab, words=words, spaces=spaces)

    def _offsets(self, place: str, data: Any) -> Offsets:
        """From `[start, end]`, or from an object with these keys and perhaps the quoted text."""
        if isinstance(data, dict):
            given = validate(_Range, data, place)
            start, end, quoted = given.start, given.end, given.text
        elif len(ends := validate(list[Integer], data or [], place)) == 2:
            (start, end), quoted = ends, None
        else:
            raise ArglinkError(f"{place}: expected a start and an end.")
        if not 0 <= start < end <= len(self.text):
            raise ArglinkError(
                f"{place}: {start}-{end} is no range in a text of {len(self.text)} characters."
            )
        if quoted is not None and quoted != (found := self.text[start:end]):
            raise ArglinkError(f"{place}: the text at {start}-{end} is {found!r}, not {quoted!r}.")
        return start, end

    def _span(self, place: str, data: Any) -> Span:
        start, end = self._offsets(place, data)
        if (span := self.doc.char_span(start, end)) is None:
            raise ArglinkError(
                f"{place}: {self.text[start:end]!r} at {start}-{end} does not start and end with "
                "a token. If the offsets are right, `arglink convert` splits the token."
            )
        return span

    def _spans(self, place: str, data: Any) -> list[Span]:
        return [self._span(*item) for item in listed(Any, data, place)]

    def _events(self, items: list[tuple[str, Any]]) -> list[Event]:
        inner: dict[int, list[int]] = {i: [] for i in range(len(items))}
        for i, (place, data) in enumerate(items):
            for at, argument in listed(dict, data.get("arguments"), f"{place}.arguments"):
                if (number := argument.get("event")) is not None:
                    inner[i].append(_event_number(number, inner, f"{at}.event"))
        for i in inner_first(inner, lambda i: items[i][0]):
            self.events[i] = self._result(EVENTS.result, *items[i])
        return [self.events[i] for i in range(len(items))]

    def _result(self, result_type: ResultType, place: str, data: Any) -> Any:
        data = validate(dict, data, place)
        fields = result_type.fields
        keys = {key for f in fields for key in (_Range.model_fields if f.inline else [f.key])}
        _check_keys(data, keys, place, misspelt=data, intended=keys)
        values = {}
        for field in result_type.stored:
            value = data if field.inline else data.get(field.key)
            at = place if field.inline else f"{place}.{field.key}"
            if value is not None or field.required:
                values[field.name] = self._field(field, at, value)
            if field.parts and isinstance(value, dict) and value.get("parts") is not None:
                values[field.parts] = self._spans(f"{at}.parts", value["parts"])
        with _at(place):
            return result_type.cls(**values)

    def _field(self, field: Field, place: str, data: Any) -> Any:
        if field.container is list:
            return [self._value(field, *item) for item in listed(Any, data, place)]
        if field.container is dict:
            # A data frame fills in null for the keys that only other rows have.
            named = validate(dict[str, Any], data, place).items()
            return {k: self._value(field, f"{place}.{k}", v) for k, v in named if v is not None}
        return self._value(field, place, data)

    def _value(self, field: Field, place: str, data: Any) -> Any:
        match field.holds:
            case ResultType():
                return self._result(field.holds, place, data)
            case Value.EVENT:
                return self.events[_event_number(data, self.events, place)]
            case Value.SPAN:
                if isinstance(data, dict) and not field.inline:
                    keys = _Range.model_fields
                    _check_keys(data, keys, place, misspelt=data, intended=keys)
                return self._span(place, data)
        return validate(_PLAIN[field.holds], data, place)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ArglinkError(f"{place}: {error}") from None


def _event_number(data: Any, known: Container[int], place: str) -> int:
    if (number := validate(Integer, data, place)) not in known:
        raise ArglinkError(f"{place}: there is no event number {number}.")
    return number


def _check_keys(
    data: Mapping[Any, Any],
    known: Container[str],
    place: str,
    *,
    misspelt: Container[str],
    intended: Iterable[str],
) -> None:
    """Warn of unknown keys. Refuse one of `misspelt` that resembles a missing `intended` one."""
    for key, value in data.items():
        if key in known or value is None:
            continue
        missing = [name for name in intended if data.get(name) is None]
        if key in misspelt and (near := get_close_matches(str(key).lower(), missing, 1, 0.8)):
            raise ArglinkError(f"{place}: the key {key!r} is unknown. Is it {near[0]!r}?")
        # Without the place, so that Python shows it once for each key.
        warnings.warn(
            f"The key {key!r} is no part of spacy-arglink's JSON, and is not read. "
            "Data of your own belongs under a document's `meta`.",
            stacklevel=1,
        )
