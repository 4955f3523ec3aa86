"""Events in whole news articles, from raw text: python benchmarks/articles.py --help.

docs/benchmarks.md defines the measures. Head words come from spaCy's en_core_web_sm.
"""

from __future__ import annotations

import json
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Annotated, Any

import spacy
import typer
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_arglink import Event
from spacy_arglink.annotations.storage import offsets
from spacy_arglink.evaluation.gold import read_gold
from spacy_arglink.evaluation.intervals import bootstrap
from spacy_arglink.pipe.metrics import share
from spacy_arglink.pretrained.loader import load_model

SURE = 0.5
CASUALTIES = ("life.die", "life.injure")

#: What a Doc is scored on. The second Doc is the parsed text.
Items = Callable[[Doc, Doc], set[Hashable]]


def level_2(event: Event) -> str:
    return ".".join(event.type.split(".")[:2])


def triggers(doc: Doc, parsed: Doc) -> set[Hashable]:
    return {offsets(event.trigger) for event in doc._.events}


def typed_triggers(doc: Doc, parsed: Doc) -> set[Hashable]:
    return {(offsets(event.trigger), level_2(event)) for event in doc._.events}


def exact_links(doc: Doc, parsed: Doc) -> set[Hashable]:
    return {
        (offsets(e.trigger), a.role, offsets(a.span)) for e in doc._.events for a in e.arguments
    }


def head_links(doc: Doc, parsed: Doc) -> set[Any]:
    return {
        (offsets(event.trigger), argument.role, _head(argument.span, parsed))
        for event in doc._.events
        for argument in event.arguments
    }


def _head(span: Span, parsed: Doc) -> int:
    covering = parsed.char_span(*offsets(span), alignment_mode="expand")
    assert covering is not None
    return covering.root.idx


def far_links(doc: Doc, parsed: Doc) -> set[Hashable]:
    """Those outside their trigger's sentence."""
    starts = [sentence.start_char for sentence in parsed.sents]
    return {
        (trigger, role, head)
        for trigger, role, head in head_links(doc, parsed)
        if bisect_right(starts, trigger[0]) != bisect_right(starts, head)
    }


def compare(items: Items, found: list[Doc], gold: list[Doc], parsed: list[Doc]) -> dict[str, Any]:
    pairs = [(items(f, p), items(g, p)) for f, g, p in zip(found, gold, parsed, strict=True)]
    right = sum(len(predicted & wanted) for predicted, wanted in pairs)
    n_predicted, n_gold = (sum(len(pair[i]) for pair in pairs) for i in (0, 1))
    documents = [Counter({True: 2 * len(p & w), False: len(p ^ w)}) for p, w in pairs]
    return {
        "gold": n_gold,
        "p": right / max(n_predicted, 1),
        "r": right / n_gold,
        "f": 2 * right / (n_predicted + n_gold),
        "interval of f": bootstrap(documents, share),
    }


def tolls(found: list[Doc], gold: list[Doc]) -> dict[str, Any]:
    """The stated counts of dead and injured, and the share that come back."""

    def counts(doc: Doc) -> set[tuple[str, float, int, int]]:
        return {
            (level_2(event), argument.quantity, *offsets(argument.span))
            for event in doc._.events
            for argument in event.arguments
            if level_2(event) in CASUALTIES and argument.role == "victim" and argument.quantity
        }

    returned = [
        any(
            (kind, count) == other[:2] and start < other[3] and other[2] < end
            for other in predicted
        )
        for predicted, wanted in zip(map(counts, found), map(counts, gold), strict=True)
        for kind, count, start, end in wanted
    ]
    return {"stated": len(returned), "returned": sum(returned) / len(returned)}


def kept_in_context(nlp: Language, found: list[Doc]) -> dict[str, Any]:
    """The triggers that are sure in their sentence alone, and the share found in the article."""
    kept = []
    for doc in found:
        in_article, sentences = triggers(doc, doc), list(doc.sents)
        for sentence, alone in zip(sentences, nlp.pipe(s.text for s in sentences), strict=True):
            sure = [offsets(event.trigger) for event in alone._.events if event.score >= SURE]
            at = sentence.start_char
            kept += [(start + at, end + at) in in_article for start, end in sure]
    return {"sure alone": len(kept), "found in the article": sum(kept) / len(kept)}


def parse(found: list[Doc]) -> list[Doc]:
    """The parser is given the pipeline's tokens and sentences."""
    parser = spacy.load("en_core_web_sm", enable=["tok2vec", "parser"])
    return list(
        parser.pipe(
            Doc(
                parser.vocab,
                words=[token.text for token in doc],
                spaces=[bool(token.whitespace_) for token in doc],
                sent_starts=[bool(token.is_sent_start) for token in doc],
            )
            for doc in found
        )
    )


def figures(found: list[Doc], gold: list[Doc], parsed: list[Doc]) -> dict[str, Any]:
    measures: dict[str, Items] = {
        "triggers by span": triggers,
        "triggers by span and level-2 type": typed_triggers,
        "links by exact span": exact_links,
        "links by head word": head_links,
        "links by head word, outside the trigger's sentence": far_links,
    }
    scores = {name: compare(items, found, gold, parsed) for name, items in measures.items()}
    return {**scores, "counts of dead and injured": tolls(found, gold)}


def main(
    corpus: Annotated[Path, typer.Argument(help="The folder that the convert step wrote.")],
    model: str = "spacy_arglink",
) -> None:
    nlp = load_model(model)
    gold = read_gold(corpus / "news-dev.spacy", nlp)
    found = list(nlp.pipe(doc.text for doc in gold))
    scores = {**figures(found, gold, parse(found)), "context": kept_in_context(nlp, found)}
    print(json.dumps(scores, indent=2))


if __name__ == "__main__":
    typer.run(main)
