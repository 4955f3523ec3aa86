"""The texts that our news labels refer to, rebuilt from the public corpora.

The labels count the tokens made here, so the tokens must never change. The spacing may.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..corpora.events.cat import CatDocument, CatToken, read_cat
from ..errors import ArglinkError
from ..io.files import read_text
from ..io.json_text import read_json_lines

#: For each source but RAMS: its corpus in `corpora.yml`, and where a document's file is.
_FILES = {
    "ecb+": ("eventstoryline", "ECB+_LREC2014/ECB+/*/{}.xml"),
    "meantime": ("meantime", "data/*/intra_cross-doc_annotation/corpus_*/{}_*.xml"),
    "timeset": ("timeset", "data/brat/dev/{}.txt"),
}

_ECB_SENTENCES = "eventstoryline/ECB+_LREC2014/ECBplus_coreference_sentences.csv"

_TOKEN = re.compile(
    r"(?:[A-Za-z]\.){2,}|\d+(?:[.,:]\d+)+\w*|['’]s\b|n['’]t\b|\w+?(?=n['’]t\b)|\w+|``|''|--|\S"
)
_ADDRESS = re.compile(r"\W*(https? ?:|www ?\.)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?]\W*$")
#: Guesses at the spacing of a sentence that its corpus stores as tokens, in this order.
_SPACING = [
    (r"(?<=\w) ([’']) (s|t|re|ve|ll|d|m)\b", r"\1\2"),
    (r" (n['’]t|['’](?:s|re|ve|ll|d|m))(?= |$)", r"\1"),
    (r"(?<=\d) , (?=\d{3}\b)", ","),
    (r"(?<=\d) ([.:/]) (?=\d)", r"\1"),
    (r"\b([A-Za-z]) \. (?=[A-Za-z] \.)", r"\1."),
    (r"(?<=\w) - (?=\w)", "-"),
    (r" ([.,;:!?%)\]”’]|''(?!\w))", r"\1"),
    (r"([(\[$£€“‘]|``) ", r"\1"),
    (r'(^| )" ([^"]*?) "(?=\W|$)', r'\1"\2"'),
    (r'(?<=[.,!?]) "$', '"'),
    (r'^" ', '"'),
    (r'(^| )("\w[^"]*[.,!?]) " ', r'\1\2" '),
]


@dataclass(frozen=True)
class Article:
    text: str
    tokens: list[str]

    @cached_property
    def starts(self) -> list[int]:
        starts, end = [], 0
        for token in self.tokens:
            starts.append(self.text.index(token.strip(), end))
            end = starts[-1] + len(token.strip())
        return starts

    def characters(self, first: int, last: int) -> tuple[int, int]:
        return self.starts[first], self.starts[last] + len(self.tokens[last].strip())


@dataclass(frozen=True)
class CatArticle(Article):
    """An article of ECB+ or MEANTIME, with the labels that its corpus gives it."""

    labels: CatDocument
    kept: list[CatToken]  # all but those of a line that gives the article's address

    def locate(self, tokens: Sequence[CatToken]) -> tuple[int, int] | None:
        """The characters from the first of the tokens to the last; None if the text has none."""
        found = [self._ranges[token] for token in tokens if token in self._ranges]
        return (min(found)[0], max(found)[1]) if found else None

    @cached_property
    def _ranges(self) -> dict[CatToken, tuple[int, int]]:
        ranges: dict[CatToken, tuple[int, int]] = {}
        end = 0
        for token in self.kept:
            for number, word in enumerate(token.text.split()):
                start = self.text.index(word, end)
                end = start + len(word)
                ranges[token] = (ranges[token][0] if number else start), end
        return ranges


class Articles:
    """The documents in a folder of fetched corpora."""

    def __init__(self, assets: Path) -> None:
        self.assets = assets

    def find(self, source: str, document: str) -> Article:
        if source == "rams":
            if (sentences := self._passages.get(document)) is None:
                raise ArglinkError(f"{self.assets / 'rams'} has no training record {document}.")
            text = _running_text([" ".join(sentence) for sentence in sentences])
            return Article(text, [token for sentence in sentences for token in sentence])
        if source == "timeset":
            text = read_text(self._path(source, document)).strip()
            return Article(text, _TOKEN.findall(text))
        return self.find_cat(source, document)

    def find_cat(self, source: str, document: str) -> CatArticle:
        labels = read_cat(self._path(source, document))
        lines, kept = [], []
        for sentence in labels.sentences():
            line = " ".join(token.text for token in sentence if token.text)
            if line and not _ADDRESS.match(line):
                lines.append(line)
                kept += sentence
        return CatArticle(_running_text(lines), _TOKEN.findall(" ".join(lines)), labels, kept)

    def cat_documents(self, source: str) -> list[str]:
        """The names that `find_cat` takes. In ECB+, a name starts with its topic and `_`."""
        corpus, pattern = _FILES[source]
        stems = [path.stem for path in (self.assets / corpus).glob(pattern.format("[0-9]*"))]
        if not stems:
            raise ArglinkError(f"{self.assets / corpus} has no {pattern.format('*')}.")
        return sorted(stem if source == "ecb+" else stem.split("_")[0] for stem in stems)

    @cached_property
    def ecb_sentences(self) -> dict[str, set[int]]:
        """For the documents of ECB+ that have any, the sentences whose labels are complete."""
        _, *rows = csv.reader(read_text(self.assets / _ECB_SENTENCES).splitlines())
        sentences: dict[str, set[int]] = {}
        for topic, stem, sentence in rows:
            sentences.setdefault(f"{topic}_{stem}", set()).add(int(sentence))
        return sentences

    def _path(self, source: str, document: str) -> Path:
        corpus, pattern = _FILES[source]
        if (path := next((self.assets / corpus).glob(pattern.format(document)), None)) is None:
            raise ArglinkError(f"{self.assets / corpus} has no {pattern.format(document)}.")
        return path

    @cached_property
    def _passages(self) -> dict[str, list[list[str]]]:
        records = read_json_lines(self.assets / "rams/data/train.jsonlines")
        return {record["doc_key"]: record["sentences"] for _, record in records}


def _running_text(sentences: list[str]) -> str:
    """A sentence without a closing sign, such as a headline, gets a paragraph of its own."""
    text = ""
    for sentence in sentences:
        for pattern, replacement in _SPACING:
            sentence = re.sub(pattern, replacement, sentence)
        text += sentence + (" " if _SENTENCE_END.search(sentence) else "\n\n")
    return text.rstrip()
