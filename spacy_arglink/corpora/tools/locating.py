"""Finding a graph's spans in its text, however the tool counted characters."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from ..characters import Counting, Range, countings, is_inside_word, trim
from ..notes import Notes
from .graphs import Graph, Mention


def locate(graphs: Sequence[Graph], notes: Notes) -> Iterator[dict[str, list[Range]]]:
    """For each graph, the mentions that the text bears out, with their parts as indices into it.

    Quotes decide for each document. Word boundaries are weak evidence, so the whole file votes.
    """
    votes: Counter[str] = Counter()
    trials = [list(_tried(graph)) for graph in graphs]
    for graph, tried in zip(graphs, trials, strict=True):
        if not _is_quoted(graph):
            fits = {counting.habits: n for counting, n in tried}
            for habit in {habit for habits in fits for habit in habits}:
                votes[habit] += max(n for habits, n in fits.items() if habit in habits)
                votes[habit] -= max(n for habits, n in fits.items() if habit not in habits)
    for graph, tried in zip(graphs, trials, strict=True):
        if _is_quoted(graph):
            counting = max(tried, key=lambda entry: entry[1])[0]
        else:
            counting = max((c for c, _ in tried), key=lambda c: sum(votes[h] for h in c.habits))
            for other, _ in tried:
                open_question = len(other.habits) == 1 and not votes[other.habits[0]]
                if open_question and _differ(graph, other, tried[0][0]):
                    cause = f"documents whose offsets may {other.habits[0]}, read as if not"
                    notes.add(cause, graph.place)
        if counting.habits:
            notes.add(f"documents whose offsets {' and '.join(counting.habits)}", graph.place)
        yield _locate(graph, counting, notes)


def _is_quoted(graph: Graph) -> bool:
    return any(mention.quote for mention in graph.mentions.values())


def _tried(graph: Graph) -> Iterator[tuple[Counting, int]]:
    """Each counting, with the number of mentions that fit it."""
    quoted, mentions = _is_quoted(graph), graph.mentions.values()
    for counting in countings(graph.text, quoted=quoted):
        yield counting, (fitting := sum(_fits(m, graph.text, counting) for m in mentions))
        if quoted and fitting == len(mentions):
            return


def _differ(graph: Graph, one: Counting, other: Counting) -> bool:
    return any(_parts(m, one) != _parts(m, other) for m in graph.mentions.values())


def _locate(graph: Graph, counting: Counting, notes: Notes) -> dict[str, list[Range]]:
    text = graph.text
    located = {}
    for name, mention in graph.mentions.items():
        parts = _parts(mention, counting)
        if parts is None:
            offsets = ";".join(f"{start}-{end}" for start, end in mention.parts)
            notes.drop(
                "spans dropped: their offsets are no range in the text",
                f"{mention.place}: {offsets}, in {len(text):,} characters",
            )
        elif mention.quote is not None and not _fits(mention, text, counting):
            found = " ".join(text[start:end] for start, end in parts)
            notes.drop(
                "spans dropped: their offsets do not match their quoted text",
                f"{mention.place}: the text there is {found[:60]!r}, not {mention.quote[:60]!r}",
            )
        elif trimmed := [kept for part in parts if (kept := trim(text, part))]:
            if trimmed != parts:
                notes["spans trimmed of whitespace"] += 1
            if mention.quote is None and any(is_inside_word(text, i) for i in trimmed[0]):
                notes.add(
                    "spans kept that cut a word, and have no quote to check that against",
                    f"{mention.place}: {text[slice(*trimmed[0])][:60]!r}",
                )
            located[name] = sorted(trimmed)
        else:
            notes.drop("spans dropped: they hold only whitespace", mention.place)
    return located


def _parts(mention: Mention, counting: Counting) -> list[Range] | None:
    parts = [found for part in mention.parts if (found := counting.locate(part))]
    return parts if len(parts) == len(mention.parts) else None


def _fits(mention: Mention, text: str, counting: Counting) -> bool:
    """Without a quote, the only evidence is that a span starts and ends with a word."""
    if (parts := _parts(mention, counting)) is None:
        return False
    if mention.quote is None:
        edges = [edge for part in parts for edge in trim(text, part) or ()]
        return not any(is_inside_word(text, edge) for edge in edges)
    found = _plain("".join(text[start:end] for start, end in parts))
    # Label Studio writes a line break in a quote as a backslash and an n.
    return found in (_plain(mention.quote), _plain(mention.quote.replace("\\n", " ")))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(text.split()))
