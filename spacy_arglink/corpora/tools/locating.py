"""Finding a graph's spans in its text, however the tool counted characters."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from ..characters import CharRange, OffsetConvention, is_inside_word, offset_conventions, trim
from ..notes import Notes
from .graphs import Graph, Mention


def locate(graphs: Sequence[Graph], notes: Notes) -> Iterator[dict[str, list[CharRange]]]:
    """For each graph, the mentions that the text bears out, with their parts as indices into it.

    Quotes decide for each document. Word boundaries are weak evidence, so the whole file votes.
    """
    votes: Counter[str] = Counter()
    trials = [list(_tried(graph)) for graph in graphs]
    for graph, tried in zip(graphs, trials, strict=True):
        if not _is_quoted(graph):
            fits = {convention.differences: n for convention, n in tried}
            for difference in {difference for differences in fits for difference in differences}:
                votes[difference] += max(
                    n for differences, n in fits.items() if difference in differences
                )
                votes[difference] -= max(
                    n for differences, n in fits.items() if difference not in differences
                )
    for graph, tried in zip(graphs, trials, strict=True):
        if _is_quoted(graph):
            convention = max(tried, key=lambda entry: entry[1])[0]
        else:
            convention = max(
                (c for c, _ in tried), key=lambda c: sum(votes[h] for h in c.differences)
            )
            for other, _ in tried:
                open_question = len(other.differences) == 1 and not votes[other.differences[0]]
                if open_question and _differ(graph, other, tried[0][0]):
                    cause = f"documents whose offsets may {other.differences[0]}, read as if not"
                    notes.add(cause, graph.place)
        if convention.differences:
            notes.add(
                f"documents whose offsets {' and '.join(convention.differences)}", graph.place
            )
        yield _locate(graph, convention, notes)


def _is_quoted(graph: Graph) -> bool:
    return any(mention.quote for mention in graph.mentions.values())


def _tried(graph: Graph) -> Iterator[tuple[OffsetConvention, int]]:
    """Each counting, with the number of mentions that fit it."""
    quoted, mentions = _is_quoted(graph), graph.mentions.values()
    for convention in offset_conventions(graph.text, all_kinds=quoted):
        yield convention, (fitting := sum(_fits(m, graph.text, convention) for m in mentions))
        if quoted and fitting == len(mentions):
            return


def _differ(graph: Graph, one: OffsetConvention, other: OffsetConvention) -> bool:
    return any(_parts(m, one) != _parts(m, other) for m in graph.mentions.values())


def _locate(graph: Graph, convention: OffsetConvention, notes: Notes) -> dict[str, list[CharRange]]:
    text = graph.text
    located = {}
    for name, mention in graph.mentions.items():
        parts = _parts(mention, convention)
        if parts is None:
            offsets = ";".join(f"{start}-{end}" for start, end in mention.parts)
            notes.drop(
                "spans dropped: their offsets are no range in the text",
                f"{mention.place}: {offsets}, in {len(text):,} characters",
            )
        elif mention.quote is not None and not _fits(mention, text, convention):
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
            located[name] = _across_lines(text, sorted(trimmed))
        else:
            notes.drop("spans dropped: they hold only whitespace", mention.place)
    return located


def _across_lines(text: str, parts: list[CharRange]) -> list[CharRange]:
    """brat cuts a span at each line break, which does not make it discontinuous."""
    joined = parts[:1]
    for start, end in parts[1:]:
        if (gap := text[joined[-1][1] : start]).isspace() and gap.splitlines() != [gap]:
            joined[-1] = joined[-1][0], end
        else:
            joined.append((start, end))
    return joined


def _parts(mention: Mention, convention: OffsetConvention) -> list[CharRange] | None:
    parts = [found for part in mention.parts if (found := convention.locate(part))]
    return parts if len(parts) == len(mention.parts) else None


def _fits(mention: Mention, text: str, convention: OffsetConvention) -> bool:
    """Without a quote, the only evidence is that a span starts and ends with a word."""
    if (parts := _parts(mention, convention)) is None:
        return False
    if mention.quote is None:
        edges = [edge for part in parts for edge in trim(text, part) or ()]
        return not any(is_inside_word(text, edge) for edge in edges)
    found = _plain("".join(text[start:end] for start, end in parts))
    # Label Studio writes a line break in a quote as a backslash and an n.
    return found in (_plain(mention.quote), _plain(mention.quote.replace("\\n", " ")))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(text.split()))
