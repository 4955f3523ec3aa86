"""Label Studio's JSON export: a list of tasks, each with its annotators' results."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ...io.json_text import read_json_records
from ...io.jsonl_reader import Node
from ..notes import Notes
from .graphs import Arrow, Graph, Mention


def read_label_studio(path: Path, text_field: str | None, notes: Notes) -> Iterator[Graph]:
    for place, value in read_json_records(path):
        task = Node(value, f"{place}: task")
        if not task["data"]:
            raise task.error("it has no `data`. Export as JSON: JSON-MIN leaves the arrows out.")
        annotations = task["annotations"] or task["completions"]
        done = [item for item in annotations if not item["was_cancelled"].optional(bool)]
        if not done:
            notes.add("tasks skipped: nobody has annotated them", place)
            continue
        if len(done) > 1:
            notes.add("tasks with several annotations: the ground truth or the last is read", place)
        chosen = max(reversed(done), key=lambda item: bool(item["ground_truth"].optional(bool)))
        key = text_field or _text_key(task["data"], chosen["result"])
        meta = {name: item for name, item in task["data"].expect(dict).items() if name != key}
        graph = Graph(place, task["id"].value, task["data"][key].expect(str), meta)
        for result in chosen["result"]:
            _read_result(result, graph, notes)
        yield graph


def _text_key(data: Node, results: Node) -> str:
    texts = [key for key, value in data.expect(dict).items() if isinstance(value, str)]
    named = [result["to_name"].value for result in results if result["type"].value == "labels"]
    for key in (*named, "text"):
        if key in texts:
            return key
    if len(texts) != 1:
        raise data.error(f"name the field with the text, with --text-field: {', '.join(texts)}.")
    return texts[0]


def _read_result(result: Node, graph: Graph, notes: Notes) -> None:
    kind = result["type"].expect(str)
    if kind == "labels":
        value = result["value"]
        labels = [label.label() for label in value["labels"]]
        name = result["id"].optional(str) or result.path
        # A region comes once for each of the controls that label it.
        if len(labels) > 1 or name in graph.mentions:
            notes.add("spans with several labels: the first is read", result.path)
        part = value["start"].expect(int), value["end"].expect(int)
        mention = Mention(
            result.path, next(iter(labels), None), [part], value["text"].optional(str)
        )
        graph.mentions.setdefault(name, mention)
    elif kind == "relation":
        ends = [result["from_id"].expect(str), result["to_id"].expect(str)]
        direction = result["direction"].optional(str)
        source, target = reversed(ends) if direction == "left" else ends
        roles: list[str | None] = [label.label() for label in result["labels"]]
        for role in roles or [None]:
            graph.arrows.append(Arrow(result.path, role, source, target, direction != "bi"))
    else:
        notes[f"results of type {kind!r} not read"] += 1
