"""The labels in `data/`, and how corrections are applied."""

import re
from collections import Counter

import pytest
import srsly

from spacy_arglink import ArglinkError
from spacy_arglink.io.docbin import read_docs
from spacy_arglink.io.jsonl import read_jsonl
from spacy_arglink.pretrained.loader import learnt_labels
from spacy_arglink.recipes.corrections import apply_corrections
from spacy_arglink.recipes.prepare import convert

from ..pretrained.news import NEWS
from ..support import CORPORA, ROOT, event_gold, links

CORRECTION = {"doc_key": "train2", "trigger": [1, 1], "type": "sale", "links": [["goods", 2, 3]]}


def test_a_correction_relabels_a_training_event_and_nothing_else(blank, tmp_path, capsys):
    dev = next(srsly.read_jsonl(CORPORA / "rams/data/dev.jsonlines"))
    in_dev = CORRECTION | {"doc_key": dev["doc_key"], "trigger": dev["evt_triggers"][0][:2]}
    srsly.write_jsonl(tmp_path / "fixes.jsonl", [CORRECTION, in_dev])
    convert(CORPORA, tmp_path, tmp_path / "fixes.jsonl")
    docs = [
        d
        for split in ("train", "dev")
        for d in read_docs(tmp_path / f"rams-{split}.spacy", blank.vocab)
    ]
    (sale,) = [event for doc in docs for event in doc._.events if event.type == "sale"]
    assert (sale.trigger.text, links(sale)) == ("bought", [("goods", "a boat")])
    assert "1 events relabelled, 1 corrections unused" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"trigger": [2, 2]}, "no trigger at tokens 2-2"), ({"links": [["x", 2, 99]]}, "outside")],
)
def test_a_correction_that_does_not_fit_is_an_error(blank, tmp_path, change, cause):
    srsly.write_jsonl(tmp_path / "fixes.jsonl", [CORRECTION | change])
    with pytest.raises(ArglinkError, match=f"fixes.jsonl, line 1: .*{cause}"):
        apply_corrections(event_gold(blank.vocab), tmp_path / "fixes.jsonl", Counter())


def test_our_labels_are_in_the_shipped_ontology(blank):
    ontology = learnt_labels(None)["arg_linker"]["ontology"]
    docs = [doc for path in ROOT.glob("data/plain-news-*.jsonl") for doc in read_jsonl(path, blank)]
    used = {(e.type, a.role) for doc in docs for e in doc._.events for a in e.arguments}
    for record in srsly.read_jsonl(ROOT / "data/rams-corrections.jsonl"):
        used.update((record["type"], role) for role, *_ in record["links"])
    assert used and used <= {(name, role) for name, roles in ontology.items() for role in roles}


def test_no_training_paragraph_is_close_to_a_held_out_one():
    def trigrams(text):
        words = re.findall(r"\w+", text.lower())
        return set(zip(words, words[1:], words[2:], strict=False))

    train, dev = (
        [trigrams(line["text"]) for line in srsly.read_jsonl(ROOT / f"data/plain-news-{s}.jsonl")]
        for s in ("train", "dev")
    )
    held_out = dev + [trigrams(text) for text, _ in NEWS]
    assert max(len(ours & theirs) for ours in train for theirs in held_out) < 4
