"""RAMS (Ebner et al., 2020): its JSON Lines records and its file of role multiplicities."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...annotations import Argument, Event
from ...errors import ArglinkError
from ...io.files import read_lines
from ...io.jsonl_reader import set_source
from ...io.validation import Integer, JsonObject, Label, listing, placed, requiring
from ..reading import SPLITS, ReadRequest, Sample, read_records
from .tokens import Word, join_words, token_span

ROLE_PREFIX = re.compile(r"\Aevt\d+arg\d\d?(?=.)")

Ends = Annotated[tuple[Integer, Integer], listing("[first, last]", 2)]
Types = Annotated[list[tuple[Label, Any]], requiring(bool, "expected [[type, score]].")]
Trigger = Annotated[tuple[Integer, Integer, Types], listing("[first, last, types]", 3)]
Link = Annotated[tuple[Ends, Ends, Label], listing("[trigger, argument, role]", 3)]


class Passage(JsonObject):
    """`ent_spans` is not read: its labels and order give the answers away."""

    doc_key: Any = None
    sentences: list[list[Word]]
    evt_triggers: list[Trigger]
    gold_evt_links: list[Link]


def recognise(sample: Sample) -> bool:
    return "evt_triggers" in sample.keys or sample.holds("data/*.jsonlines", "*.jsonlines")


def read(request: ReadRequest) -> Iterator[Doc]:
    path, split = request.path, request.split
    files = [path]
    if path.is_dir():
        folder = path / "data" if (path / "data").is_dir() else path
        files = [folder / f"{name}.jsonlines" for name in SPLITS if split in (None, name)]
    elif split not in (None, path.stem):
        raise ArglinkError(f"{path}: a RAMS file is one split. Give its folder, or no split.")
    return (doc for file in files for doc in read_rams(file, request.nlp.vocab, request.notes))


def read_rams(path: Path, vocab: Vocab, notes: Counter[str] | None = None) -> Iterator[Doc]:
    for place, record in read_records(path, Passage):
        if notes is not None and (more := sum(len(types) - 1 for *_, types in record.evt_triggers)):
            notes["types after a trigger's first not read"] += more
        words = [word for sentence in record.sentences for word in sentence]
        doc = join_words(words, vocab, [len(sentence) for sentence in record.sentences])
        doc._.events = _events(record, doc, place)
        doc._.triggers_partial = True
        yield doc if record.doc_key is None else set_source(doc, record.doc_key)


def read_multiplicities(path: Path) -> dict[str, dict[str, int]]:
    """Each event type's roles, with the number of arguments that each may have."""
    types: dict[str, dict[str, int]] = {}
    for place, line in read_lines(path):
        if separator := re.search('[,;|"]', line):
            raise ArglinkError(
                f"{place}: {separator[0]!r} suggests a table, which is not read. Write a type and "
                "its roles' counts with spaces between, as in: attack attacker 1 target 2"
            )
        name, *fields = line.split()
        roles, counts = fields[::2], fields[1::2]
        if len(roles) != len(counts) or not all(n.isdecimal() and int(n) for n in counts):
            raise ArglinkError(f"{place}: expected a type, then pairs of a role and a count.")
        if name in types:
            raise ArglinkError(f"{place}: the type {name!r} is listed twice.")
        types[name] = {role: int(count) for role, count in zip(roles, counts, strict=True)}
    if not types:
        raise ArglinkError(f"{path}: there are no event types in this file.")
    return types


def _events(record: Passage, doc: Doc, place: str) -> list[Event]:
    triggers = [
        (token_span(doc, first, last, where), types[0][0])
        for where, (first, last, types) in placed(record.evt_triggers, f"{place}.evt_triggers")
    ]
    arguments: dict[Span, list[Argument]] = {trigger: [] for trigger, _ in triggers}
    for where, (origin, ends, role) in placed(record.gold_evt_links, f"{place}.gold_evt_links"):
        if (trigger := token_span(doc, *origin, where)) not in arguments:
            raise ArglinkError(f"{where}: it starts from {list(origin)}, which is no trigger.")
        if (name := ROLE_PREFIX.sub("", role)) == role:
            raise ArglinkError(f"{where}: the role {role!r} lacks a prefix such as evt000arg00.")
        arguments[trigger].append(Argument(role=name, span=token_span(doc, *ends, where)))
    return [Event(trigger=span, type=name, arguments=arguments[span]) for span, name in triggers]
