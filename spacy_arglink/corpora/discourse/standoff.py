"""Docs for relations whose arguments are character offsets into a raw text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ...io.jsonl_reader import check_length, set_source
from ..characters import CharRange, spans_at, tokenize, trim
from ..notes import Notes
from .alignment import align, quotes_fit
from .relations import StatedRelation, Unreadable, counting_unreadable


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
    """A Doc of the arguments' parts alone, in the order of the text that they come from."""
    pieces: list[tuple[int, int, str]] = []
    for number, (ranges, quote) in enumerate(
        zip(record.arguments, record.quotes or (), strict=True)
    ):
        if not quote.strip():
            raise Unreadable("an argument has no text.")
        if (texts := _cut(quote, [end - start for start, end in ranges])) is None:
            notes["discontinuous arguments kept in one piece: their text cannot be divided"] += 1
            texts = [quote]
        pieces += [(start, number, t.strip()) for (start, _), t in zip(ranges, texts, strict=False)]
    words: list[str] = []
    spaces: list[bool] = []
    extents: tuple[list[CharRange], list[CharRange]] = ([], [])
    for _, number, piece in sorted(pieces):
        tokens = nlp.tokenizer(piece)
        extents[number].append((len(words), len(words) + len(tokens)))
        words += [token.text for token in tokens]
        spaces += [*(bool(token.whitespace_) for token in tokens[:-1]), True]
    doc = Doc(nlp.vocab, words=words, spaces=[*spaces[:-1], False])
    doc._.discourse_relations = [record.relation(*([doc[s:e] for s, e in a] for a in extents))]
    return doc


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
            located.append((record, [[_trim(text, r) for r in a] for a in record.arguments]))
    cuts = {edge for _, arguments in located for a in arguments for part in a for edge in part}
    doc = tokenize(text, cuts, nlp, notes, name)
    doc._.discourse_relations = [
        record.relation(*(spans_at(doc, a) for a in arguments)) for record, arguments in located
    ]
    return doc


def _trim(text: str, part: CharRange) -> CharRange:
    start, end = part
    if not 0 <= start < end <= len(text) or (trimmed := trim(text, part)) is None:
        raise Unreadable("an argument is empty or lies outside the raw text.")
    return trimmed
