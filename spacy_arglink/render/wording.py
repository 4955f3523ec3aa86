"""Counts, scores, statuses and quotations in a reader's words."""

from __future__ import annotations

from collections.abc import Mapping

from spacy.tokens import Span

from ..io.tables.excerpts import one_line

#: A result that scores less is shown as a weak guess.
WEAK_BELOW = 0.5

STATUS_NAMES = {"actual": "Happened", "negated": "Did not happen", "possible": "Possible"}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def two_places(score: float | None) -> str | None:
    return None if score is None else f"{score:.2f}"


def scored(label: str, score: float | None) -> str:
    return label if score is None else f"{label} {score:.2f}"


def is_weak(score: float | None) -> bool:
    return score is not None and round(score, 2) < WEAK_BELOW


def attribute_lines(attributes: Mapping[str, str] | None) -> list[str]:
    return [f"{name}: {value}" for name, value in (attributes or {}).items()]


def opening_words(span: Span, most: int = 6) -> str:
    return one_line(span) if len(span) <= most else f"{one_line(span[:most])} …"
