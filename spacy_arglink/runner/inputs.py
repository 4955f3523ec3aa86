"""What `arglink extract` reads: plain text, web pages, JSON Lines, CSV and DocBins."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice, tee
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.dates import get_reference_date, set_reference_date
from ..annotations.layers import LAYERS
from ..annotations.results import write_layer
from ..errors import ArglinkError
from ..io import files
from ..io.compression import ending
from ..io.delimited import TableRow, best_matches, read_table
from ..io.docbin import docs_from_bytes, docs_to_bytes, plain_vocab, unpack
from ..io.json_text import checked, not_empty, parse_line, split_records
from ..io.jsonl import source_of
from ..io.jsonl_reader import check_length, document_keys, make_doc, path_id, set_source
from ..io.markup import MAX_PAGE_BYTES, visible_text
from ..io.validation import validate
from .notes import FormatHints, note
from .reference_dates import ReferenceDates

BY_ENDING = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".jsonlines": "jsonl",
    ".jl": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".spacy": "spacy",
}
PAGE_ENDINGS = (".html", ".htm", ".xhtml")


@dataclass(frozen=True)
class InputRecord:
    """A document as plain data, which belongs to no vocabulary and can go to another process."""

    place: str
    text: str
    id: Any = None
    meta: dict[str, Any] = field(default_factory=dict)
    stored: bytes | None = None  # a DocBin of this document, where it came from one
    reference_date: str | None = None

    def to_doc(self, nlp: Language) -> Doc:
        if self.stored is not None:
            check_length(self.text, nlp, self.place)
            doc = unpack(self.stored, nlp.vocab)
        else:
            doc = set_source(make_doc(self.text, nlp, self.place), self.id, self.meta)
        set_reference_date(doc, self.reference_date)
        return doc


InputItem = InputRecord | ArglinkError  # a record, or why there is none


@dataclass(frozen=True)
class InputReader:
    max_length: int  # of a document, in characters
    format: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    dates: ReferenceDates = field(default_factory=ReferenceDates)
    hints: FormatHints = field(default_factory=FormatHints)

    def read(self, path: Path) -> Iterator[InputItem]:
        """A bad record is an item too, so that the caller can go on with the others."""
        name, own_id = files.input_name(path), path_id(path)
        kind = self.format or BY_ENDING.get(ending(path))
        try:
            if kind == "spacy":
                yield from self._stored(files.read_bytes(path), name, own_id)
            elif kind == "html":
                page = files.read_text(path, MAX_PAGE_BYTES)
                text = visible_text(page, name, self.max_length)
                yield InputRecord(name, text, own_id, reference_date=self.dates.of(name))
            elif kind == "text" or not (
                kind or self.text_field or self.id_field or self.dates.field
            ):
                text = self._text(path, name)
                yield InputRecord(name, text, own_id, reference_date=self.dates.of(name))
            else:
                for item in self._records(path, name, kind):
                    if isinstance(item, InputRecord) and item.id is None:
                        item = replace(item, id=own_id + item.place.removeprefix(name))
                    yield item
        except ArglinkError as error:
            yield error
        except MemoryError:
            yield ArglinkError(f"{name}: the memory ran out. Split it into several files.")

    def _text(self, path: Path, name: str) -> str:
        try:
            # No encoding takes more than four bytes a character.
            text = files.read_text(path, 4 * self.max_length + 4)
        except files.TooLarge as error:
            advice = "" if self.format else " If it is not plain text, name its --input-format."
            raise ArglinkError(f"{error}{advice}") from None
        if not self.format:
            self.hints.check(text, name)
        return text

    def _stored(self, data: bytes, name: str, own_id: str) -> Iterator[InputItem]:
        def record(place: str, doc: Doc) -> InputRecord:
            # Stored gold must not be taken for the result of a component that does not run.
            for layer in LAYERS.values():
                write_layer(layer, doc, None)
            source = source_of(doc)
            meta = source.get("meta", {})
            if source.get("id") is None:
                set_source(doc, own_id + place.removeprefix(name), meta)
            own = get_reference_date(doc)
            day = self.dates.of(place, {"reference_date": own} | meta, own)
            return InputRecord(place, doc.text, stored=docs_to_bytes([doc]), reference_date=day)

        docs = enumerate(docs_from_bytes(data, name, plain_vocab(), self.max_length), 1)
        return _each(record, ((f"{name}, document {number}", doc) for number, doc in docs))

    def _records(self, path: Path, name: str, kind: str | None) -> Iterator[InputItem]:
        first, lines = files.first_line(files.stream_lines(path))
        if kind == "csv" or (kind is None and not first.startswith(("{", "["))):
            return self._table(lines, name)
        whole = first == "{" or first.startswith("[")
        if whole and first.endswith("]"):  # if other lines follow, a bad record of JSON Lines
            lines, ahead = tee(lines)
            whole = not any(islice((line for line in ahead if line.strip()), 1, 2))
        if whole:
            files.check_size(path, files.MAX_FILE_BYTES)
            return _each(self._object, split_records(files.join_lines(lines, name), name))
        return _each(self._line, not_empty(files.split_lines(lines, name), name))

    def _line(self, place: str, line: str) -> InputRecord:
        return self._object(place, parse_line(files.check_text(line, place), place))

    def _object(self, place: str, value: Any) -> InputRecord:
        fields = validate(dict, checked(value, place), f"{place}: record")
        text_key = _key(fields, self.text_field or "text", place, "--text-field")
        text = validate(str, fields.get(text_key), f"{place}: record.{text_key}")
        id_key = _key(fields, self.id_field or "id", place, "--id-field" if self.id_field else None)
        meta = {key: item for key, item in fields.items() if key not in (text_key, id_key)}
        if fields.keys() >= {"version", "events", "discourse_relations"}:  # an earlier output
            others = {key: item for key, item in meta.items() if key not in document_keys()}
            meta = validate(dict, fields.get("meta") or {}, f"{place}: record.meta") | others
        # Python's JSON takes NaN, which other readers of our output would refuse.
        meta, id = json.loads(json.dumps([meta, fields.get(id_key)]), parse_constant=lambda _: None)
        day = self.dates.of(place, fields | meta, fields.get("reference_date"))
        return InputRecord(place, text, id, meta, reference_date=day)

    def _table(self, lines: Iterator[str], name: str) -> Iterator[InputItem]:
        named = self.text_field or "text", self.id_field, self.dates.field
        columns = [[column] for column in named if column]
        options = "--text-field, --id-field" + ", --date-field" * bool(self.dates.field)
        table = read_table(lines, name, columns, f"Name the columns with {options}.")
        date = table.column([self.dates.field]) if self.dates.field else None
        text, id = table.column(columns[0]), table.column([self.id_field or "id"])
        if table.titles:
            note(f"{table.header.place} is the header. Passed over {table.titles} row(s) above it.")

        def record(place: str, row: TableRow) -> InputRecord:
            assert text is not None
            cells = table.cells(row, [text])
            meta = {
                column: cell
                for i, (column, cell) in enumerate(zip(table.names, cells, strict=True))
                if i not in (text, id) and (cell or table.header.cells[i].strip())
            }
            given = "" if id is None else cells[id].strip()
            day = self.dates.of(place, {} if date is None else {table.names[date]: cells[date]})
            return InputRecord(place, cells[text], given or None, meta, reference_date=day)

        return _each(record, ((row.place, row) for row in table.rows))


def _each(
    build: Callable[[str, Any], InputRecord], found: Iterator[tuple[str, Any]]
) -> Iterator[InputItem]:
    for place, value in found:
        try:
            yield build(place, value)
        except ArglinkError as error:
            yield error


def _key(fields: Mapping[str, Any], name: str, place: str, option: str | None) -> str:
    """The record's spelling of a field's name. With an `option`, the field must be there."""
    if name in fields:
        return name
    if len(found := best_matches(name, fields)) == 1:
        return found[0]
    if option:
        raise ArglinkError(
            f"{place}: no field is called {name!r}. Name one with {option}: {', '.join(fields)}."
        )
    return name
