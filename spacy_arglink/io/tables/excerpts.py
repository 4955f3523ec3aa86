"""The sentences around a result, for a reader who has only its row."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable

from spacy.tokens import Doc, Span

from ...text.sentences import sentence_starts

#: The most tokens on each side of a span. Without a limit, the table of a text that has no
#: sentence ends would grow with the square of its length.
MARGIN = 100
_GAP = "…"


def one_line(span: Span) -> str:
    return " ".join(span.text.split())


class Excerpts:
    def __init__(self, doc: Doc) -> None:
        self.doc, self.bounds = doc, [*sentence_starts(doc), len(doc)]
        self.whole = set(self.bounds)

    def around(self, spans: Iterable[Span]) -> str:
        """The sentences that the spans touch, with an ellipsis wherever text is left out."""
        pieces: list[list[int]] = []
        for start, end in sorted(map(self.token_range, spans)):
            if pieces and start <= pieces[-1][1]:
                pieces[-1][1] = max(pieces[-1][1], end)
            else:
                pieces.append([start, end])
        text = f" {_GAP} ".join(one_line(self.doc[start:end]) for start, end in pieces)
        before, after = ("" if i in self.whole else _GAP for i in (pieces[0][0], pieces[-1][1]))
        return f"{before} {text} {after}".strip()

    def token_range(self, span: Span) -> tuple[int, int]:
        start = self.bounds[bisect_right(self.bounds, span.start) - 1]
        end = self.bounds[bisect_right(self.bounds, span.end - 1)]
        return max(start, span.start - MARGIN), min(end, span.end + MARGIN)
