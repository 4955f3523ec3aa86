"""The page of errors: gold beside predicted, for each document on which they differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from spacy.training import Example

from ..evaluation.mistakes import Comparison, Mistake
from .key import key
from .page import Markup, element, page
from .results import article, contents, name_of
from .sheet import sheet
from .wording import counted


def render_errors(examples: Sequence[Example], title: str) -> str:
    articles, names = [], []
    totals: Counter[str] = Counter()
    marks: set[str] = set()
    for number, example in enumerate(examples, 1):
        comparison = Comparison(example.predicted, example.reference)
        if not (mistakes := comparison.mistakes()):
            continue
        totals.update(mistake.kind for mistake in mistakes)
        sides = (
            element("section", element("h3", heading), sheet(doc, marks, judge))
            for heading, doc, judge in (
                ("Gold", example.reference, comparison.is_missed),
                ("Predicted", example.predicted, comparison.is_spurious),
            )
        )
        names.append(name_of(example.reference, number))
        content = element("div", sides, class_="sides"), _mistakes(mistakes)
        articles.append(article(len(names), names[-1], counted(len(mistakes), "error"), *content))
    summary = f"Errors in {len(names):,} of {counted(len(examples), 'document')}."
    header = element("header", element("h1", title), element("p", summary), key(marks))
    return page(title, [header, _totals(totals), contents(names)], articles)


def _totals(totals: Mapping[str, int]) -> str:
    ranked = sorted(totals.items(), key=lambda item: -item[1])
    return _table(["Error", "Count"], ([kind, f"{n:,}"] for kind, n in ranked)) if totals else ""


def _mistakes(mistakes: Sequence[Mistake]) -> Markup:
    rows = ([m.kind, m.where, m.gold, m.predicted] for m in mistakes)
    return _table(["Error", "At", "Gold", "Predicted"], rows)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Markup:
    head = element("tr", (element("th", cell) for cell in header))
    body = (element("tr", (element("td", cell) for cell in row)) for row in rows)
    return element("table", element("thead", head), element("tbody", body), class_="errors")
