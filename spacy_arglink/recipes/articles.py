"""The texts that our news labels refer to, rebuilt from the public corpora.

The labels count the tokens made here, so the tokens must never change. The spacing may.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

from ..errors import ArglinkError
from ..io.files import read_text
from ..io.json_text import read_json_lines

#: For each source but RAMS: its corpus in `corpora.yml`, and where a document's file is.
_FILES = {
    "ecb+": ("eventstoryline", "ECB+_LREC2014/ECB+/*/{}.xml"),
    "meantime": ("meantime", "data/*/intra_cross-doc_annotation/corpus_*/{}_*.xml"),
    "timeset": ("timeset", "data/brat/dev/{}.txt"),
}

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
        corpus, pattern = _FILES[source]
        if (path := next((self.assets / corpus).glob(pattern.format(document)), None)) is None:
            raise ArglinkError(f"{self.assets / corpus} has no {pattern.format(document)}.")
        if source == "timeset":
            return Article(text := read_text(path).strip(), _TOKEN.findall(text))
        lines = [line for line in cat_sentences(path) if line and not _ADDRESS.match(line)]
        return Article(_running_text(lines), _TOKEN.findall(" ".join(lines)))

    @cached_property
    def _passages(self) -> dict[str, list[list[str]]]:
        records = read_json_lines(self.assets / "rams/data/train.jsonlines")
        return {record["doc_key"]: record["sentences"] for _, record in records}


def cat_sentences(path: Path) -> Iterator[str]:
    """Each sentence of a file in CAT XML, with spaces between its tokens."""
    try:
        tokens = ElementTree.parse(path).findall("token")
    except ElementTree.ParseError as error:
        raise ArglinkError(f"{path}: not valid XML: {error}.") from None
    for _, sentence in groupby(tokens, lambda token: token.get("sentence")):
        yield " ".join(word for token in sentence for word in (token.text or "").split())


def _running_text(sentences: list[str]) -> str:
    """A sentence without a closing sign, such as a headline, gets a paragraph of its own."""
    text = ""
    for sentence in sentences:
        for pattern, replacement in _SPACING:
            sentence = re.sub(pattern, replacement, sentence)
        text += sentence + (" " if _SENTENCE_END.search(sentence) else "\n\n")
    return text.rstrip()
