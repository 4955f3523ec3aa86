"""A new head with a new field and a new layer needs no edit to the package."""

import csv
import json
from dataclasses import replace

import catalogue
import pyarrow as pa
import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from typer.testing import CliRunner

from spacy_arglink import Argument, Event, from_dict, render, to_dict, to_rows
from spacy_arglink.annotations import update_events
from spacy_arglink.annotations.coverage import annotates
from spacy_arglink.annotations.extensions import add_layer
from spacy_arglink.annotations.layers import EVENT, LAYERS
from spacy_arglink.cli import app
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.pipe.task import TASKS
from spacy_arglink.spark import result_type
from spacy_arglink.training import passages

from ..support import examples
from . import toy

TEXT = "Mira sang. Tomas died."


@pytest.fixture(scope="module", autouse=True)
def installed():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in vars(EVENT).items():
            patch.setattr(EVENT, name, value)
        patch.setitem(LAYERS, "remarks", toy.REMARKS)
        patch.setitem(catalogue.REGISTRY, (*TASKS.namespace, "toy_mood"), toy.TASK)
        EVENT.add_field(toy.MOOD)
        add_layer(toy.REMARKS)
        yield
    Doc.remove_extension("remarks")


def arglink(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def gold(nlp, moods=("plain", "grim")):
    doc = nlp.make_doc(TEXT)
    doc._.events = [
        Event(
            trigger=doc[i : i + 1], type="act", arguments=[Argument(role="by", span=doc[i - 1 : i])]
        )
        for i in (1, 4)
    ]
    update_events(doc, lambda i, event: replace(event, mood=moods[i]))
    return doc


@pytest.fixture(scope="module")
def folder(installed, blank, encoder, tmp_path_factory):
    """`init` finds the head from the gold, and its config trains."""
    folder = tmp_path_factory.mktemp("toy")
    write_docs([gold(blank)] * 4, data := folder / "gold.spacy")
    report = arglink(
        "init", data, data, "-o", folder / "c.cfg", "--encoder", encoder, "--epochs", 100
    )
    assert "event_trigger, arg_linker, toy_mood" in report
    rate = {"training.optimizer.learn_rate.initial_rate": 0.003}
    train(folder / "c.cfg", folder, overrides=rate)
    return folder


@pytest.fixture(scope="module")
def nlp(folder):
    return spacy.load(folder / "model-last")


def test_the_doc(nlp):
    data = DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(data).get_docs(nlp.vocab)
    assert [event.mood for event in doc._.events] == ["plain", "grim"]
    (remark,) = doc._.remarks
    assert (remark.sentence.text, remark.about) == ("Tomas died.", doc._.events[1])
    assert doc[:3].as_doc(copy_user_data=True)._.remarks == []


def test_json_and_spark(nlp):
    data = to_dict(nlp(TEXT))
    assert list(data)[-2:] == ["predicates", "remarks"]
    assert list(data["events"][1].items())[-1] == ("mood", "grim")
    sentence = {"start": 11, "end": 22, "text": "Tomas died."}
    assert data["remarks"] == [{"tone": "sad", "sentence": sentence, "about": 1, "strength": 3}]
    assert to_dict(from_dict(json.loads(json.dumps(data)), nlp)) == data
    (row,) = pa.array([data], result_type()).to_pylist()
    assert list(row) == ["events", "discourse_relations", "error", *list(LAYERS)[2:]]
    assert (row["events"][1]["mood"], row["remarks"]) == ("grim", data["remarks"])


def test_rows_and_csv(nlp, folder):
    doc = nlp(TEXT)
    assert [row["mood"] for row in to_rows(doc)] == toy.MOODS
    (row,) = to_rows(doc, "remarks")
    assert (row["sentence"], row["about"], row["about_event"]) == ("Tomas died.", "died", 1)
    (folder / "a.txt").write_text(TEXT)
    arglink("extract", folder / "a.txt", "-m", folder / "model-last", "-o", folder / "a.csv")
    rows = list(csv.DictReader((folder / "a.csv").read_text("utf-8-sig").splitlines()))
    assert list(rows[0])[22] == "meta"
    assert [(row["row"], row["mood"], row["tone"]) for row in rows] == [
        ("argument", "plain", ""),
        ("argument", "grim", ""),
        ("remark", "", "sad"),
    ]


def test_tooltips(nlp):
    page = render(nlp(TEXT))
    assert "\nmood: grim" in page and "2 events, 1 remark" in page
    assert 'data-tip="remark\ntone: sad\nsentence: Tomas died.\nabout: died\nstrength: 3"' in page


def test_evaluate_score_and_labels(folder, blank):
    model, data, predictions = folder / "model-last", folder / "odd.spacy", folder / "p.jsonl"
    # The last document has no moods, and must not count as wrong.
    write_docs([gold(blank), gold(blank, ["grim"] * 2), gold(blank, [None] * 2)], data)
    expected = ["Moods", "75.0", "75.0", "75.0"]
    out = arglink("evaluate", model, data, "--given", "triggers", "--predictions", predictions)
    assert expected in map(str.split, out.splitlines())
    assert expected in map(str.split, arglink("score", data, predictions).splitlines())
    assert arglink("labels", model).endswith("Moods\n  plain\n  grim\n")


def test_gold_without_the_field_teaches_nothing_about_it(folder, blank):
    nlp = spacy.load(folder / "model-last")
    without = nlp.update(examples([gold(blank, [None] * 2)]), sgd=False)
    assert without["toy_mood"] == 0 < without["arg_linker"]
    doc = gold(blank)
    doc._.gold_fields = {"events.arguments": False}
    losses = nlp.update(examples([doc]), sgd=False)
    assert losses["arg_linker"] == 0 < losses["toy_mood"]


def test_joining_and_cutting_keep_what_is_annotated(blank):
    docs = [gold(blank), gold(blank, [None] * 2)] * 2
    joined = list(passages.join(docs, lambda: 2))
    assert [[e.mood for e in doc._.events] for doc in joined] == [toy.MOODS * 2, [None] * 4]
    first, second = passages.split(gold(blank, [None, "grim"]), 3)
    assert first._.events[0].mood is None and annotates(first, "events.mood")
    assert from_dict(to_dict(first), blank)._.gold_fields == {"events.mood": True}
    doc = gold(blank)
    doc._.remarks = [toy.Remark(tone="sad", sentence=doc[:3], about=doc._.events[1])]
    assert [len(part._.remarks) for part in passages.split(doc, 3)] == [1]
