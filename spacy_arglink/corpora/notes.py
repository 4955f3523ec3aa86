"""What a conversion adjusted or dropped, and where."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

PLACES_SHOWN = 10


class Notes(Counter[str]):
    """Counts by cause."""

    def __init__(self) -> None:
        super().__init__()
        self.places: dict[str, list[str]] = {}
        #: How an input that can be read in several ways was read.
        self.readings: list[str] = []
        #: Whether any annotation was lost.
        self.dropped = False

    def add(self, cause: str, place: str | None) -> None:
        self[cause] += 1
        self.places.setdefault(cause, []).extend([place] if place else [])

    def drop(self, cause: str, place: str | None = None) -> None:
        """Note the loss of an annotation."""
        self.dropped = True
        self.add(cause, place)

    def lines(self) -> list[str]:
        lines = []
        for cause, count in self.most_common():
            places = self.places.get(cause, [])
            shown = places[:PLACES_SHOWN]
            if more := len(places) - len(shown):
                shown.append(f"and {more:,} more")
            lines += [*count_lines([(cause, count)]), *(f"{'':14}{place}" for place in shown)]
        return lines


def count_lines(counts: Iterable[tuple[str, int]]) -> list[str]:
    return [f"{count:>11,} {what}" for what, count in counts]
