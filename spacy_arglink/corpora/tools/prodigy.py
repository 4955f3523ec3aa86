"""Prodigy's `db-out` export of a relations recipe."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ...io.json_text import read_json_records
from ...io.jsonl_reader import Node
from ..notes import Notes
from .graphs import Arrow, Graph, Mention


def read_prodigy(path: Path, text_field: str | None, notes: Notes) -> Iterator[Graph]:
    for place, value in read_json_records(path):
        record = Node(value, f"{place}: record")
        if (answer := record["answer"].optional(str) or "accept").lower() != "accept":
            notes.add(f"records skipped: their answer is {answer!r}", place)
            continue
        name = (record["id"] or record["_input_hash"]).value
        text, meta = record[text_field or "text"].expect(str), record["meta"].optional(dict)
        graph = Graph(place, name, text, meta or {})
        for span in record["spans"]:
            _mention(span, graph)
        for relation in record["relations"]:
            head, child = (_end(record, relation, end, graph) for end in ("head", "child"))
            graph.arrows.append(Arrow(relation.path, relation["label"].optional(str), head, child))
        yield graph


def _end(record: Node, relation: Node, end: str, graph: Graph) -> str:
    """An arrow may end at a token that no span holds."""
    if relation[f"{end}_span"]:
        return _mention(relation[f"{end}_span"], graph)
    index, tokens = relation[end].expect(int), list(record["tokens"])
    for span in record["spans"]:
        if span["token_start"].expect(int) <= index <= span["token_end"].expect(int):
            return _mention(span, graph)
    if not 0 <= index < len(tokens):
        raise relation[end].error(f"there is no token number {index}.")
    return _mention(tokens[index], graph)


def _mention(span: Node, graph: Graph) -> str:
    """Spans have no ids here, and an arrow repeats those at its ends."""
    part, label = (span["start"].expect(int), span["end"].expect(int)), span["label"].optional(str)
    for name, known in graph.mentions.items():
        if known.parts == [part] and (not label or (known.label or "").lower() == label.lower()):
            return name
    graph.add(span.path, Mention(span.path, label or None, [part], span["text"].optional(str)))
    return span.path
