"""The page of results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from spacy.tokens import Doc

from ..annotations.dates import get_reference_date
from ..annotations.results import annotated_layers
from ..errors import ArglinkError
from ..io.jsonl import source_of
from .key import key
from .page import Markup, element, page
from .sheet import sheet
from .table import PageTable
from .wording import counted


def render(docs: Doc | Iterable[Doc], *, title: str = "Events and relations") -> str:
    """One self-contained HTML page. A notebook shows it when it is a cell's value."""
    articles, names, table = [], [], PageTable()
    marks: set[str] = set()
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs, 1):
        if not isinstance(doc, Doc):
            raise ArglinkError(f"`render` takes Docs, such as nlp(text), not {type(doc).__name__}.")
        names.append(name_of(doc, number))
        story = _story() if table.add(doc, number) else ""
        articles.append(article(number, names[-1], _about(doc), story, sheet(doc, marks)))
    header = element("header", element("h1", title), key(marks))
    opening = [_shortcuts(table, names), header, table.markup(names), contents(names)]
    return page(title, opening, articles or [element("p", "There are no documents.")])


def name_of(doc: Doc, number: int) -> str:
    name = source_of(doc).get("id")
    return f"Document {number}" if name is None else str(name)


def article(number: int, name: str, about: str, *content: str) -> Markup:
    link = element("a", name, href=f"#doc-{number}")
    heading = element("h2", link, " ", element("small", about))
    return element("article", heading, content, id=f"doc-{number}")


def contents(names: Sequence[str]) -> str:
    if not _has_contents(names):
        return ""
    links = (element("a", name, href=f"#doc-{n}") for n, name in enumerate(names, 1))
    items = element("nav", element("ol", (element("li", link) for link in links)))
    return element("details", element("summary", f"{len(names):,} documents"), items, id="contents")


def _has_contents(names: Sequence[str]) -> bool:
    return len(names) >= 5


def _shortcuts(table: PageTable, names: Sequence[str]) -> str:
    """Links that stay on the screen, for a page that is longer than one article."""
    links = [element("a", "Table", href="#table")] if table.rows and len(names) > 1 else []
    links += [element("a", "Contents", href="#contents")] if _has_contents(names) else []
    return element("nav", links, id="shortcuts", aria_label="Shortcuts") if links else ""


def _story() -> Markup:
    """The script fills it. A page of one document has the same above its table instead."""
    return element("details", element("summary", "Timeline"), element("div"), class_="stories")


def _about(doc: Doc) -> str:
    numbers: Counter[str] = Counter()
    for layer, results in annotated_layers(doc).items():
        numbers[layer.result.noun] += len(results)
    counts = ", ".join(counted(number, noun) for noun, number in numbers.items())
    date = get_reference_date(doc)
    return " · ".join(filter(None, [date and f"written {date}", counts]))
