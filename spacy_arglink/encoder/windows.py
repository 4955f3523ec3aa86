"""Words to wordpieces, and wordpieces to windows that respect sentences and lose nothing."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

import numpy
from tokenizers import Tokenizer

from ..text.words import Indices, Words

_NO_SPACE_BEFORE = re.compile(r"[-,.;:!?%)\]}”’]+|['’](?:s|re|m|ve|ll|d)|n['’]t", re.IGNORECASE)
_NO_SPACE_AFTER = frozenset("-([{“‘$£€")


@dataclass(frozen=True)
class Window:
    """One input sequence of the encoder."""

    ids: Indices  # (pieces,), with the special tokens
    tokens: Indices  # (pieces,), the Doc token of each piece, or -1 for a special token


class Windower:
    """Cuts documents into windows of at most `size` wordpieces.

    With a `mask_id`, a mask token stands between sentences, where a connective would, and counts
    as a piece of the word before it. Its output state says how the two sentences relate.
    """

    def __init__(
        self, tokenizer: Tokenizer, size: int, unknown_id: int, mask_id: int | None = None
    ) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self.size = size
        self.unknown_id = unknown_id
        self.mask_id = mask_id
        probe = tokenizer.encode("a")
        plain = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self.prefix, self.suffix = probe.ids[: plain[0]], probe.ids[plain[-1] + 1 :]
        self.room = size - len(self.prefix) - len(self.suffix)

    def __call__(self, words: Words) -> list[Window]:
        if not len(words):
            return []
        texts = [t for s in words.sentences() for t in _in_usual_case(words.texts[slice(*s)])]
        pieces = self.pieces(texts, set(words.bounds.tolist()))
        if self.mask_id is not None:
            for start in words.bounds[1:-1]:
                pieces[start - 1] = [*pieces[start - 1], self.mask_id]
        lengths = [len(word) for word in pieces]
        ids = numpy.concatenate(pieces)
        tokens = numpy.repeat(words.tokens, lengths)
        word_bounds = numpy.cumsum([0, *lengths])
        before, after = [-1] * len(self.prefix), [-1] * len(self.suffix)
        return [
            Window(
                numpy.array([*self.prefix, *ids[start:end], *self.suffix], dtype="int64"),
                numpy.array([*before, *tokens[start:end], *after], dtype="int64"),
            )
            for start, end in cut(len(ids), self.room, [word_bounds[words.bounds], word_bounds])
        ]

    def pieces(self, texts: Sequence[str], bounds: Container[int] = ()) -> list[list[int]]:
        """Each word's wordpieces. `bounds` are the positions between sentences.

        Spaces are put back by rule and not read from the Doc, so a tokenized corpus and
        raw text look the same to the encoder.
        """
        spaced = list(_spaced(texts, bounds))
        # Read a literal "</s>" as plain text. Pickling loses this flag, so set it on each call.
        self.tokenizer.encode_special_tokens = True
        known = {
            text: self.tokenizer.encode(text, add_special_tokens=False).ids or [self.unknown_id]
            for text in set(spaced)
        }
        return [known[text] for text in spaced]


def _spaced(texts: Sequence[str], bounds: Container[int]) -> Iterator[str]:
    """Each word, after a space if English puts one there."""
    in_quote = after_opening = False
    for i, text in enumerate(texts):
        tight = after_opening or bool(_NO_SPACE_BEFORE.fullmatch(text))
        after_opening = text in _NO_SPACE_AFTER
        if text == '"':
            # Straight marks alternate. One at a sentence's edge corrects the count.
            in_quote = after_opening = i in bounds or not (in_quote or i + 1 in bounds)
            tight = tight or not in_quote
        word = " ".join(text.split())  # a merged token can hold line breaks
        yield word if tight else f" {word}"


def _in_usual_case(sentence: list[str]) -> list[str]:
    """Lowercase a sentence in capitals, whose wordpieces the encoder would hardly know."""
    if not " ".join(sentence).isupper() or sum(w.isalpha() and len(w) > 1 for w in sentence) < 2:
        return sentence
    first = next(i for i, word in enumerate(sentence) if word.isupper())
    return [word.capitalize() if i == first else word.lower() for i, word in enumerate(sentence)]


def cut(length: int, room: int, boundaries: Sequence[Indices]) -> list[tuple[int, int]]:
    """Cover `range(length)` with stretches of at most `room`, and of about the same size.

    `boundaries` lists the positions to cut at, best kind first. A stretch ends at the best kind
    within its reach, or anywhere if there is none.
    """
    stretches = []
    start = 0
    while start < length:
        left = length - start
        needed = -(-left // room)
        end = ideal = start + -(-left // needed)
        for positions in boundaries:
            low, high = positions.searchsorted([start, start + room], side="right")
            if low < high:
                reachable = positions[low:high]
                end = int(reachable[numpy.abs(reachable - ideal).argmin()])
                break
        stretches.append((start, end))
        start = end
    return stretches
