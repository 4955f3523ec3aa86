"""From character offsets, as other programs count them, to tokens."""

from __future__ import annotations

import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import cast

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..errors import ArglinkError
from ..io.jsonl_reader import make_doc

CharRange = tuple[int, int]  # end exclusive

# Thai, Lao, Burmese, Khmer, kana and Han, which put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True)
class OffsetConvention:
    """One way of counting a text's characters."""

    differences: tuple[str, ...]  # how it differs from Python's
    indices: Sequence[int]  # for each offset, the index into the text

    def locate(self, part: CharRange) -> CharRange | None:
        start, end = part
        if not 0 <= start < end < len(self.indices):
            return None
        return self.indices[start], self.indices[end]


def offset_conventions(text: str, *, all_kinds: bool) -> Iterator[OffsetConvention]:
    """Python's first. Those that leave no trace in the text are tried only with `all_kinds`."""
    yield OffsetConvention((), range(len(text) + 1))
    # What each difference adds to a character's count. One of each group may apply.
    line_ends: dict[str, Callable[[int], int]] = {}
    units: dict[str, Callable[[int], int]] = {}
    accents: dict[str, Callable[[int], int]] = {}
    if "\r\n" in text:
        line_ends["count CRLF as one character"] = lambda i: -(text[i - 1 : i + 1] == "\r\n")
    elif all_kinds and "\n" in text:
        line_ends["count a line end as two characters"] = lambda i: text[i] == "\n"
    if max(text, default="") > "\uffff":
        units["count UTF-16 units"] = lambda i: text[i] > "\uffff"
    if all_kinds and not text.isascii():
        units["count UTF-8 bytes"] = lambda i: len(text[i].encode()) - 1
    if not unicodedata.is_normalized("NFC", text):
        accents["count no combining marks"] = lambda i: -bool(unicodedata.combining(text[i]))
    marks = {
        "count a byte order mark": lambda i: i == 0,
        "count the three bytes of a byte order mark": lambda i: 3 * (i == 0),
    }
    groups = [line_ends, units, accents, marks if all_kinds else {}]
    extras = {name: extra for group in groups for name, extra in group.items()}
    choices = (tuple(filter(None, names)) for names in product(*(["", *g] for g in groups)))
    for differences in sorted(filter(None, choices), key=len):
        widths = (1 + sum(extras[name](i) for name in differences) for i in range(len(text)))
        indices = [i for i, width in enumerate(widths) for _ in range(width)]
        # An array, as `locate` holds those of a whole file at once.
        yield OffsetConvention(differences, array("I", [*indices, len(text)]))


def is_inside_word(text: str, index: int) -> bool:
    around = text[index - 1 : index + 1]
    return 0 < index < len(text) and around.isalnum() and not _UNSPACED.search(around)


def trim(text: str, part: CharRange) -> CharRange | None:
    """Without the whitespace at its ends; None if nothing is left."""
    start, end = part
    piece = text[start:end]
    return (end - len(piece.lstrip()), start + len(piece.rstrip())) if piece.strip() else None


def tokenize(
    text: str, cuts: Collection[int], nlp: Language, notes: Counter[str], place: str
) -> Doc:
    """A Doc with a token boundary at each of the `cuts`."""
    tokens = make_doc(text, nlp, place)
    if tokens.text != text:
        raise ArglinkError(f"{place}: the tokenizer of {nlp.lang!r} changes this text. Try xx.")
    words: list[str] = []
    spaces: list[bool] = []
    for token in tokens:
        word = token.text
        inner = [i for i in range(1, len(word)) if token.idx + i in cuts]
        if inner:
            notes["tokens split where an annotation starts or ends"] += 1
        words += [word[start:end] for start, end in pairwise([0, *inner, len(word)])]
        spaces += [*[False] * len(inner), bool(token.whitespace_)]
    return Doc(nlp.vocab, words=words, spaces=spaces)


def spans_at(doc: Doc, parts: Iterable[CharRange]) -> list[Span]:
    """For trimmed ranges whose ends were among the `cuts` of `tokenize`."""
    return [cast(Span, doc.char_span(*part)) for part in parts]
