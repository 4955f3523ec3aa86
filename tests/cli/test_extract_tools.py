"""`arglink extract` with `--output-format`, `--least-sure-first` and `--predicates`."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.language import Language

from spacy_arglink import Event
from spacy_arglink.io.docbin import read_docs
from spacy_arglink.io.jsonl import source_of
from spacy_arglink.pretrained import loader

from ..support import TEXT, links

TEXTS = {"sure": "0.9 fell", "none": "calm", "unsure": "0.4 fell"}
FOR_BRAT = ["-o", "round", "--output-format", "brat"]
FOR_STUDIO = ["-o", "tasks.json", "--output-format", "label-studio"]


@Language.component("stated_score")
def stated_score(doc):
    if doc.text in TEXTS.values():
        scores = [float(token.text) for token in doc if token.like_num]
        doc._.incidents = doc._.event_links = None
        doc._.events = [Event(trigger=doc[1:], type="fall", score=score) for score in scores]
    return doc


@pytest.fixture(scope="module")
def nlp(saved):
    nlp = spacy.load(saved)
    nlp.add_pipe("stated_score")
    return nlp


@pytest.fixture
def extract(arglink, nlp, monkeypatch):
    monkeypatch.setattr(loader, "load_model", lambda *_: nlp)
    records = [{"id": id, "text": text} for id, text in {**TEXTS, "mill": TEXT}.items()]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, records[:3])))
    Path("mill.jsonl").write_text(json.dumps(records[3]))
    yield lambda *options, source="in.jsonl": arglink("extract", source, *options)
    for name in nlp.disabled:
        nlp.enable_pipe(name)


def summed_up(doc):
    return [(e.type, e.trigger.text, e.status, str(e.time), links(e)) for e in doc._.events]


def test_from_extract_to_convert(arglink, extract, nlp):
    assert extract(*FOR_BRAT, source="mill.jsonl")[0] == 0
    assert extract(*FOR_STUDIO, source="mill.jsonl")[0] == 0
    tasks = json.loads(Path("tasks.json").read_text())
    Path("export.json").write_text(
        json.dumps([t | {"annotations": t["predictions"]} for t in tasks])
    )
    for source in ("round", "export.json"):
        assert arglink("convert", source, "out.spacy")[0] == 0
        (doc,) = read_docs(Path("out.spacy"), nlp.vocab)
        assert summed_up(doc) == summed_up(nlp(TEXT)) != []
        assert source_of(doc)["id"] == "mill"
    config = Path("tasks.xml").read_text()
    labels = [*nlp.get_pipe("event_trigger").learnt["ontology"], "negated", "_time", "_referent"]
    assert all(f'value="{label}"' in config for label in labels)


def test_least_sure_first(extract):
    for options in (FOR_BRAT, FOR_STUDIO, ["-o", "out.jsonl", "--resume"]):
        assert extract(*options, "--least-sure-first")[0] == 0
    order = ["unsure", "sure", "none"]
    assert [file.stem[5:] for file in sorted(Path("round").glob("*.ann"))] == order
    assert [json.loads(line)["id"] for line in Path("out.jsonl").read_text().splitlines()] == order
    tasks = json.loads(Path("tasks.json").read_text())
    assert [task["predictions"][0].get("score") for task in tasks] == [0.4, 0.9, None]
    assert "already complete" in extract("-o", "out.jsonl", "--resume", "--least-sure-first")[2]
    assert "--least-sure-first was given" in extract("-o", "out.jsonl", "--resume")[2]


@pytest.mark.parametrize(
    ("options", "existing"),
    [(FOR_BRAT, "round/a.ann"), (FOR_STUDIO, "tasks.json"), (FOR_STUDIO, "tasks.xml")],
)
def test_corrections_are_never_replaced(extract, options, existing):
    Path(existing).parent.mkdir(exist_ok=True)
    Path(existing).write_text("mine")
    before = sorted(Path().rglob("*"))
    code, _, err = extract(*options)
    assert code == 1 and "may hold corrections" in err
    assert Path(existing).read_text() == "mine" and sorted(Path().rglob("*")) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (FOR_BRAT[2:], "needs --output, with a new folder"),
        (["-o", "a.ann"], "add --output-format brat"),
        (["-o", "mill.jsonl", *FOR_BRAT[2:]], "go to a folder"),
        (["-o", "a.jsonl", *FOR_STUDIO[2:]], "imports a .json file"),
        ([*FOR_BRAT, "--table", "events"], "leave out --table"),
        ([*FOR_BRAT, "--resume"], "--resume needs"),
        ([*FOR_BRAT, "--no-events"], "leave out --no-events"),
        (["--least-sure-first", "--no-events"], "is for events"),
    ],
)
def test_options_that_do_not_fit(extract, options, message):
    code, _, err = extract(*options)
    assert code == 1 and message in err
    assert sorted(map(str, Path().iterdir())) == ["in.jsonl", "mill.jsonl"]
