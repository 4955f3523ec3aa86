"""Sentence splitters against treebanks' breaks: python benchmarks/sentences.py --help."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Annotated

import conllu
import typer

from spacy_arglink.corpora.conversion import blank
from spacy_arglink.corpora.discourse.gum import read_splits
from spacy_arglink.text.sentences import ensure_sentences

Splitter = Callable[[str], Iterable[str]]
Document = list[tuple[bool, str]]  # each sentence, and whether it opens a paragraph
GROWTH = 8


def rule() -> Splitter:
    nlp = blank("en")

    def split(text: str) -> Iterable[str]:
        ensure_sentences(doc := nlp.make_doc(text))
        return [sentence.text for sentence in doc.sents]

    return split


def pysbd() -> Splitter:
    from pysbd import Segmenter

    return Segmenter(language="en", clean=False).segment


def sentencex() -> Splitter:
    from sentencex import segment

    return lambda text: segment("en", text)


def syntok() -> Splitter:
    from syntok.segmenter import analyze

    def split(text: str) -> Iterable[str]:
        starts = [sentence[0].offset for paragraph in analyze(text) for sentence in paragraph]
        return [text[a:b] for a, b in zip([0, *starts[1:]], [*starts[1:], None], strict=True)]

    return split


SPLITTERS = {make.__name__: make for make in (rule, pysbd, sentencex, syntok)}


def read(paths: Iterable[Path]) -> Iterator[Document]:
    for path in paths:
        # Only the comments are needed, and parsing the tokens would take most of the time.
        comments = re.sub(r"(?m)^\d.*\n", "", path.read_text("utf-8"))
        yield [
            (any(key.startswith("newpar") for key in sentence.metadata), sentence.metadata["text"])
            for sentence in conllu.parse(comments)
        ]


def join(document: Document, paragraph_break: str) -> str:
    return "".join((paragraph_break if opens else " ") + text for opens, text in document).strip()


def breaks(sentences: Iterable[str]) -> set[int]:
    """Positions count no whitespace, which splitters treat differently."""
    ends = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
    return set(ends) - {0, *ends[-1:]}


def score(split: Splitter, documents: list[Document], paragraph_break: str) -> str:
    right = found = wanted = 0
    for document in documents:
        gold = breaks(text for _, text in document)
        predicted = breaks(split(join(document, paragraph_break)))
        right += len(gold & predicted)
        found += len(predicted)
        wanted += len(gold)
    return f"P {right / found:.1%}  R {right / wanted:.1%}  F1 {2 * right / (found + wanted):.1%}"


def seconds(split: Splitter, text: str) -> float:
    start = time.process_time()
    list(split(text))
    return time.process_time() - start


def main(
    gum: Annotated[Path, typer.Argument(help="A checkout of GUM.")],
    ewt: Annotated[Path, typer.Argument(help="A checkout of UD_English-EWT.")],
    split: str = "dev",
    only: Annotated[list[str] | None, typer.Option(help=", ".join(SPLITTERS))] = None,
) -> None:
    names = [name for name in read_splits(gum)[split] if not name.startswith("GUM_reddit_")]
    sources = ewt / "not-to-release"
    files = (sources / "file-lists" / f"files.{split}").read_text("utf-8").split()
    gum_documents = list(read(gum / "dep" / f"{name}.conllu" for name in names))
    settings = {
        "GUM, in paragraphs": (gum_documents, "\n\n"),
        "GUM, as one line": (gum_documents, " "),
        "EWT, as one line": (list(read(sources / "sources" / name for name in files)), " "),
    }
    long = " ".join(join(document, " ") for document in gum_documents)[:80_000]
    for name in only or SPLITTERS:
        splitter = SPLITTERS[name]()
        for setting, (documents, paragraph_break) in settings.items():
            print(f"{name}, {setting}: {score(splitter, documents, paragraph_break)}")
        short, whole = (seconds(splitter, text) for text in (long[: len(long) // GROWTH], long))
        print(
            f"{name}: {len(long) / whole:,.0f} characters a second; "
            f"{GROWTH} times the text takes {whole / short:.1f} times as long"
        )


if __name__ == "__main__":
    typer.run(main)
