"""Label Studio's JSON export: a list of tasks, each with its annotators' results."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...errors import ArglinkError
from ...io.validation import Integer, JsonObject, Label, listed, placed, validate
from ..notes import Notes
from ..reading import ReadRequest, Sample, read_records
from .graphs import AND, Arrow, Graph, Mention
from .preannotations import Source

#: In pre-annotations: the name of the labels' control, and the key in `data` of a `Source`.
OWN_NAME = "arglink"

#: What `data` holds where a project loads its texts by address (`valueType="url"`).
_ADDRESS = re.compile(r"(?:\w[\w+.-]*://|/|upload/)(?:\S+|.*\.txt)", re.IGNORECASE)


class Value(JsonObject):
    start: Integer
    end: Integer
    text: str | None = None
    labels: list[Label] = []


class Choices(JsonObject):
    choices: list[Label] = []


class Relation(JsonObject):
    from_id: str
    to_id: str
    direction: str = "right"
    labels: list[Label] = []


class Annotation(JsonObject):
    was_cancelled: bool = False
    ground_truth: bool = False
    result: list[dict[str, Any]] = []


def recognise(sample: Sample) -> bool:
    return "annotation_id" in sample.keys or (
        "data" in sample.keys and sample.has_any("annotations", "completions", "predictions")
    )


def read(request: ReadRequest) -> Iterator[Graph]:
    notes = request.notes
    for place, task in read_records(request.path, dict[str, Any], "task"):
        if task.get("data") is None:
            raise ArglinkError(f"{place}: no `data`. Export as JSON: JSON-MIN leaves arrows out.")
        name = "completions" if task.get("annotations") is None else "annotations"
        annotations = listed(Annotation, task.get(name), f"{place}.{name}")
        if not (done := [item for item in annotations if not item[1].was_cancelled]):
            cause = "tasks skipped: nobody has annotated them"
            if task.get("predictions"):
                cause += ". Predictions count once they are submitted in Label Studio and exported"
            notes.add(cause, place)
            continue
        if len(done) > 1:
            notes.add("tasks with several annotations: the ground truth or the last is read", place)
        where, chosen = max(reversed(done), key=lambda entry: entry[1].ground_truth)
        data = validate(dict[str, Any], task["data"], f"{place}.data")
        key = request.text_field or _text_key(data, chosen, place)
        text = validate(str, data.pop(key, None), f"{place}.data.{key}")
        graph = Graph(place, task.get("id"), text, data, submitted=True)
        if isinstance(data.get(OWN_NAME), dict):
            validate(Source, data.pop(OWN_NAME), f"{place}.data.{OWN_NAME}").restore(graph)
        unread = _read_results(placed(chosen.result, f"{where}.result"), graph, notes)
        spans = graph.mentions.values()
        quoted = bool(spans) and all(m.quote == text[slice(*m.parts[0])] for m in spans)
        if _ADDRESS.fullmatch(text.strip()) and not quoted:
            cause = "the export holds an address, not the text. Put the text in its place"
            notes.drop(f"tasks skipped: {cause}", f"{place}.data.{key}: {text[:60]!r}")
        elif unread and not graph.mentions:
            # It must not train as a text without events.
            notes.drop(f"tasks skipped: their spans are {unread[0]!r}, which is not read", place)
        else:
            yield graph


def _text_key(data: dict[str, Any], annotation: Annotation, place: str) -> str:
    texts = [key for key, value in data.items() if isinstance(value, str)]
    named = [item.get("to_name") for item in annotation.result if item.get("type") == "labels"]
    for key in (*named, "text"):
        if key in texts:
            return key
    if len(texts) > 1:
        raise ArglinkError(
            f"{place}.data: name the field with the text, with --text-field: {', '.join(texts)}."
        )
    return texts[0] if texts else "text"


def _read_results(
    results: list[tuple[str, dict[str, Any]]], graph: Graph, notes: Notes
) -> list[str]:
    """Fill the graph, and return the types of the regions that are not read."""
    unread: dict[str, str] = {}
    for place, result in results:
        kind = validate(str, result.get("type"), f"{place}.type")
        name, value = str(result.get("id") or place), result.get("value")
        if kind == "labels":
            span = validate(Value, value, f"{place}.value")
            mention = Mention(place, [], [(span.start, span.end)], span.text)
            # A region comes once for each of the controls that label it.
            if (known := graph.mentions.get(name, mention)).parts != mention.parts:
                raise ArglinkError(f"{place}: the id {name!r} is taken, by {known.place}.")
            graph.mentions[name] = replace(known, labels=[*known.labels, *span.labels])
            graph.preannotated |= result.get("from_name") == OWN_NAME
        elif kind == "choices" and isinstance(value, dict) and "start" in value:
            if chosen := sorted(validate(Choices, value, f"{place}.value").choices):
                control = validate(Label, result.get("from_name"), f"{place}.from_name")
                graph.set_attribute(name, control, AND.join(chosen), place, notes)
            unread.setdefault(name, kind)  # unless the region has labels too
        elif kind == "relation":
            link = validate(Relation, result, place)
            ends = [link.from_id, link.to_id]
            source, target = reversed(ends) if link.direction == "left" else ends
            for role in link.labels or [""]:
                graph.arrows.append(Arrow(place, role, source, target, link.direction != "bi"))
        else:
            notes[f"results of type {kind!r} not read"] += 1
            if kind.endswith("labels") or (isinstance(value, dict) and "start" in value):
                unread[name] = kind
    lost = unread.keys() - graph.mentions.keys()
    arrows, graph.arrows = graph.arrows, []
    for arrow in arrows:
        if lost.isdisjoint((arrow.source, arrow.target)):
            graph.arrows.append(arrow)
        else:
            notes.drop("arrows dropped: they join a result that is not read", arrow.place)
    return [kind for name, kind in unread.items() if name in lost]
