"""From a passage's scores to each argument's referent."""

from __future__ import annotations

from collections.abc import Sequence

import numpy

from ...text.words import Extent
from .mentions import Form
from .network import Resolution

#: A fuller name replaces a short one if its entity and its edges are this likely to be right.
_FULLER = 0.5


def choose_referents(
    result: Resolution, texts: Sequence[str], threshold: float
) -> list[Extent | None]:
    """For each query the fullest form of its name, or else what describes it, or None.

    All the mentions of an entity are right, so each gets the probability of the others too.
    """
    chosen: list[Extent | None] = [None] * len(result.queries)
    referents = result.referents[:, :-1].exp().cpu().numpy()
    if not len(answered := numpy.flatnonzero(referents.sum(-1) >= threshold)):
        return chosen
    anchors, same = result.anchors.cpu().numpy(), result.same.cpu().numpy()
    forms, edges = result.forms.exp().cpu().numpy(), result.edges.exp().cpu().numpy()
    before, after = edges.argmax(-1)
    extents = list(zip((anchors - before).tolist(), (anchors + after + 1).tolist(), strict=True))
    clean = edges.max(-1).prod(0) * result.mentions[result.anchors].sigmoid().cpu().numpy()
    spelt = [" ".join(texts[start:end]).casefold() for start, end in extents]
    spellings = numpy.unique(spelt, return_inverse=True)[1]
    is_name, is_description = (forms.argmax(-1) == form for form in (Form.NAME, Form.DESCRIPTION))
    alike = numpy.maximum(same, spellings[:, None] == spellings)

    queries = result.queries.tolist()
    for i in answered:
        own = referents[i]
        named = (own * is_name) @ alike
        # Where a pronoun's name is in doubt, its description may still be sure.
        described = (own * ~is_name) @ alike + named * forms[queries[i], Form.PRONOUN]
        if (sure := is_name & (named >= threshold) & (own > 0)).any():
            best = int((sure * (named + own) * clean).argmax())
            fuller = is_name & (same[best] >= _FULLER) & (clean >= _FULLER) & (own > 0)
            best = _fullest(best, numpy.flatnonzero(fuller).tolist(), spelt)
        elif (sure := is_description & (described >= threshold) & (own > 0)).any():
            best = int((sure * (described + own)).argmax())
        else:
            continue
        chosen[i] = extents[best]
    return chosen


def _fullest(short: int, others: list[int], spelt: Sequence[str]) -> int:
    """The first of the longest names that have all the words of the short one."""
    needed = set(spelt[short].split())
    fuller = [i for i in others if needed < set(spelt[i].split())]
    return max(fuller, key=lambda i: spelt[i].count(" "), default=short)
