"""A folder of pre-annotations for brat, and the manifest that tells how to read them back."""

from __future__ import annotations

import json
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path, PurePosixPath

from ...errors import ArglinkError
from ...io.json_text import read_json_records
from ...io.validation import JsonObject, Label, validate
from .graphs import ARGUMENT, REFERENT, TIME, TRUE, Graph
from .preannotations import Scheme, Source

MANIFEST = "arglink.json"

_STAND_IN = "\ufffd"
# brat's page counts an emoji as two characters and its server as one, so spans after it would be
# shown and saved in the wrong place. An initial U+FEFF would be read as a byte order mark.
_REPLACED = re.compile("\\A\ufeff|[\0\ufffd\U00010000-\U0010ffff]")
_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")
_UNFIT = re.compile(r"[^A-Za-z0-9_-]")


class Entry(Source):
    checksum: int = 0  # of the annotations as they were written
    replaced: str = ""  # the characters that have a stand-in

    def is_unchanged(self, annotations: str) -> bool:
        return _checksum(annotations) == self.checksum

    def restore(self, graph: Graph) -> None:
        super().restore(graph)
        if self.replaced:
            if (found := graph.text.count(_STAND_IN)) != len(self.replaced):
                raise ArglinkError(
                    f"{graph.place}: it was written with {len(self.replaced)} {_STAND_IN} in place "
                    f"of emoji and the like, and has {found}. Undo the changes to this text."
                )
            characters = iter(self.replaced)
            graph.original = re.sub(_STAND_IN, lambda _: next(characters), graph.text)


class Manifest(JsonObject):
    labels: dict[str, Label] = {}  # by the names that brat knows them under
    documents: dict[str, Entry] = {}  # by the stems of their files

    def label(self, name: str) -> str:
        return self.labels.get(name, name)

    def role(self, name: str) -> str | None:
        """brat numbers the second and later arguments of a role."""
        return self.labels.get(name.rstrip("0123456789"))


def nearest_manifest(folder: Path) -> Manifest | None:
    """Also the one above, since finished documents may have been moved to a subfolder."""
    for path in (folder / MANIFEST, folder.resolve().parent / MANIFEST):
        if path.is_file():
            place, data = next(read_json_records(path))
            return validate(Manifest, data, f"{place}: manifest")
    return None


class _Names:
    """brat's names have only ASCII letters, digits, `_` and `-`, and no role's ends in a digit."""

    def __init__(self) -> None:
        self.labels: dict[str, str] = {}

    def __call__(self, label: str, *, role: bool = False) -> str:
        name = _UNFIT.sub("_", label)
        name += "_" * (role and name[-1].isdigit())
        while self.labels.setdefault(name, label) != label:
            name += "_"
        return name


def brat_files(graphs: Sequence[Graph], scheme: Scheme) -> dict[str, str]:
    """Each file's content, by its name. The names keep the documents in order."""
    names, files, documents = _Names(), {}, {}
    config = _joined(_annotation_config(scheme, names))
    for number, graph in enumerate(graphs, 1):
        title = _UNFIT.sub("_", PurePosixPath(str(graph.id)).name.removesuffix(".txt"))[:40]
        stem = f"{number:0{max(4, len(str(len(graphs))))}}-{title}"
        files[f"{stem}.txt"] = text = _REPLACED.sub(_STAND_IN, graph.text)
        files[f"{stem}.ann"] = lines = _joined(_annotations(graph, text, scheme, names))
        documents[stem] = Entry.of(
            graph,
            checksum=_checksum(lines),
            replaced="".join(_REPLACED.findall(graph.text)),
        )
    manifest = Manifest(labels=names.labels, documents=documents).model_dump(mode="json")
    return {
        MANIFEST: json.dumps(manifest, indent=1) + "\n",
        "annotation.conf": config,
        "visual.conf": _joined(_visual_config(names)),
        **files,
    }


def _annotations(graph: Graph, text: str, scheme: Scheme, names: _Names) -> Iterator[str]:
    for id, mention in graph.mentions.items():
        pieces = [line for part in mention.parts for line in _LINE.finditer(text, *part)]
        ranges = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
        yield f"{id}\t{names(mention.labels[0])} {ranges}\t{' '.join(p[0] for p in pieces)}"
    numbers = count(1)
    for id, frame in graph.frames.items():
        fields, seen = [f"{names(frame.type)}:{frame.trigger}"], Counter[str]()
        for role, target in frame.arguments:
            seen[role] += 1
            fields.append(
                f"{names(role, role=True)}{seen[role] if seen[role] > 1 else ''}:{target}"
            )
        yield f"{id}\t{' '.join(fields)}"
        for name, value in graph.attributes[id].items():
            stated = "" if scheme.attributes[name] == [TRUE] else f" {names(value)}"
            yield f"A{next(numbers)}\t{names(name)} {id}{stated}"
    for number, (source, target) in enumerate(graph.referents.items(), 1):
        yield f"R{number}\t{REFERENT} Arg1:{source} Arg2:{target}\t"


def _annotation_config(scheme: Scheme, names: _Names) -> Iterator[str]:
    yield from ("[entities]", names(ARGUMENT), "", "[relations]")
    yield "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>"
    if scheme.referents:
        yield f"{names(REFERENT)}\tArg1:{ARGUMENT}, Arg2:{ARGUMENT}"
    yield from ("", "[events]")
    for event_type, roles in scheme.roles.items():
        slots = [f"{names(role, role=True)}*:{ARGUMENT}|<EVENT>" for role in roles]
        slots += [f"{names(TIME)}?:{ARGUMENT}"] * scheme.times
        yield f"{names(event_type)}\t{', '.join(slots)}"
    yield from ("", "[attributes]")
    for name, values in scheme.attributes.items():
        choice = "" if values == [TRUE] else f", Value:{'|'.join(map(names, values))}"
        yield f"{names(name)}\tArg:<EVENT>{choice}"


def _visual_config(names: _Names) -> Iterator[str]:
    yield "[labels]"
    for name, label in names.labels.items():
        if name != label and not re.search(r"[|<>\t\r\n]|^!", label):
            # brat shows the short form where the long one is wider than its span.
            short = [level for level in label.split(".")[1:] if level not in ("", "n/a")][-1:]
            yield " | ".join([name, label, *short])
    yield from ("", "[drawing]", f"{ARGUMENT}\tbgColor:#dde6f2")
    yield "SPAN_DEFAULT\tfgColor:black, bgColor:lightgreen, borderColor:darken"
    yield from ("ARC_DEFAULT\tcolor:black, arrowHead:triangle-5", "ATTRIBUTE_DEFAULT\tglyph:*")


def _joined(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _checksum(annotations: str) -> int:
    """Whatever the line ends, the spaces and the order of the lines."""
    lines = sorted(" ".join(line.split()) for line in annotations.splitlines() if line.strip())
    return zlib.crc32("\n".join(lines).encode())
