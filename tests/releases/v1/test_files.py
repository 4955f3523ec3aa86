"""What the release stored is still read, and what it wrote is still written."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

import spacy_arglink
from spacy_arglink import add_pipes, from_dict, to_dict, to_rows

from . import commands
from .commands import run
from .comparing import assert_extends, assert_predicts, read_docs, read_json, read_records
from .gold import ATTACK, CLAIM, DEATH, LATER, REASON, gold_docs


def texts(spans):
    return [span.text for span in spans]


def gold_from_json():
    nlp = spacy.blank("en")
    return [from_dict(record, nlp) for record in read_records("gold.jsonl")]


@pytest.mark.parametrize("form", ["docbin", "json"])
def test_stored_gold_has_every_field(form):
    docs = read_docs("gold.spacy") if form == "docbin" else gold_from_json()
    nested, discontinuous, partial, untyped, empty = docs

    said, attacked, died = nested._.events
    assert [(e.trigger.text, e.type, e.score) for e in nested._.events] == [
        ("said", CLAIM, None),
        ("attacked", ATTACK, None),
        ("died", DEATH, 0.75),
    ]
    assert [argument.event for argument in said.arguments] == [None, attacked]
    victim = died.arguments[0]
    assert (victim.role, victim.span.text, victim.score) == ("victim", "two sailors", 0.5)
    assert victim.parts is None
    assert texts(nested.spans["candidates"])[:2] == ["Mayor Zoë", "raiders"]
    (explicit,) = nested._.discourse_relations
    assert [explicit.arg1, explicit.arg2] == list(nested.sents)
    assert (explicit.kind, explicit.kind_score, explicit.connective) == ("Explicit", 0.5, "Then")
    assert (explicit.sense, explicit.score) == (LATER, 0.75)
    assert explicit.sense_scores() == {LATER: 0.75, REASON: 0.25}
    assert explicit.sense_scores(level=1) == {"Temporal": 0.75, "Contingency": 0.25}

    north, south = discontinuous._.events
    assert north.trigger == south.trigger
    assert texts(north.arguments[1].parts) == ["north", "gates"]
    implicit, entity = discontinuous._.discourse_relations
    assert list(implicit.gold_senses) == [REASON, "Expansion.Conjunction"]
    assert texts(implicit.arg1_parts) == ["Rebels shelled", "gates"]
    assert texts(implicit.arg2_parts) == ["Grain", "was scarce"]
    assert (entity.kind, entity.sense) == ("EntRel", None)

    assert [doc for doc in docs if doc._.triggers_partial] == [partial]
    assert (untyped._.events, untyped._.discourse_relations) == (None, None)
    assert (empty._.events, empty._.discourse_relations) == ([], [])
    if form == "docbin":
        assert texts(untyped.spans["untyped_triggers"]) == ["attacked"]
    assert_extends([to_dict(doc) for doc in docs], read_records("gold.jsonl"))
    for table, rows in read_json("rows.json").items():
        assert_extends(list(to_rows(docs, table=table)), rows)


def test_gold_that_a_program_builds():
    released = read_records("gold.jsonl")
    docs = zip(gold_docs(spacy.blank("en")), released, strict=True)
    assert_extends([to_dict(doc, id=old["id"], meta=old["meta"]) for doc, old in docs], released)


def test_stored_predictions():
    released, nlp = read_records("outputs/predicted.jsonl"), spacy.blank("en")
    assert_extends(read_records("outputs/predicted.spacy"), released)
    assert_extends([to_dict(from_dict(record, nlp)) for record in released], released)


def test_a_second_run_tells_stored_predicted_triggers_from_given_ones():
    nlp = spacy.load("pipeline", config={"components.event_trigger.threshold": 1.0})
    doc = read_docs("outputs/predicted.spacy")[0]
    assert texts(doc.spans["triggers"]) == ["said", "attacked", "died"]
    assert nlp(doc)._.events == []


@pytest.mark.parametrize("name", commands.EXTRACT)
def test_extract(name):
    run(f"arglink extract {commands.EXTRACT[name]} --output {name}")
    assert_extends(read_records(name), read_records(f"outputs/{name}"))


def test_the_saved_pipeline_needs_nothing_else():
    shutil.rmtree("encoder")
    assert_predicts(spacy.load("pipeline"), "outputs/predicted.jsonl")


def test_the_export_with_its_calibration():
    assert_predicts(add_pipes(spacy.blank("en"), model="export"), "outputs/export.jsonl")


@pytest.mark.parametrize("name", commands.PAPERS)
def test_the_runs_of_the_papers_models(name):
    linker = name in ("joint", "independent")
    data = "rams.spacy --given spans" if linker else "gold.spacy --given triggers"
    run(f"arglink evaluate papers/{name} {data} --predictions found.jsonl")
    assert_extends(read_records("found.jsonl"), read_records(f"outputs/{name}.jsonl"))


def test_extract_resumes():
    # Another release's progress is refused by design. All else is as the release wrote it.
    progress = Path("interrupted/.out.jsonl.progress")
    release = f'"release": "{spacy_arglink.__version__}"'.encode()
    progress.write_bytes(progress.read_bytes().replace(b'"release": "0.1.0"', release))
    output = Path("interrupted/out.jsonl")
    before = output.read_bytes()

    output.write_bytes(before.replace(b"sailors", b"tailors"))
    run(commands.RESUME, status=1)

    output.write_bytes(before)
    _, notes = run(commands.RESUME)
    assert re.search(r"\b16\b", notes)
    assert output.read_bytes().splitlines()[:16] == before.splitlines()[:16]
    assert_extends(read_records(output), read_records("outputs/resumed.jsonl"))


def test_the_spark_schema():
    pytest.importorskip("pyspark")
    pytest.importorskip("pyarrow")
    if not shutil.which("java"):
        pytest.skip("Spark needs Java")

    def by_name(kind):
        """A struct's fields as keys, so that new ones may follow."""
        if not isinstance(kind, dict):
            return kind
        if kind["type"] == "struct":
            return {field["name"]: by_name(field["type"]) for field in kind["fields"]}
        return {key: by_name(value) for key, value in kind.items()}

    program = [sys.executable, Path(__file__).with_name("spark_schema.py")]
    environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1"}
    result = subprocess.run(program, capture_output=True, text=True, env=environment)
    assert result.returncode == 0, result.stderr
    schemas = json.loads(result.stdout.splitlines()[-1])
    for name, released in read_json("spark-schema.json").items():
        assert_extends(by_name(schemas[name]), by_name(released))
