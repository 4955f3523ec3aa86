"""How our model-labelled news agrees with people's labels: python benchmarks/agreement.py --help.

data/README.md defines the measures.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import typer

from spacy_arglink.corpora.events.cat import Markable
from spacy_arglink.io.json_text import read_json_lines
from spacy_arglink.recipes.articles import Articles, CatArticle

DATA = Path(__file__).parent.parent / "data"

Record = dict[str, Any]
Range = tuple[int, int]  # both ends included


def overlap(a: Range, b: Range) -> bool:
    return a[0] <= b[1] and b[0] <= a[1]


def level_2(event_type: str) -> list[str]:
    return event_type.split(".")[:2]


def f1(both: int, first: int, second: int) -> dict[str, float]:
    return {"p": both / first, "r": both / second, "f": 2 * both / (first + second), "of": second}


def ecb_mentions(
    article: CatArticle, checked: set[int]
) -> tuple[list[Range], dict[Range, Markable]]:
    """The characters of the annotated sentences, and of the event mentions in them."""
    sentences, mentions = [], {}
    for tokens in article.labels.sentences():
        if tokens[0].sentence in checked and (place := article.locate(tokens)):
            sentences.append((place[0], place[1] - 1))
    for markable in article.labels.markables:
        tokens = [token for token in markable.tokens if token.sentence in checked]
        if "ACTION" in markable.tag and (place := article.locate(tokens)):
            mentions[place[0], place[1] - 1] = markable
    return sentences, mentions


def against_ecb(records: list[Record], articles: Articles) -> dict[str, Any]:
    n = Counter[str]()
    for record in (r for r in records if r["source"] == "ecb+"):
        article = articles.find_cat("ecb+", record["document"])
        checked = articles.ecb_sentences.get(record["document"], set())
        sentences, mentions = ecb_mentions(article, checked)
        instances = article.labels.instances()
        chains = {place: instances.get(mention, mention) for place, mention in mentions.items()}
        matched = []
        for event in record["events"]:
            start, end = article.characters(*event["trigger"])
            trigger = start, end - 1
            if any(overlap(trigger, sentence) for sentence in sentences):
                n["triggers"] += 1
                if same := [mention for mention in mentions if overlap(trigger, mention)]:
                    matched.append((same[0], event["incident"]))
        found = {mention for mention, _ in matched}
        chained = {place for place, mention in mentions.items() if mention in instances}
        n.update(matched=len(matched), mentions=len(mentions), found=len(found))
        n.update(chained=len(chained), chained_found=len(chained & found))
        for (first, incident), (second, other) in combinations(matched, 2):
            joined, coreferent = incident == other, chains[first] is chains[second]
            n.update(joined=joined, coreferent=coreferent, both=joined and coreferent)
    return {
        "our triggers in its annotated sentences": n["triggers"],
        "that it marks too": n["matched"] / n["triggers"],
        "its mentions that we mark": n["found"] / n["mentions"],
        "its mentions in chains that we mark": n["chained_found"] / n["chained"],
        "pairs in one incident": f1(n["both"], n["joined"], n["coreferent"]),
    }


def count_links(
    first: list[tuple[str, Range]], second: list[tuple[str, Range]], n: Counter[str]
) -> None:
    n.update(first=len(first), second=len(second), exact=len(set(first) & set(second)))
    left = list(second)
    for role, span in first:
        if same := [link for link in left if link[0] == role and overlap(link[1], span)]:
            left.remove(same[0])
            n["overlapping"] += 1


def link_figures(n: Counter[str]) -> dict[str, Any]:
    return {f"links, {k}": f1(n[k], n["first"], n["second"]) for k in ("exact", "overlapping")}


def links_of(event: Record) -> list[tuple[str, Range]]:
    return [(argument["role"], tuple(argument["span"])) for argument in event["arguments"]]


def against_rams(records: list[Record], assets: Path) -> dict[str, Any]:
    passages = {r["doc_key"]: r for _, r in read_json_lines(assets / "rams/data/train.jsonlines")}
    n = Counter[str]()
    for record in (r for r in records if r["source"] == "rams"):
        passage = passages[record["document"]]
        ((first, last, ((event_type, _),)),) = passage["evt_triggers"]
        n["passages"] += 1
        for event in [e for e in record["events"] if overlap(e["trigger"], (first, last))][:1]:
            n.update(found=1, typed=level_2(event["type"]) == level_2(event_type))
            wanted = [(role[11:], tuple(span)) for _, span, role in passage["gold_evt_links"]]
            count_links(links_of(event), wanted, n)
    return {
        "passages": n["passages"],
        "its triggers that we mark": n["found"] / n["passages"],
        "of those, with its level-2 type": n["typed"] / n["found"],
        **link_figures(n),
    }


def against_itself(records: list[Record], again: list[Record]) -> dict[str, Any]:
    by_name = {(record["source"], record["document"]): record for record in records}
    n = Counter[str]()
    for record in again:
        first, second = (
            {tuple(event["trigger"]): event for event in labels["events"]}
            for labels in (by_name[record["source"], record["document"]], record)
        )
        n.update(first_triggers=len(first), second_triggers=len(second))
        for trigger in first.keys() | second.keys():
            pair = first.get(trigger), second.get(trigger)
            n["typed"] += all(pair) and level_2(first[trigger]["type"]) == level_2(
                second[trigger]["type"]
            )
            ours, theirs = (links_of(event) if event else [] for event in pair)
            count_links(ours, theirs, n)
    triggers = f1(n["typed"], n["first_triggers"], n["second_triggers"])
    return {"texts": len(again), "triggers with their level-2 type": triggers, **link_figures(n)}


def read(*names: str) -> Iterator[Record]:
    return (r for name in names for _, r in read_json_lines(DATA / f"news-{name}.jsonl"))


def main(
    assets: Annotated[Path, typer.Argument(help="The folder that the fetch steps wrote.")],
) -> None:
    records = list(read("train", "dev"))
    figures = {
        "ECB+": against_ecb(records, Articles(assets)),
        "RAMS": against_rams(records, assets),
        "a second labelling": against_itself(records, list(read("second"))),
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    typer.run(main)
