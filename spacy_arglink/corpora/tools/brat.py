"""brat standoff (`.ann`) and BioNLP standoff (`.a1`, `.a2`), each beside its `.txt`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from spacy.tokens import Doc

from ...errors import ArglinkError
from ...io.files import read_lines, read_text, visible_files
from ...io.jsonl_reader import path_id
from ..notes import Notes
from ..reading import ReadRequest, Sample
from .arrows import add_argument, add_frames, take_span_arrows
from .brat_folder import MANIFEST, Manifest, nearest_manifest
from .graph_docs import to_docs
from .graphs import ARGUMENT, TRUE, Arrow, Frame, Graph, Mention

ENDINGS = (".ann", ".a1", ".a2")
_LINE = re.compile(r"([TERAMN#*][^\s:]*)[\t ]+(\S.*)")

_SPAN = re.compile(r"(\S+) +(\d{1,12} +\d{1,12}(?: *; *\d{1,12} +\d{1,12})*)(?:\s+(.*))?")
_NUMBERED = re.compile(r"(.*\D)\d+")
#: In these the number is the role, as in PropBank.
_NUMBER_ROLES = ("a", "arg")
_NOT_READ = {
    "N": "normalizations not read",
    "#": "comments not read",
    "*": "equivalences not read",
}


def recognise(sample: Sample) -> bool:
    path = sample.path
    if path.is_dir():
        return sample.holds(*(f"**/*{e}" for ending in ENDINGS for e in (ending, ending.upper())))
    beside = path.suffix == ".txt" and any(path.with_suffix(e).exists() for e in ENDINGS)
    return beside or path.suffix.lower() in ENDINGS


def read(request: ReadRequest) -> Iterator[Doc]:
    """A folder, or any one file of a document."""
    path, notes, has_options = request.path, request.notes, request.trigger_labels or request.arrows
    graphs = list(_graphs(request))
    if any(graph.frames for graph in graphs):
        if request.trigger_labels:
            raise ArglinkError(
                f"{path}: these files have events of their own (E lines). Leave out "
                "--trigger-labels."
            )
        for graph in graphs:
            take_span_arrows(graph, notes)
            _relations_as_arguments(graph, request.arrows != "to-trigger", notes)
    elif has_options or any(graph.mentions for graph in graphs):
        add_frames(graphs, request)
    return to_docs(graphs, request.nlp, notes, request.roles_from_labels)


def _graphs(request: ReadRequest) -> Iterator[Graph]:
    notes, manifest_of = request.notes, cache(nearest_manifest)
    for text, files in _documents(request.path, notes):
        manifest = manifest_of(text.parent)
        graph = _read(text, files, manifest or Manifest(), notes)
        graph.preannotated = any(ARGUMENT in m.labels for m in graph.mentions.values())
        if manifest and (entry := manifest.documents.get(text.stem)):
            if entry.is_unchanged(read_text(files[0])):
                if request.skip_unchanged:
                    notes["pre-annotations skipped: nobody has edited them"] += 1
                    continue
                cause = "pre-annotations that nobody has edited, read as right (--skip-unchanged)"
                notes.add(cause, str(files[0]))
            entry.restore(graph)
        elif graph.preannotated:
            lost = "id and meta" if manifest else "id, meta and spelling of labels"
            notes.add(f"pre-annotations read without their {lost}: not in {MANIFEST}", str(text))
        elif request.skip_unchanged:
            notes[f"documents kept: no {MANIFEST} tells whether they were edited"] += 1
        yield graph


def _relations_as_arguments(graph: Graph, outward: bool, notes: Notes) -> None:
    """An R line that starts at an event gives the event an argument."""
    for arrow in graph.arrows:
        head, tail = (arrow.source, arrow.target) if outward else (arrow.target, arrow.source)
        if head in graph.frames:
            if tail not in graph.mentions and tail not in graph.frames:
                raise ArglinkError(f"{arrow.place}: there is no span or event {tail!r}.")
            notes["relations read as an event's argument"] += 1
            add_argument(graph, head, str(arrow.label), tail, arrow.place, notes)
        elif tail in graph.frames:
            notes.add("relations not read: their event is at the other end (--arrows)", arrow.place)
        else:
            notes["relations between spans not read"] += 1


def _documents(path: Path, notes: Notes) -> list[tuple[Path, list[Path]]]:
    if path.is_dir():
        files = visible_files(path)
    else:
        files = sorted(file for file in path.parent.iterdir() if file.stem == path.stem)
    groups: dict[Path, dict[str, Path]] = {}
    for file in files:
        if file.suffix.lower() in (".txt", *ENDINGS):
            groups.setdefault(file.with_suffix(""), {})[file.suffix.lower()] = file
    documents = []
    for stem, group in groups.items():
        annotations = [group[ending] for ending in ENDINGS if ending in group]
        if ".txt" not in group:
            raise ArglinkError(f"{annotations[0]}: its text, {stem.name}.txt, is not beside it.")
        if ".ann" in group and ".a2" in group:
            raise ArglinkError(f"{stem}: it has both .ann and .a2. Keep one of them.")
        if ".ann" in group or ".a2" in group:
            documents.append((group[".txt"], annotations))
        else:
            notes.add("texts skipped: they have no .ann or .a2 file", str(group[".txt"]))
    return documents


def _read(text: Path, files: list[Path], manifest: Manifest, notes: Notes) -> Graph:
    graph = Graph(str(text), path_id(text), read_text(text))
    label = manifest.label
    for file in files:
        for place, line in read_lines(file):
            if not (match := _LINE.fullmatch(line.strip())):
                raise ArglinkError(f"{place}: expected an id such as T1 or E1, then a tab.")
            id, rest = match.groups()
            if id[0] == "T":
                graph.add(id, _mention(rest, place, manifest))
            elif id[0] == "E":
                (event_type, trigger), *arguments = _pairs(rest.split(), place)
                roles = [(manifest.role(r) or _unnumbered(r, notes), to) for r, to in arguments]
                graph.add(id, Frame(place, label(event_type), trigger, roles))
            elif id[0] == "R":
                relation, *ends = rest.split("\t")[0].split()
                if len(ends) != 2:
                    raise ArglinkError(f"{place}: expected a type and two arguments.")
                (_, source), (_, target) = _pairs(ends, place)
                graph.arrows.append(Arrow(place, label(relation), source, target))
            elif id[0] in "AM":
                if len(fields := rest.split(maxsplit=2)) < 2:
                    raise ArglinkError(f"{place}: expected a name and an id, as in Negation E1.")
                name, target, value = [*fields, TRUE][:3]
                graph.set_attribute(target, label(name), label(value), place, notes)
            else:
                notes[_NOT_READ[id[0]]] += 1
    return graph


def _mention(rest: str, place: str, manifest: Manifest) -> Mention:
    if not (match := _SPAN.fullmatch(rest)):
        raise ArglinkError(f"{place}: expected a label, a start and an end, a tab and the text.")
    edges = [int(number) for number in re.findall(r"\d+", match[2])]
    parts = list(zip(edges[::2], edges[1::2], strict=True))
    return Mention(place, [manifest.label(match[1])], parts, match[3])


def _pairs(fields: list[str], place: str) -> list[tuple[str, str]]:
    pairs = [field.rpartition(":")[::2] for field in fields]
    for field, pair in zip(fields, pairs, strict=True):
        if not all(pair):
            raise ArglinkError(
                f"{place}: expected a label and an id, as in Theme:T1, not {field!r}."
            )
    return pairs


def _unnumbered(role: str, notes: Notes) -> str:
    match = _NUMBERED.fullmatch(role)
    if not match or match[1].rstrip("-_").casefold() in _NUMBER_ROLES:
        return role
    notes["numbered roles, such as Theme2, read without the number"] += 1
    return match[1]
