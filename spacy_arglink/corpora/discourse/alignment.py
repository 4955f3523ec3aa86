"""Finding how a standoff file counted the characters of its raw text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..characters import CharRange, OffsetConvention, is_inside_word, offset_conventions
from ..notes import Notes
from .relations import StatedRelation


def align(
    name: str, text: str, records: Sequence[StatedRelation], notes: Notes
) -> tuple[str, list[StatedRelation]]:
    """The text, and the records with offsets that index it. Python's counting wins a tie."""
    # A copy on Windows may have gained a character a line since it was annotated.
    versions = dict.fromkeys([text, text.replace("\r\n", "\n")])
    trials = []
    for version in versions:
        for convention in offset_conventions(version, all_kinds=True):
            moved = [_moved(record, convention) for record in records]
            misfit = sum(_misfit(record, version) for record in moved)
            # Another counting must halve the misfit, since one of many fits a little by chance.
            rank = misfit * (2 if convention.differences else 1), len(convention.differences)
            trials.append((rank, version, convention, moved))
            if not misfit:
                break
    _, chosen, convention, moved = min(trials, key=lambda trial: trial[0])
    if chosen != text:
        notes["texts whose CRLF line ends were read as LF, to fit the offsets"] += 1
    if convention.differences:
        notes.add(f"documents whose offsets {' and '.join(convention.differences)}", name)
    edges = [i for record in moved if not record.quotes for part in _parts(record) for i in part]
    if 4 * sum(is_inside_word(chosen, i) for i in edges) > len(edges):
        notes.add("documents in which many arguments cut a word: has the text changed?", name)
    return chosen, moved


def quotes_fit(record: StatedRelation, text: str) -> bool:
    return record.is_quoted_as("".join(text[s:e] for s, e in a) for a in record.arguments)


def _parts(record: StatedRelation) -> list[CharRange]:
    return [part for ranges in record.arguments for part in ranges]


def _moved(record: StatedRelation, convention: OffsetConvention) -> StatedRelation:
    """A range outside the text becomes empty, unless it is needed to divide a quote."""
    arguments = [
        [convention.locate(part) or (part if record.quotes else (0, 0)) for part in ranges]
        for ranges in record.arguments
    ]
    connective = [convention.locate(part) or part for part in record.connective_ranges]
    return replace(record, arguments=arguments, connective_ranges=connective)


def _misfit(record: StatedRelation, text: str) -> int:
    """Without quotes, the number of edges at which no annotator would start or end a span."""
    if record.quotes is not None:
        return 0 if quotes_fit(record, text) else 2 * len(_parts(record))
    return sum(
        (_joins_letters(text, start) or text[start].isspace())
        + (_joins_letters(text, end) or text[end - 1].isspace())
        if start < end
        else 2
        for start, end in _parts(record)
    )


def _joins_letters(text: str, index: int) -> bool:
    """Unlike `is_inside_word` in Chinese too, where most arguments end at punctuation."""
    return 0 < index < len(text) and text[index - 1 : index + 1].isalnum()
