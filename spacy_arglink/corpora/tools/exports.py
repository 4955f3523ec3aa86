"""One graph for each document of an export, though it holds a record for each annotator."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from ...io.files import read_text, visible_files
from ..notes import Notes
from ..reading import ReadRequest
from ..spelling import label_key
from .graphs import Graph

_ENDINGS = (".json", ".jsonl", ".ndjson", ".jsonlines")


def export_files(folder: Path) -> list[Path]:
    """The JSON files, without the empty ones of annotators who have not started."""
    files = (file for file in visible_files(folder) if file.suffix.lower() in _ENDINGS)
    return [file for file in files if read_text(file).strip()]


def read_export(
    request: ReadRequest, read: Callable[[ReadRequest], Iterable[Graph]]
) -> list[Graph]:
    path, notes, files = request.path, request.notes, [request.path]
    if path.is_dir():
        files = export_files(path)
        for file in sorted({*visible_files(path)} - {*files}):
            notes.add("files skipped: they are empty or not named as JSON", str(file))
    texts: dict[str, dict[str, list[Graph]]] = {}
    graphs = [graph for file in files for graph in read(replace(request, path=file))]
    for graph in graphs:
        texts.setdefault(graph.text, {}).setdefault(str(graph.id), []).append(graph)
    chosen = {id(graph) for by_id in texts.values() for graph in _choose(by_id.values(), notes)}
    return [graph for graph in graphs if id(graph) in chosen]


def _choose(documents: Iterable[Sequence[Graph]], notes: Notes) -> list[Graph]:
    """Of the records with one text, grouped by id, at most one for each id."""
    documents = list(documents)
    is_annotated = any(graph.mentions for records in documents for graph in records)
    chosen = []
    for records in documents:
        answers = [g for g in records if g.mentions or g.submitted or not is_annotated]
        if blanks := len(records) - len(answers):
            notes["records without annotations skipped: another record has this text's"] += blanks
        if not answers:
            continue
        last = max(reversed(answers), key=lambda graph: bool(graph.mentions))
        chosen.append(last)
        if others := [graph.place for graph in answers if _content(graph) != _content(last)]:
            cause = "documents whose records conflict: the last with annotations is read"
            notes.add(cause, f"{last.place}, and not {'; '.join(others)}")
        elif len(answers) > 1:
            notes["repeated records read once"] += len(answers) - 1
    if len(set(map(_content, chosen))) > 1:
        cause = "texts kept under several ids, though their annotations conflict"
        notes.add(cause, "; ".join(graph.place for graph in chosen))
    return chosen


def _content(graph: Graph) -> Hashable:
    """The annotations, whatever their ids, order and letter case."""
    extents = {name: tuple(mention.parts) for name, mention in graph.mentions.items()}
    spans = {(label, extents[name]) for name, m in graph.mentions.items() for label in m.keys}
    arrows = {
        (label_key(arrow.label or ""), extents.get(arrow.source), extents.get(arrow.target))
        for arrow in graph.arrows
    }
    attributes = {
        (extents.get(name), *item) for name, own in graph.attributes.items() for item in own.items()
    }
    return frozenset(spans), frozenset(arrows), frozenset(attributes)
