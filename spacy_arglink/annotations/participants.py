"""Merging the arguments of an incident's mentions."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from spacy.tokens import Span

if TYPE_CHECKING:
    from .types import Argument

PRONOUNS = frozenset(
    {"i", "me", "my", "we", "us", "our", "you", "your", "he", "him", "his", "she", "her", "it"}
    | {"its", "they", "them", "their", "himself", "herself", "itself", "themselves", "there"}
    | {"who", "whom", "whose", "which", "that", "this", "these", "those"}
)
_ARTICLES = frozenset({"a", "an", "the"})


def distinct_participants(arguments: Iterable[Argument]) -> list[Argument]:
    """One argument for each role and participant, in the order of their first mentions.

    Counts are never added: "two people" and "five people" both stay, each with its own.
    """
    named = [
        replace(a, span=a.referent, referent=None, parts=None) if a.referent else a
        for a in arguments
    ]
    filled = {a.role for a in named if not _is_pronoun(a.span)}
    groups: list[list[Argument]] = []
    # Only mentions that end in the same word can be merged, so only those are compared.
    by_last_word: dict[tuple[str, ...], list[list[Argument]]] = {}
    for argument in named:
        if argument.role in filled and _is_pronoun(argument.span):
            continue
        similar = by_last_word.setdefault((argument.role, *_words(argument.span)[-1:]), [])
        group = next((g for g in similar if _same(g[0], argument)), None)
        if group is None:
            similar.append([argument])
            groups.append(similar[-1])
        else:
            group.append(argument)
            if _fullness(argument) > _fullness(group[0]):  # the best name stays in front
                group[0], group[-1] = group[-1], group[0]
    return [_merged(group) for group in groups]


def _same(first: Argument, second: Argument) -> bool:
    """Whether one ends as the other does, as "Okafor" and "Mayor Ada Okafor", or counts as many."""
    if first.quantity is not None and second.quantity is not None:
        return first.quantity == second.quantity
    shorter, longer = sorted((_words(first.span), _words(second.span)), key=len)
    return longer[len(longer) - len(shorter) :] == shorter


def _merged(group: list[Argument]) -> Argument:
    scores = [argument.score for argument in group if argument.score is not None]
    return replace(group[0], score=max(scores, default=None))


def _fullness(argument: Argument) -> tuple[bool, int]:
    return argument.quantity is not None, len(_words(argument.span))


def _words(span: Span) -> list[str]:
    words = [token.lower_ for token in span if not token.is_space]
    return words[1:] if len(words) > 1 and words[0] in _ARTICLES else words


def _is_pronoun(span: Span) -> bool:
    return span.text.lower() in PRONOUNS and span.text not in ("US", "WHO", "IT")
