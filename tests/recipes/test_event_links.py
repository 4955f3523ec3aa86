from spacy_arglink.annotations.coverage import annotates
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.io.jsonl import source_of
from spacy_arglink.io.jsonl_reader import set_source
from spacy_arglink.recipes.facts.event_links import datasets

from .test_articles import write_ecb


def test_the_splits_keep_dev_and_test_articles_out_of_training(tmp_path, blank):
    for name in ("7_1ecb", "11_1ecb", "33_1ecb", "36_1ecb"):
        labels = write_ecb(tmp_path, name).read_text()
    folder = tmp_path / "meantime/data/english/intra_cross-doc_annotation/corpus_stock"
    folder.mkdir(parents=True)
    labels = labels.replace("ACTION_OCCURRENCE", "EVENT_MENTION", 4)
    for name in ("70_Mill.xml", "71_Mill.xml"):
        (folder / name).write_text(labels.replace("CROSS_DOC_COREF", "REFERS_TO"))
    write_docs([set_source(blank("Mill burns"), "meantime/71")], tmp_path / "news-dev.spacy")

    found = {name: docs for name, docs, _ in datasets(tmp_path, tmp_path, blank)}
    assert {name: [source_of(doc)["id"] for doc in docs] for name, docs in found.items()} == {
        "ecb-incidents-train": ["ecb+/7_1ecb"],
        "ecb-incidents-dev": ["ecb+/11_1ecb", "ecb+/33_1ecb"],
        "ecb-incidents-test": ["ecb+/36_1ecb"],
        "meantime-incidents-train": ["meantime/70"],
    }
    for name, others in (("ecb", [["said"]]), ("meantime", [])):
        (doc,) = found[f"{name}-incidents-train"]
        mentions = [[event.trigger.text for event in i.events] for i in doc._.incidents]
        assert mentions == [["burns", "burned down"], *others]
        assert not annotates(doc, "events.arguments")
