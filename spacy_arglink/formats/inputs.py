"""What `arglink extract` reads: plain text, JSON Lines, CSV and DocBins."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import ArglinkError
from ..files import decode, read_bytes, split_lines
from ..json_text import checked, parse_line, split_records
from .delimited import Row, Table, plain_name, read_table
from .docbin import docs_from_bytes
from .jsonl import OWN_KEYS, source_of
from .jsonl_reader import Node, make_doc, path_id, set_source

BY_ENDING = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".spacy": "spacy",
}

Item = tuple[str, Doc] | ArglinkError  # a Doc after its place, or why there is none


@dataclass(frozen=True)
class InputReader:
    nlp: Language
    format: str | None = None
    text_field: str | None = None
    id_field: str | None = None

    def read(self, path: Path) -> Iterator[Item]:
        """A bad record is an item too, so that the caller can go on with the others."""
        name = "standard input" if str(path) == "-" else str(path)
        own_id = path_id(path)
        kind = self.format or BY_ENDING.get(path.suffix.lower())
        try:
            if kind == "spacy":
                yield from self._stored(read_bytes(path), name, own_id)
                return
            if kind is None and not (self.text_field or self.id_field):
                kind = "text"
            if kind == "text":
                # No encoding takes more than four bytes a character.
                text = decode(read_bytes(path, 4 * self.nlp.max_length + 4), name)
                yield name, self._doc(text, name, own_id, {})
                return
            text = decode(read_bytes(path), name)
            is_json = kind == "jsonl" or (kind is None and text.lstrip().startswith(("{", "[")))
            for place, build in (self._objects if is_json else self._table)(text, name):
                try:
                    yield place, build(own_id + place.removeprefix(name))
                except ArglinkError as error:
                    yield error
        except ArglinkError as error:
            yield error

    def _doc(self, text: str, place: str, id: Any, meta: dict[str, Any]) -> Doc:
        return set_source(make_doc(text, self.nlp, place), id, meta)

    def _stored(self, data: bytes, name: str, own_id: str) -> Iterator[Item]:
        for number, doc in enumerate(docs_from_bytes(data, name, self.nlp.vocab), 1):
            # What no component overwrites must not pass for a result.
            doc._.events = doc._.discourse_relations = None
            source = source_of(doc)
            if source.get("id") is None:
                set_source(doc, f"{own_id}, document {number}", source.get("meta", {}))
            yield f"{name}, document {number}", doc

    def _objects(self, text: str, name: str) -> Iterator[tuple[str, Callable[[str], Doc]]]:
        lines = list(split_lines(text, name))
        if not lines:
            raise ArglinkError(f"{name}: there are no records in this file.")
        if _is_one_list_or_indented([line.strip() for _, line in lines]):
            for place, value in split_records(text, name):
                yield place, partial(self._item, value, place)
        else:
            for place, line in lines:
                yield place, partial(self._line, line, place)

    def _line(self, line: str, place: str, default_id: str) -> Doc:
        return self._object(parse_line(line, place), place, default_id)

    def _item(self, value: Any, place: str, default_id: str) -> Doc:
        return self._object(checked(value, place), place, default_id)

    def _object(self, value: Any, place: str, default_id: str) -> Doc:
        record = Node(value, f"{place}: record")
        fields = dict(record.expect(dict))
        text_key = _key(fields, self.text_field or "text", place, "--text-field")
        text = record[text_key].expect(str)
        id_key = _key(fields, self.id_field or "id", place, "--id-field" if self.id_field else None)
        id = fields.get(id_key)
        meta = {key: item for key, item in fields.items() if key not in (text_key, id_key)}
        if fields.keys() >= {"version", "events", "discourse_relations"}:  # an earlier output
            others = {key: item for key, item in meta.items() if key not in OWN_KEYS}
            meta = {**(record["meta"].optional(dict) or {}), **others}
        # Python's JSON takes NaN, which other readers of our output would refuse.
        meta, id = json.loads(json.dumps([meta, id]), parse_constant=lambda _: None)
        return self._doc(text, place, default_id if id is None else id, meta)

    def _table(self, text: str, name: str) -> Iterator[tuple[str, Callable[[str], Doc]]]:
        columns = [[self.text_field or "text"], *([[self.id_field]] if self.id_field else [])]
        table = read_table(text, name, columns, "Name the columns with --text-field, --id-field.")
        text_column, id_column = table.column(columns[0]), table.column([self.id_field or "id"])
        assert text_column is not None
        for row in table.rows:
            yield row.place, partial(self._row, table, row, text_column, id_column)

    def _row(self, table: Table, row: Row, text: int, id: int | None, default_id: str) -> Doc:
        cells = table.cells(row, [text])
        meta = {
            name: cell
            for i, (name, cell) in enumerate(zip(table.names, cells, strict=True))
            if i not in (text, id) and (cell or table.header.cells[i].strip())
        }
        given = "" if id is None else cells[id].strip()
        return self._doc(cells[text], row.place, given or default_id, meta)


def _is_one_list_or_indented(lines: list[str]) -> bool:
    listed = lines[0].startswith("[") and (len(lines) == 1 or not lines[0].endswith("]"))
    return listed or lines[0] == "{"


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
