from spacy_arglink.annotations.coverage import annotates
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.io.jsonl import source_of
from spacy_arglink.io.jsonl_reader import set_source
from spacy_arglink.recipes.facts.event_links import datasets
from spacy_arglink.tasks.event_links.gold import taught

from .test_articles import write_ecb

PLOT_LINKS = """<Relations>
<PLOT_LINK relType="FALLING_ACTION"><source m_id="1"/><target m_id="2"/></PLOT_LINK>
<PLOT_LINK relType="PRECONDITION"><source m_id="2"/><target m_id="3"/></PLOT_LINK>
"""
TIMELINE = """T1\tevent 5 11\tburned
T2\tevent 23 28\tblast
E1\tevent:T1
E2\tevent:T2
R1\tAFTER Arg1:E2 Arg2:E1
"""


def links(doc):
    return [(k.kind, k.source.trigger.text, k.target.trigger.text) for k in doc._.event_links]


def test_the_splits_keep_dev_and_test_articles_out_of_training(tmp_path, blank):
    for name in ("7_1ecb", "11_1ecb", "33_1ecb", "36_1ecb"):
        labels = write_ecb(tmp_path, name).read_text()
        plots = tmp_path / f"eventstoryline/annotated_data/v1.5/{name.split('_')[0]}"
        plots.mkdir(parents=True)
        (plots / f"{name}.xml.xml").write_text(labels.replace("<Relations>", PLOT_LINKS))
    (timeset := tmp_path / "timeset/data/brat/test").mkdir(parents=True)
    (timeset / "9.txt").write_text("Mill burned, after the blast.")
    (timeset / "9.ann").write_text(TIMELINE)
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
        "plots-train": ["eventstoryline/7_1ecb"],
        "plots-dev": ["eventstoryline/11_1ecb"],
        "plots-test": ["eventstoryline/33_1ecb", "eventstoryline/36_1ecb"],
        "timeset-links-test": ["timeset/9"],
    }
    for name, others in (("ecb", [["said"]]), ("meantime", [])):
        (doc,) = found[f"{name}-incidents-train"]
        mentions = [[event.trigger.text for event in i.events] for i in doc._.incidents]
        assert mentions == [["burns", "burned down"], *others]
        assert not annotates(doc, "events.arguments")
    (plots,), (timeline,) = found["plots-train"], found["timeset-links-test"]
    assert (links(plots), taught(plots)) == ([("cause", "burned down", "burns")], {"plot"})
    assert (links(timeline), taught(timeline)) == ([("before", "blast", "burned")], set())
