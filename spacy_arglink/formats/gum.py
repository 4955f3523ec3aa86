"""GUM (Zeldes, 2017) with its discourse layer GDTB (Liu et al., 2024), in the upstream layout."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import conllu
from conllu.exceptions import ParseException
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..annotations import KINDS, KINDS_WITH_SENSE, DiscourseRelation
from ..errors import ArglinkError
from ..files import read_lines, read_text

STANDOFF = Path("rst/gdtb/pdtb")
SPLITS = ("train", "dev", "test")

# Columns of the PDTB-3 standoff format.
_KIND, _CONNECTIVE, _SENSES, _ARG1, _ARG2, _COLUMNS = 0, 7, (8, 9, 11, 12), 14, 20, 34
_CLASSES = ("Comparison", "Contingency", "Expansion", "Temporal")
_MISSPELT = {"Cmparison.Concession": "Comparison.Concession"}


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
        doc = _read_conllu(root / "dep" / f"{name}.conllu", vocab)
        tokens = _RawOffsets(root / STANDOFF / "raw/00" / name, doc)
        relations = []
        for place, line in read_lines(root / STANDOFF / "gold/00" / name):
            try:
                relations.append(_read_relation(line, tokens, notes))
            except ValueError as error:
                raise ArglinkError(f"{place}: {error}") from None
        doc._.discourse_relations = relations
        yield doc


def _read_conllu(path: Path, vocab: Vocab) -> Doc:
    words, spaces = [], []
    starts: list[bool | int | None] = []
    try:
        sentences = conllu.parse("\n".join(re.split(r"\r\n?|\n", read_text(path))))
    except ParseException as error:
        raise ArglinkError(f"{path}: not CoNLL-U: {error}") from None
    for sentence in sentences:
        fused_until, space_after_fused = 0, True
        for token in sentence:
            number = token["id"]
            space = (token.get("misc") or {}).get("SpaceAfter") != "No"
            if isinstance(number, int):
                words.append(token["form"])
                starts.append(number == 1)
                if number <= fused_until:
                    space = number == fused_until and space_after_fused
                spaces.append(space)
            elif number[1] == "-":  # a multiword range; the other tuples are empty nodes
                fused_until, space_after_fused = number[2], space
    return Doc(vocab, words=words, spaces=spaces, sent_starts=starts)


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

    def argument(self, field: str) -> tuple[Span, list[Span] | None]:
        """The covering span of `3..10;15..20`, and its parts if there are several."""
        parts = []
        for piece in field.split(";"):
            match = re.fullmatch(r"(\d+)\.\.(\d+)", piece.strip())
            start = self.starts.get(int(match[1])) if match else None
            end = self.ends.get(int(match[2])) if match else None
            if start is None or end is None or start >= end:
                raise ValueError(f"{piece!r} is not a range of whole words in the raw text.")
            parts.append(self.doc[start:end])
        cover = self.doc[min(part.start for part in parts) : max(part.end for part in parts)]
        return cover, parts if len(parts) > 1 else None


def _read_relation(line: str, tokens: _RawOffsets, notes: Counter[str]) -> DiscourseRelation:
    fields = [field.strip() for field in line.split("|")]
    if len(fields) < _COLUMNS:
        raise ValueError(f"expected {_COLUMNS} columns separated by '|', found {len(fields)}.")
    kind, senses = fields[_KIND], []
    for sense in filter(None, (fields[column] for column in _SENSES)):
        if sense in _MISSPELT:
            notes["misspelt senses corrected"] += 1
            senses.append(_MISSPELT[sense])
        elif sense in KINDS and sense not in KINDS_WITH_SENSE:
            if sense != kind:
                notes["kinds taken from the sense column, which disagreed"] += 1
            kind = sense
        elif sense.split(".")[0] in _CLASSES:
            senses.append(sense)
        else:
            raise ValueError(f"the sense {sense!r} starts with none of {', '.join(_CLASSES)}.")
    arg1, arg1_parts = tokens.argument(fields[_ARG1])
    arg2, arg2_parts = tokens.argument(fields[_ARG2])
    return DiscourseRelation(
        arg1=arg1,
        arg2=arg2,
        arg1_parts=arg1_parts,
        arg2_parts=arg2_parts,
        kind=kind,
        sense=senses[0] if senses else None,
        gold_senses=senses or None,
        connective=None if fields[_CONNECTIVE] in ("", "_") else fields[_CONNECTIVE],
    )
