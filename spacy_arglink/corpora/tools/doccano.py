"""doccano's JSONL export, with relations or with spans alone."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ...io.json_text import read_json_records
from ...io.jsonl_reader import Node
from .graphs import Arrow, Graph, Mention

_OWN_KEYS = ("id", "entities", "relations", "label", "labels", "Comments")


def read_doccano(path: Path, text_field: str | None) -> Iterator[Graph]:
    for place, value in read_json_records(path):
        record, key = Node(value, f"{place}: record"), text_field or "text"
        meta = {k: item for k, item in record.expect(dict).items() if k not in (key, *_OWN_KEYS)}
        graph = Graph(place, record["id"].value, record[key].expect(str), meta)
        for entity in record["entities"] or record["label"] or record["labels"]:
            if isinstance(entity.value, list) and len(entity.value) == 3:
                start, end, label = entity
                name = entity.path
            else:
                start, end, label = entity["start_offset"], entity["end_offset"], entity["label"]
                name = str(entity["id"].value) if entity["id"] else entity.path
            part = start.expect(int), end.expect(int)
            graph.add(name, Mention(entity.path, label.label(), [part]))
        for relation in record["relations"]:
            source, target = str(relation["from_id"].value), str(relation["to_id"].value)
            graph.arrows.append(Arrow(relation.path, relation["type"].label(), source, target))
        yield graph
