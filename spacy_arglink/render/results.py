"""The page of results."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from spacy.tokens import Doc

from ..annotations.results import annotated_layers
from ..errors import ArglinkError
from ..io.jsonl import source_of
from .page import Markup, element, page
from .sheet import sheet

HINT = (
    "Choose a trigger or a relation to see its arguments, and point at it for the scores. "
    "Keys: Tab or the left and right arrows move, Enter chooses, Escape clears."
)


def render(docs: Doc | Iterable[Doc], *, title: str = "Events and relations") -> str:
    """One self-contained HTML page. A notebook shows it when it is a cell's value."""
    articles, names = [], []
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs, 1):
        if not isinstance(doc, Doc):
            raise ArglinkError(f"`render` takes Docs, such as nlp(text), not {type(doc).__name__}.")
        names.append(name_of(doc, number))
        articles.append(article(number, names[-1], _counts(doc), sheet(doc)))
    return page(title, element("p", HINT, class_="hint"), contents(names), articles)


def name_of(doc: Doc, number: int) -> str:
    name = source_of(doc).get("id")
    return f"Document {number}" if name is None else str(name)


def article(number: int, name: str, about: str, *content: str) -> Markup:
    heading = element("h2", name, " ", element("small", about), tabindex=-1)
    return element("article", heading, content, id=f"doc-{number}")


def contents(names: Sequence[str]) -> str:
    if len(names) < 5:
        return ""
    links = (element("a", name, href=f"#doc-{n}") for n, name in enumerate(names, 1))
    items = element("ol", (element("li", link) for link in links))
    return element(
        "details", element("summary", f"{len(names):,} documents"), element("nav", items)
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _counts(doc: Doc) -> str:
    layers = annotated_layers(doc).items()
    return ", ".join(counted(len(results), layer.result.noun) for layer, results in layers)
