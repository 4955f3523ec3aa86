"""Docs for relations whose arguments are character offsets into a raw text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ...io.jsonl_reader import check_length, set_source
from ..characters import CharRange, spans_at, tokenize, trim
from ..notes import Notes
from .alignment import align, quotes_fit
from .relations import LOST_CONNECTIVE, StatedRelation, Unreadable, counting_unreadable, set_parse

Piece = tuple[int, str]  # where it starts in the raw text, and its words


def read_standoff(
    name: str, text: str | None, records: Sequence[StatedRelation], nlp: Language, notes: Notes
) -> Iterator[Doc]:
    """The text's Doc, and one of its own for each quoted relation that the text cannot hold."""
    if text is not None:
        check_length(text, nlp, name)
        text, records = align(name, text, records, notes)
    held, apart = [], []
    for record in records:
        if text is not None and (record.quotes is None or quotes_fit(record, text)):
            held.append(record)
        else:
            apart.append(record)
    if text is not None and (held or not apart):
        yield set_source(_annotate(name, text, held, nlp, notes), name)
    cause = "there is no raw text" if text is None else "the raw text differs at their offsets"
    for record in apart:
        with counting_unreadable(notes):
            doc = set_source(from_quotes(record, nlp, notes), name)
            notes[f"relations made documents of their own: {cause}"] += 1
            yield doc


def from_quotes(record: StatedRelation, nlp: Language, notes: Notes) -> Doc:
    """A Doc of the arguments' parts and the connective alone, in the order of their text."""
    arguments = []
    for ranges, quote in zip(record.arguments, record.quotes or (), strict=True):
        if not quote.strip():
            raise Unreadable("an argument has no text.")
        if (texts := _cut(quote, [end - start for start, end in ranges])) is None:
            notes["discontinuous arguments kept in one piece: their text cannot be divided"] += 1
            texts = [quote]
        arguments.append([(start, t.strip()) for (start, _), t in zip(ranges, texts, strict=False)])
    pieces = [piece for argument in arguments for piece in argument]
    # Each part of the connective, as the piece that holds it and its range there.
    connective: list[tuple[Piece, CharRange]] = []
    for start, words in _connective_pieces(record, notes):
        holder = next((p for p in pieces if p[0] <= start < p[0] + len(p[1])), (start, words))
        if not holder[1].startswith(words, inside := start - holder[0]):
            notes.drop(LOST_CONNECTIVE)
            connective = []
            break
        connective.append((holder, (inside, inside + len(words))))
    text, starts = "", {}
    for piece in sorted({*pieces, *(holder for holder, _ in connective)}):
        starts[piece] = len(text)
        text += f"{piece[1]} "
    located = [[(starts[p], starts[p] + len(p[1])) for p in argument] for argument in arguments]
    located.append([(starts[p] + start, starts[p] + end) for p, (start, end) in connective])
    cuts = {edge for ranges in located for part in ranges for edge in part}
    doc = tokenize(text[:-1], cuts, nlp, Notes(), "a relation's quotes")
    doc._.discourse_relations = [record.relation(*(spans_at(doc, ranges) for ranges in located))]
    return doc


def _connective_pieces(record: StatedRelation, notes: Notes) -> list[Piece]:
    if not (ranges := record.connective_ranges):
        return []
    texts = _cut(record.connective_quote, [end - start for start, end in ranges])
    if texts is None or not record.connective_quote.strip():
        notes.drop(LOST_CONNECTIVE)
        return []
    return [(start, text.strip()) for (start, _), text in zip(ranges, texts, strict=True)]


def _cut(quote: str, lengths: Sequence[int]) -> list[str] | None:
    """The parts of a quote, which joins them with a space or with nothing."""
    if len(lengths) == 1:
        return [quote]
    gap, rest = divmod(len(quote) - sum(lengths), len(lengths) - 1)
    if gap not in (0, 1) or rest:
        return None
    starts = [sum(lengths[:i]) + i * gap for i in range(len(lengths))]
    texts = [quote[start : start + n] for start, n in zip(starts, lengths, strict=True)]
    return texts if all(map(str.strip, texts)) else None


def _annotate(
    name: str, text: str, records: Sequence[StatedRelation], nlp: Language, notes: Notes
) -> Doc:
    located = []
    for record in records:
        with counting_unreadable(notes):
            arguments = [[_trim(text, r) for r in a] for a in record.arguments]
            located.append((record, [*arguments, _connective(name, text, record, notes)]))
    cuts = {edge for _, arguments in located for a in arguments for part in a for edge in part}
    doc = tokenize(text, cuts, nlp, notes, name)
    set_parse(
        doc, [record.relation(*(spans_at(doc, r) for r in ranges)) for record, ranges in located]
    )
    return doc


def _connective(name: str, text: str, record: StatedRelation, notes: Notes) -> list[CharRange]:
    try:
        return [_trim(text, part) for part in record.connective_ranges]
    except Unreadable:
        notes.drop(LOST_CONNECTIVE, name)
        return []


def _trim(text: str, part: CharRange) -> CharRange:
    start, end = part
    if not 0 <= start < end <= len(text) or (trimmed := trim(text, part)) is None:
        raise Unreadable("an argument is empty or lies outside the raw text.")
    return trimmed
