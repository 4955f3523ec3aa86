"""Each component's processor time on news: python benchmarks/components.py --help."""

from __future__ import annotations

import time
from pathlib import Path
from typing import Annotated

import typer

from spacy_arglink.evaluation.gold import read_gold
from spacy_arglink.pretrained.loader import load_model


def main(
    corpus: Annotated[Path, typer.Argument(help="The folder that the news step wrote.")],
    model: Annotated[str, typer.Option(help='"base", "small" or another pipeline.')] = "base",
    articles: int = 32,
) -> None:
    nlp = load_model(model)
    texts = [doc.text for doc in read_gold(corpus / "news-dev.spacy", nlp)[:articles]]
    nlp(texts[0])  # what happens only once
    start = time.process_time()
    docs = list(map(nlp.make_doc, texts))
    seconds = {"tokenizer": time.process_time() - start}
    for name, component in nlp.pipeline:
        start = time.process_time()
        docs = list(getattr(component, "pipe", lambda docs, c=component: map(c, docs))(docs))
        seconds[name] = time.process_time() - start
    words, events = sum(map(len, docs)), sum(len(doc._.events) for doc in docs)
    print(f"{words:,} words, {events:,} events; milliseconds a word and an event")
    for name, spent in {**seconds, "all": sum(seconds.values())}.items():
        print(f"  {name}: {1000 * spent / words:.3f}, {1000 * spent / max(events, 1):.2f}")


if __name__ == "__main__":
    typer.run(main)
