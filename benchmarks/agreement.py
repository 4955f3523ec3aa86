"""How our model-labelled news agrees with people's labels: python benchmarks/agreement.py --help.

data/README.md defines the measures.
"""

from __future__ import annotations

import csv
import json
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, combinations, groupby
from pathlib import Path
from typing import Annotated, Any
from xml.etree import ElementTree

import typer

from spacy_arglink.io.json_text import read_json_lines
from spacy_arglink.recipes.articles import Articles

DATA = Path(__file__).parent.parent / "data"

Record = dict[str, Any]
Range = tuple[int, int]  # both ends included


def overlap(a: Range, b: Range) -> bool:
    return a[0] <= b[1] and b[0] <= a[1]


def level_2(event_type: str) -> list[str]:
    return event_type.split(".")[:2]


def f1(both: int, first: int, second: int) -> dict[str, float]:
    return {"p": both / first, "r": both / second, "f": 2 * both / (first + second), "of": second}


def ecb_mentions(path: Path, text: str, checked: set[str]) -> tuple[list[Range], dict[Range, str]]:
    """The annotated sentences, and their event mentions with each one's chain.

    Positions count the characters of `text`, which has no spaces.
    """
    root = ElementTree.parse(path).getroot()
    places: dict[str | None, Range] = {}
    sentences, at = [], 0
    for number, group in groupby(root.findall("token"), lambda token: token.get("sentence")):
        tokens = {token.get("t_id"): "".join((token.text or "").split()) for token in group}
        if not text.startswith("".join(tokens.values()), at):  # a line with the address
            continue
        starts = list(accumulate(map(len, tokens.values()), initial=at))
        at = starts[-1]
        if number in checked:
            sentences.append((starts[0], at - 1))
            places |= {key: (starts[i], starts[i + 1] - 1) for i, key in enumerate(tokens)}
    chains = {
        source.get("m_id"): f"chain {relation.get('r_id')}"
        for relation in root.iterfind("Relations/*")
        for source in relation.iterfind("source")
    }
    mentions = {}
    for markable in root.iterfind("Markables/*"):
        anchors = [places[key] for a in markable if (key := a.get("t_id")) in places]
        if "ACTION" in markable.tag and anchors:
            key = markable.get("m_id")
            mentions[anchors[0][0], anchors[-1][1]] = chains.get(key, f"alone {key}")
    return sentences, mentions


def against_ecb(records: list[Record], articles: Articles) -> dict[str, Any]:
    folder = articles.assets / "eventstoryline/ECB+_LREC2014"
    with (folder / "ECBplus_coreference_sentences.csv").open(encoding="utf-8") as file:
        _, *rows = csv.reader(file)
    n = Counter[str]()
    for record in (r for r in records if r["source"] == "ecb+"):
        name, tokens = record["document"], articles.find("ecb+", record["document"]).tokens
        checked = {sentence for topic, stem, sentence in rows if f"{topic}_{stem}" == name}
        path = folder / "ECB+" / name.split("_")[0] / f"{name}.xml"
        sentences, mentions = ecb_mentions(path, "".join(tokens), checked)
        starts = list(accumulate(map(len, tokens), initial=0))
        matched = []
        for event in record["events"]:
            trigger = starts[event["trigger"][0]], starts[event["trigger"][1] + 1] - 1
            if any(overlap(trigger, sentence) for sentence in sentences):
                n["triggers"] += 1
                if same := [mention for mention in mentions if overlap(trigger, mention)]:
                    matched.append((same[0], event["incident"]))
        found = {mention for mention, _ in matched}
        chained = {mention for mention, chain in mentions.items() if chain.startswith("chain")}
        n.update(matched=len(matched), mentions=len(mentions), found=len(found))
        n.update(chained=len(chained), chained_found=len(chained & found))
        for (first, incident), (second, other) in combinations(matched, 2):
            joined, coreferent = incident == other, mentions[first] == mentions[second]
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
            count_links(*(links_of(event) if event else [] for event in pair), n=n)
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
