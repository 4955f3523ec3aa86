"""The CoNLL-2016 shared task on shallow discourse parsing (Xue et al., 2016)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Annotated

from pydantic import Field
from spacy.language import Language
from spacy.tokens import Doc, Span

from ...io.files import read_text
from ...io.json_text import parse_file
from ...io.jsonl_reader import set_source
from ...io.validation import Integer, JsonObject, Label, listing, requiring, validate
from ..notes import Notes
from ..reading import ReadRequest, Sample, read_records
from .relations import (
    LOST_CONNECTIVE,
    SIGNALLED,
    StatedRelation,
    Unreadable,
    counting_unreadable,
    read_labels,
    set_parse,
)
from .standoff import read_standoff

RELATIONS = "relations.json"

_TREEBANK_ESCAPES = {
    **dict(zip(("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"), "()[]{}", strict=True)),
    "``": '"',
    "''": '"',
}

#: Its first and last character, its number in the document, its sentence, its number there.
TokenAddress = Annotated[list[Integer], listing("5 integers", 5)]
_HAS_SENSE = requiring(lambda v: v != [], "there is no sense. Is this relations-no-senses.json?")


class GoldArgument(JsonObject):
    RawText: str
    CharacterSpanList: list[Annotated[tuple[Integer, Integer], listing("2 integers", 2)]] = []
    TokenList: list[TokenAddress]


class GoldConnective(JsonObject):
    RawText: str | None = None
    CharacterSpanList: list[Annotated[tuple[Integer, Integer], listing("2 integers", 2)]] = []
    TokenList: list[TokenAddress] = []


class Labelled(JsonObject):
    """What a line of the gold and a line of a system's output have in common."""

    document: Label = Field(alias="DocID")
    kind: Label = Field(alias="Type")
    senses: Annotated[list[Label], _HAS_SENSE] = Field(alias="Sense")


class GoldRelation(Labelled):
    Arg1: GoldArgument
    Arg2: GoldArgument
    Connective: GoldConnective = GoldConnective()


class Offsets(JsonObject):
    begin: Integer = Field(alias="CharacterOffsetBegin")
    end: Integer = Field(alias="CharacterOffsetEnd")


class Sentence(JsonObject):
    words: list[Annotated[tuple[Label, Offsets], listing("a word and its features", 2)]] = []


class Parse(JsonObject):
    sentences: list[Sentence] = []


def recognise(sample: Sample) -> bool:
    return sample.keys >= {"Arg1", "Arg2", "DocID"} or sample.holds(RELATIONS)


def read(request: ReadRequest) -> Iterator[Doc]:
    """`relations.json` or its folder. The text is from `parses.json`, `raw/` or the relations."""
    path, nlp, notes = request.path, request.nlp, request.notes
    file = path / RELATIONS if path.is_dir() else path
    documents: dict[str, list[tuple[GoldRelation, StatedRelation]]] = {}
    for _, entry in read_records(file, GoldRelation, "relation"):
        with counting_unreadable(notes):
            record = _read_record(entry, notes)
            documents.setdefault(entry.document, []).append((entry, record))
    source = file.with_name("parses.json")
    data = parse_file(read_text(source), source) if source.exists() else {}
    parses = validate(dict, data, f"{source}: parses")
    if unused := len(parses.keys() - documents.keys()):
        notes["documents of parses.json skipped: they have no relations"] += unused
    for name, items in documents.items():
        if name in parses:
            parse = validate(Parse, parses[name], f"{source}: parses.{name}")
            yield set_source(_from_parse(parse, items, nlp, notes), name)
            continue
        if parses:
            notes["documents that parses.json lacks"] += 1
        records = [record for _, record in items]
        raw = file.parent / "raw" / Path(name).name
        text = read_text(raw) if raw.is_file() else None
        yield from read_standoff(name, text, records, nlp, notes)


def _read_record(entry: GoldRelation, notes: Notes) -> StatedRelation:
    kind, senses = read_labels(entry.kind, entry.senses, notes)
    return StatedRelation(
        kind=kind,
        senses=senses,
        connective=entry.Connective.RawText or None,
        arguments=[entry.Arg1.CharacterSpanList, entry.Arg2.CharacterSpanList],
        quotes=[entry.Arg1.RawText, entry.Arg2.RawText],
        connective_ranges=entry.Connective.CharacterSpanList if kind in SIGNALLED else (),
        connective_quote=entry.Connective.RawText or "",
    )


def _from_parse(
    parse: Parse, items: Sequence[tuple[GoldRelation, StatedRelation]], nlp: Language, notes: Notes
) -> Doc:
    words = [word for sentence in parse.sentences for word in sentence.words]
    offsets = [features for _, features in words]
    doc = Doc(
        nlp.vocab,
        words=[_TREEBANK_ESCAPES.get(form, form) for form, _ in words],
        spaces=[a.end != b.begin for a, b in pairwise(offsets)] + [False] * bool(words),
        sent_starts=[i == 0 for sentence in parse.sentences for i in range(len(sentence.words))],
    )
    relations = []
    for entry, record in items:
        with counting_unreadable(notes):
            arguments = (_runs(doc, offsets, a.TokenList) for a in (entry.Arg1, entry.Arg2))
            connective: list[Span] = []
            if entry.Connective.TokenList and record.kind in SIGNALLED:
                try:
                    connective = _runs(doc, offsets, entry.Connective.TokenList)
                except Unreadable:
                    notes.drop(LOST_CONNECTIVE)
            arg1, arg2 = arguments
            relations.append(record.relation(arg1, arg2, connective))
    set_parse(doc, relations)
    return doc


def _runs(doc: Doc, offsets: Sequence[Offsets], tokens: Sequence[TokenAddress]) -> list[Span]:
    if not all(0 <= i < len(doc) and offsets[i].begin == begin for begin, _, i, _, _ in tokens):
        raise Unreadable("an argument's tokens are not those of parses.json.")
    if not (ordered := sorted({token[2] for token in tokens})):
        raise Unreadable("an argument has no tokens.")
    breaks = [i for i in range(1, len(ordered)) if ordered[i] != ordered[i - 1] + 1]
    return [doc[ordered[a] : ordered[b - 1] + 1] for a, b in pairwise([0, *breaks, len(ordered)])]
