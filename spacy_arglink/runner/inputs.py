"""What `arglink extract` reads: plain text, JSON Lines, CSV and DocBins."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import ArglinkError
from ..io.delimited import DelimitedTable, TableRow, plain_name, stream_table
from ..io.docbin import docs_from_bytes, docs_to_bytes, plain_vocab, unpack
from ..io.files import decode, input_name, read_bytes
from ..io.json_text import checked, parse_line, split_records
from ..io.jsonl import source_of
from ..io.jsonl_reader import Node, document_keys, make_doc, path_id, set_source
from ..io.lines import BadLine, Lines

BY_ENDING = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".spacy": "spacy",
}


@dataclass(frozen=True)
class InputRecord:
    """A document as plain data, which belongs to no vocabulary and can go to another process."""

    place: str
    text: str
    id: Any = None
    meta: dict[str, Any] = field(default_factory=dict)
    stored: bytes | None = None  # a DocBin of this document, where it came from one

    def to_doc(self, nlp: Language) -> Doc:
        if self.stored is not None:
            return unpack(self.stored, nlp.vocab)
        return set_source(make_doc(self.text, nlp, self.place), self.id, self.meta)


InputItem = InputRecord | ArglinkError  # a record, or why there is none
_Unbuilt = tuple[
    str, Callable[[str], InputRecord]
]  # a place, and what makes its record, given an id


@dataclass(frozen=True)
class InputReader:
    max_length: int  # of a document, in characters
    format: str | None = None
    text_field: str | None = None
    id_field: str | None = None

    def read(self, path: Path) -> Iterator[InputItem]:
        """A bad record is an item too, so that the caller can go on with the others."""
        name, own_id = input_name(path), path_id(path)
        kind = self.format or BY_ENDING.get(path.suffix.lower())
        try:
            if kind == "spacy":
                yield from self._stored(read_bytes(path), name, own_id)
                return
            if kind is None and not (self.text_field or self.id_field):
                kind = "text"
            if kind == "text":
                # No encoding takes more than four bytes a character.
                yield InputRecord(
                    name, decode(read_bytes(path, 4 * self.max_length + 4), name), own_id
                )
                return
            lines = Lines(path)
            first = next(_filled(lines), "")
            is_json = kind == "jsonl" or (kind is None and first.startswith(("{", "[")))
            for place, build in self._objects(lines, first) if is_json else self._table(lines):
                try:
                    yield build(own_id + place.removeprefix(name))
                except ArglinkError as error:
                    yield error
        except ArglinkError as error:
            yield error

    def _stored(self, data: bytes, name: str, own_id: str) -> Iterator[InputItem]:
        for number, doc in enumerate(docs_from_bytes(data, name, plain_vocab()), 1):
            # What no component overwrites must not pass for a result.
            doc._.events = doc._.discourse_relations = None
            source = source_of(doc)
            if source.get("id") is None:
                set_source(doc, f"{own_id}, document {number}", source.get("meta", {}))
            yield InputRecord(f"{name}, document {number}", doc.text, stored=docs_to_bytes([doc]))

    def _objects(self, lines: Lines, first: str) -> Iterator[_Unbuilt]:
        if _is_one_list_or_indented(lines, first):
            for place, value in split_records(lines.whole(), lines.name):
                yield place, partial(self._item, value, place)
            return
        place = ""
        for number, line in enumerate(lines, 1):
            if line.strip():
                place = f"{lines.name}, line {number}"
                yield place, partial(self._line, line, place)
        if not place:
            raise ArglinkError(f"{lines.name}: there are no records in this file.")

    def _line(self, line: str, place: str, default_id: str) -> InputRecord:
        if isinstance(line, BadLine):
            raise line.error
        return self._object(parse_line(line.rstrip("\r\n"), place), place, default_id)

    def _item(self, value: Any, place: str, default_id: str) -> InputRecord:
        return self._object(checked(value, place), place, default_id)

    def _object(self, value: Any, place: str, default_id: str) -> InputRecord:
        record = Node(value, f"{place}: record")
        fields = dict(record.expect(dict))
        text_key = _key(fields, self.text_field or "text", place, "--text-field")
        text = record[text_key].expect(str)
        id_key = _key(fields, self.id_field or "id", place, "--id-field" if self.id_field else None)
        id = fields.get(id_key)
        meta = {key: item for key, item in fields.items() if key not in (text_key, id_key)}
        if fields.keys() >= {"version", "events", "discourse_relations"}:  # an earlier output
            others = {key: item for key, item in meta.items() if key not in document_keys()}
            meta = {**(record["meta"].optional(dict) or {}), **others}
        # Python's JSON takes NaN, which other readers of our output would refuse.
        meta, id = json.loads(json.dumps([meta, id]), parse_constant=lambda _: None)
        return InputRecord(place, text, default_id if id is None else id, meta)

    def _table(self, lines: Lines) -> Iterator[_Unbuilt]:
        columns = [[self.text_field or "text"], *([[self.id_field]] if self.id_field else [])]
        table, rows = stream_table(
            lines, columns, "Name the columns with --text-field, --id-field."
        )
        text_column, id_column = table.column(columns[0]), table.column([self.id_field or "id"])
        assert text_column is not None
        for row in rows:
            yield row.place, partial(self._row, table, row, text_column, id_column)

    def _row(
        self, table: DelimitedTable, row: TableRow, text: int, id: int | None, default_id: str
    ) -> InputRecord:
        cells = table.cells(row, [text])
        meta = {
            name: cell
            for i, (name, cell) in enumerate(zip(table.names, cells, strict=True))
            if i not in (text, id) and (cell or table.header.cells[i].strip())
        }
        given = "" if id is None else cells[id].strip()
        return InputRecord(row.place, cells[text], given or default_id, meta)


def _filled(lines: Lines) -> Iterator[str]:
    return (line.strip() for line in lines.preview() if line.strip())


def _is_one_list_or_indented(lines: Lines, first: str) -> bool:
    if first.startswith("[") and first.endswith("]"):
        return len(list(islice(_filled(lines), 2))) == 1
    return first.startswith("[") or first == "{"


def _key(fields: Mapping[str, Any], name: str, place: str, option: str | None) -> str:
    """The record's spelling of a field's name. With an `option`, the field must be there."""
    if name in fields:
        return name
    found = [key for key in fields if plain_name(key) == plain_name(name)]
    if len(found) == 1:
        return found[0]
    if option:
        raise ArglinkError(
            f"{place}: no field is called {name!r}. Name one with {option}: {', '.join(fields)}."
        )
    return name
