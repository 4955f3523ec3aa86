"""GUM (Zeldes, 2017) with its discourse layer GDTB (Liu et al., 2024), in the upstream layout."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...errors import ArglinkError
from ...io.files import read_lines, read_text
from ...io.jsonl_reader import set_source
from ..characters import CharRange
from ..reading import SPLITS, ReadRequest, Sample
from .pdtb3 import COLUMNS
from .relations import Unreadable, set_parse
from .treebank import make_doc, read_sentences

STANDOFF = Path("rst/gdtb/pdtb")


def recognise(sample: Sample) -> bool:
    return sample.holds("splits.md") and sample.holds(STANDOFF.as_posix())


def read(request: ReadRequest) -> Iterator[Doc]:
    for split in SPLITS if request.split is None else [request.split]:
        yield from read_gum(request.path, split, request.nlp.vocab, request.notes)


def read_splits(root: Path) -> dict[str, list[str]]:
    """The names of the documents under each heading of `splits.md`."""
    path = root / "splits.md"
    splits: dict[str, list[str]] = {}
    names: list[str] = []
    for _, line in read_lines(path):
        if heading := re.fullmatch(r"\s*##\s*(\S+)\s*", line):
            names = splits.setdefault(heading[1].lower(), [])
        elif item := re.fullmatch(r"\s*[*-]\s+(\S+)\s*", line):
            names.append(item[1])
    for split in SPLITS:
        if not splits.get(split):
            raise ArglinkError(f"{path}: no documents are listed under '## {split}'.")
    return splits


def read_gum(root: Path, split: str, vocab: Vocab, notes: Counter[str]) -> Iterator[Doc]:
    """The documents of a split. `notes` counts what was skipped or corrected."""
    for name in read_splits(root)[split]:
        if name.startswith("GUM_reddit_"):
            notes["Reddit documents skipped (distributed without text)"] += 1
            continue
        doc = make_doc(read_sentences(root / "dep" / f"{name}.conllu"), vocab)
        tokens = _RawOffsets(root / STANDOFF / "raw/00" / name, doc)
        relations = []
        for place, line in read_lines(root / STANDOFF / "gold/00" / name):
            try:
                record = COLUMNS.read(COLUMNS.split(line, place), place, notes)
                ranges = (*record.arguments, record.connective_ranges)
                relations.append(record.relation(*map(tokens.parts, ranges)))
            except Unreadable as error:
                raise ArglinkError(f"{place}: {error}") from None
        set_parse(doc, relations)
        yield set_source(doc, name)


class _RawOffsets:
    """Maps offsets in the standoff layer's text, which has a space after every token."""

    def __init__(self, path: Path, doc: Doc) -> None:
        found = list(re.finditer(r"\S+", read_text(path)))
        for match, token in zip(found, doc, strict=False):
            if match[0] != token.text:
                raise ArglinkError(
                    f"{path}, character {match.start()}: found {match[0]!r} where the "
                    f"CoNLL-U file has {token.text!r}."
                )
        if len(found) != len(doc):
            raise ArglinkError(f"{path}: {len(found)} words, but {len(doc)} in the CoNLL-U file.")
        self.doc = doc
        self.starts = {match.start(): i for i, match in enumerate(found)}
        self.ends = {match.end(): i + 1 for i, match in enumerate(found)}

    def parts(self, ranges: Sequence[CharRange]) -> list[Span]:
        parts = []
        for first, last in ranges:
            start, end = self.starts.get(first), self.ends.get(last)
            if start is None or end is None or start >= end:
                raise Unreadable(f"'{first}..{last}' is not a range of whole words in the text.")
            parts.append(self.doc[start:end])
        return parts
