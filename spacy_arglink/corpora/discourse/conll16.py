"""The CoNLL-2016 shared task on shallow discourse parsing (Xue et al., 2016)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...io.files import read_text
from ...io.json_text import parse_file, read_json_lines
from ...io.jsonl_reader import Node
from ..notes import Notes
from .relations import StatedRelation, Unreadable, counting_unreadable, named, read_labels
from .standoff import read_raw, read_standoff

RELATIONS = "relations.json"

_ARGUMENTS = ("Arg1", "Arg2")
_TREEBANK_ESCAPES = {
    **dict(zip(("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"), "()[]{}", strict=True)),
    "``": '"',
    "''": '"',
}


@dataclass(frozen=True)
class Entry:
    """What a line of the gold and a line of a system's output have in common."""

    node: Node
    document: str
    kind: str
    senses: list[str]
    #: Each argument's token numbers in the document.
    tokens: tuple[tuple[int, ...], ...]


def read_entries(path: Path) -> Iterator[Entry]:
    for place, data in read_json_lines(path):
        node = Node(data, f"{place}: relation")
        if not node["Sense"].expect(list):
            raise node["Sense"].error("there is no sense. Is this relations-no-senses.json?")
        yield Entry(
            node,
            document=node["DocID"].label(),
            kind=node["Type"].label(),
            senses=[sense.label() for sense in node["Sense"]],
            tokens=tuple(_token_numbers(node[key]["TokenList"]) for key in _ARGUMENTS),
        )


def read_conll16(path: Path, nlp: Language, notes: Notes) -> Iterator[Doc]:
    """`relations.json` or its folder. The text is from `parses.json`, `raw/` or the relations."""
    file = path / RELATIONS if path.is_dir() else path
    documents: dict[str, list[tuple[Entry, StatedRelation]]] = {}
    for entry in read_entries(file):
        with counting_unreadable(notes):
            record = _read_record(entry, notes)
            documents.setdefault(entry.document, []).append((entry, record))
    parses = _read_parses(file.with_name("parses.json"))
    if unused := len(parses.keys() - documents.keys()):
        notes["documents of parses.json skipped: they have no relations"] += unused
    for name, items in documents.items():
        if name in parses:
            yield named(_from_parse(parses[name], items, nlp, notes), name)
            continue
        if parses:
            notes["documents that parses.json lacks"] += 1
        records = [record for _, record in items]
        raw = file.parent / "raw" / Path(name).name
        text = read_raw(raw, records, notes) if raw.is_file() else None
        yield from read_standoff(name, text, records, nlp, notes)


def _integers(node: Node, count: int) -> list[int]:
    values = node.expect(list)
    if len(values) != count or not all(type(value) is int for value in values):
        raise node.error(f"expected {count} integers, found {values!r}.")
    return values


def _token_numbers(node: Node) -> tuple[int, ...]:
    """Gold has five numbers a token, and a system's output only the third of them."""
    node.expect(list)
    return tuple(item.value if type(item.value) is int else _integers(item, 5)[2] for item in node)


def _read_record(entry: Entry, notes: Notes) -> StatedRelation:
    kind, senses = read_labels(entry.kind, entry.senses, notes)
    connective, arguments = entry.node["Connective"], [entry.node[key] for key in _ARGUMENTS]
    quotes = [argument["RawText"].expect(str) for argument in arguments]
    ranges = [[_integers(part, 2) for part in a["CharacterSpanList"]] for a in arguments]
    return StatedRelation(
        kind=kind,
        senses=senses,
        connective=(connective["RawText"].optional(str) or None) if connective else None,
        arguments=[[(start, end) for start, end in parts] for parts in ranges],
        quotes=quotes,
    )


def _read_parses(path: Path) -> dict[str, Node]:
    if not path.exists():
        return {}
    root = Node(parse_file(read_text(path), path), f"{path}: parses")
    return {name: root[name] for name in root.expect(dict)}


def _from_parse(
    parse: Node, items: Sequence[tuple[Entry, StatedRelation]], nlp: Language, notes: Notes
) -> Doc:
    words, begins, ends = [], [], []
    starts: list[bool | int | None] = []
    for sentence in parse["sentences"]:
        for i, word in enumerate(sentence["words"]):
            if len(word.expect(list)) != 2:
                raise word.error("expected a word and its features.")
            form, features = word
            words.append(_TREEBANK_ESCAPES.get(form.label(), form.value))
            begins.append(features["CharacterOffsetBegin"].expect(int))
            ends.append(features["CharacterOffsetEnd"].expect(int))
            starts.append(i == 0)
    spaces = [i + 1 < len(words) and begins[i + 1] != ends[i] for i in range(len(words))]
    doc = Doc(nlp.vocab, words=words, spaces=spaces, sent_starts=starts)
    relations = []
    for entry, record in items:
        with counting_unreadable(notes):
            _check_offsets(entry, begins)
            relations.append(record.relation(*(_runs(doc, numbers) for numbers in entry.tokens)))
    doc._.discourse_relations = relations
    return doc


def _check_offsets(entry: Entry, begins: Sequence[int]) -> None:
    for key, numbers in zip(_ARGUMENTS, entry.tokens, strict=True):
        for number, item in zip(numbers, entry.node[key]["TokenList"], strict=True):
            if not 0 <= number < len(begins) or begins[number] != _integers(item, 5)[0]:
                raise Unreadable("an argument's tokens are not those of parses.json.")


def _runs(doc: Doc, numbers: Sequence[int]) -> list[Span]:
    if not (ordered := sorted(set(numbers))):
        raise Unreadable("an argument has no tokens.")
    breaks = [i for i in range(1, len(ordered)) if ordered[i] != ordered[i - 1] + 1]
    return [doc[ordered[a] : ordered[b - 1] + 1] for a, b in pairwise([0, *breaks, len(ordered)])]
