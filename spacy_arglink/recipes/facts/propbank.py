"""The English Web Treebank in passages, with PropBank's predicates and their roles.

Every head reads these same passages, so the encoder's output for them is cached once.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import conllu
from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ...corpora.discourse.treebank import make_doc, read_sentences
from ...errors import ArglinkError
from ...io.files import read_lines, read_text
from ...io.jsonl_reader import set_source

#: A passage of this many words nearly always fits one window of the encoder.
MAX_WORDS = 250
# The columns of a gold_skel file. One column of brackets for each predicate follows the roleset.
_TAG, _ROLESET = 4, 7

Rows = list[list[str]]  # a sentence of a gold_skel file


@dataclass(frozen=True)
class Predicate:
    """A verb, noun or adjective. Auxiliaries are predicates too, such as `be.03`."""

    word: Span
    tag: str  # of the Penn Treebank
    roleset: str
    roles: Sequence[Span]  # each labelled with its role, such as ARGM-TMP


@dataclass(frozen=True)
class Passage:
    """Whole sentences of one document. `doc` has words, sentences and an id, and no gold."""

    doc: Doc
    genre: str  # weblog, newsgroup, email, answers or reviews
    first_sentence: int  # its number in the split, from 1
    syntax: Sequence[conllu.Token]  # for each token of `doc`; heads count within the sentence
    predicates: Sequence[Predicate] | None  # None where PropBank does not cover the passage


def read_passages(assets: Path, split: str, vocab: Vocab, notes: Counter[str]) -> Iterator[Passage]:
    """The passages of train, dev or test, from the folders `ewt` and `propbank` in `assets`."""
    treebank, number = assets / "ewt" / "not-to-release", 1
    for _, line in read_lines(treebank / "file-lists" / f"files.{split}"):
        genre, _, name = line.strip().removesuffix(".conllu").partition("/")
        sentences = read_sentences(treebank / "sources" / line.strip())
        syntax = [[word for word in each if isinstance(word["id"], int)] for each in sentences]
        path = assets / "propbank/data/google/ewt" / genre / "00" / f"{name}.gold_skel"
        skeleton = _read_skeleton(path, assets)
        for part, cut in enumerate(_cuts([len(words) for words in syntax]), 1):
            doc = set_source(make_doc(sentences[cut], vocab), f"ewt/{genre}/{name}/{part}")
            predicates = None
            if [len(rows) for rows in skeleton[cut]] == [len(words) for words in syntax[cut]]:
                pairs = zip(doc.sents, skeleton[cut], strict=True)
                predicates = [each for pair in pairs for each in _predicates(*pair, path)]
            else:
                notes["passages that PropBank does not cover"] += 1
            words = [word for sentence in syntax[cut] for word in sentence]
            yield Passage(doc, genre, number + cut.start, words, predicates)
        number += len(sentences)


def _cuts(lengths: Sequence[int]) -> Iterator[slice]:
    start = size = 0
    for i, length in enumerate(lengths):
        if size and size + length > MAX_WORDS:
            yield slice(start, i)
            start, size = i, 0
        size += length
    if size:
        yield slice(start, len(lengths))


def _read_skeleton(path: Path, assets: Path) -> list[Rows]:
    if not (assets / "propbank").is_dir():
        raise ArglinkError(f"{assets / 'propbank'} is missing. Fetch the corpus propbank.")
    if not path.exists():  # PropBank lacks some documents of dev and test
        return []
    blocks = re.split(r"\n\s*\n", read_text(path).strip())
    return [[line.split() for line in block.splitlines()] for block in blocks]


def _predicates(sentence: Span, rows: Rows, path: Path) -> Iterator[Predicate]:
    marked = [i for i, row in enumerate(rows) if row[_ROLESET : _ROLESET + 1] != ["-"]]
    if marked and any(len(row) != _ROLESET + 1 + len(marked) for row in rows):
        raise ArglinkError(
            f"{path}: expected a column for each of the {len(marked)} predicates "
            f"of the sentence {sentence.text!r}."
        )
    for column, i in enumerate(marked, _ROLESET + 1):
        roles, role, start = [], "", 0
        for position, row in enumerate(rows, sentence.start):
            if row[column].startswith("("):
                role, start = row[column].strip("(*)"), position
            if row[column].endswith(")") and role != "V":
                roles.append(Span(sentence.doc, start, position + 1, label=role))
        yield Predicate(sentence[i : i + 1], rows[i][_TAG], rows[i][_ROLESET], roles)
