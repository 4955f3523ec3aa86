"""The labelled news: its texts are rebuilt from the corpora, and its labels are well formed."""

from collections import Counter

import pytest
import srsly

from spacy_arglink import ArglinkError
from spacy_arglink.corpora.events.ontology import read_ontology
from spacy_arglink.recipes.articles import Articles
from spacy_arglink.recipes.news import checksum, read_news

from ..support import ROOT, links

SENTENCES = [
    "http : / / example . org / mill",
    "Mill sold",
    "Norvo bought Varn ' s mill for $ 1 . 5m .",
]
TEXT = "Mill sold\n\nNorvo bought Varn's mill for $1.5m."
FILES = {
    "ecb+": "eventstoryline/ECB+_LREC2014/ECB+/7/70.xml",
    "meantime": "meantime/data/english/intra_cross-doc_annotation/corpus_stock/70_Mill.xml",
    "timeset": "timeset/data/brat/dev/70.txt",
}


@pytest.fixture
def articles(tmp_path):
    tokens = "".join(
        f'<token sentence="{n}">{word}</token>'
        for n, sentence in enumerate(SENTENCES)
        for word in sentence.split()
    )
    for name in FILES.values():
        (path := tmp_path / name).parent.mkdir(parents=True)
        path.write_text(f"<Document>{tokens}</Document>" if path.suffix == ".xml" else TEXT)
    return Articles(tmp_path)


def read(articles, blank, source="ecb+", span=(2, 2), **changes):
    arguments = [{"role": "buyer", "span": span, "quantity": 1}]
    record = {
        "version": 1,
        "source": source,
        "document": "70",
        "checksum": checksum(articles.find(source, "70")),
        "events": [{"trigger": [3, 3], "type": "sale", "arguments": arguments}],
    }
    srsly.write_jsonl(path := articles.assets / "labels.jsonl", [record | changes])
    return list(read_news(path, articles, blank, Counter()))


@pytest.mark.parametrize("source", FILES)
def test_labels_land_on_running_text(articles, blank, source):
    (doc,) = read(articles, blank, source)
    (event,) = doc._.events
    assert (doc.text, event.trigger.text) == (TEXT, "bought")
    assert (links(event), event.arguments[0].quantity) == ([("buyer", "Norvo")], 1)
    assert not doc._.triggers_partial


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"checksum": "0"}, "line 1: the text of 70 .* is not the one that was labelled"),
        ({"document": "71"}, r"eventstoryline has no .*71\.xml"),
        ({"span": [2, 99]}, "line 1: the tokens 2-99 lie outside"),
        ({"version": 2}, "format version 2"),
    ],
)
def test_labels_that_do_not_fit_are_refused(articles, blank, change, cause):
    with pytest.raises(ArglinkError, match=cause):
        read(articles, blank, **change)


def test_our_labels_keep_to_the_ontology_and_off_the_test_topics():
    ontology = read_ontology(ROOT / "data/ontology.yml")
    train, dev = (list(srsly.read_jsonl(ROOT / f"data/news-{s}.jsonl")) for s in ("train", "dev"))
    assert len(train) >= 400 and len(dev) >= 60
    for record in train + dev:
        for event in record["events"]:
            assert {a["role"] for a in event["arguments"]} <= set(ontology[event["type"]])
            spans = [event["trigger"], *(a["span"] for a in event["arguments"])]
            assert all(0 <= first <= last < record["tokens"] for first, last in spans)
    trained, held_out = (
        {int(r["document"].split("_")[0]) for r in records if r["source"] == "ecb+"}
        for records in (train, dev)
    )
    assert not trained & held_out and max(trained | held_out) < 32
