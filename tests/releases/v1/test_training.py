"""The release's configs, checkpoint and `project.yml` still train."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import spacy
from safetensors.numpy import load_file
from spacy.cli.train import train
from weasel.util import load_project_config

from spacy_arglink import ArglinkError, add_pipes

from . import commands
from .commands import run
from .comparing import assert_extends, assert_predicts, read_json, read_records

TEXT = "Raiders attacked the mill. Then two sailors died."
HEADS = ("event_trigger", "arg_linker", "discourse_rel")
TWO_STEPS = {
    "training.max_steps": 2,
    "training.eval_frequency": 2,
    **{f"components.{head}.model.width": 8 for head in HEADS},
}
TINY_ENCODER = {
    "paths.encoder": "encoder",
    "components.arglink_transformer.model.layers": 2,
    "components.arglink_transformer.model.frozen_layers": 1,
    "components.arglink_transformer.model.training_precision": "fp32",
}


def assert_trains(config, overrides):
    train(config, "trained", overrides=TWO_STEPS | overrides)
    nlp = spacy.load("trained/model-last")
    assert nlp.get_pipe("arg_linker").ontology["contact.claim"] == ("speaker", "topic")
    assert all(nlp.meta["performance"][f"{head}_loss"] > 0 for head in HEADS)
    assert len(nlp(TEXT)._.discourse_relations) == 1


def test_the_config_of_init_for_a_transformer(monkeypatch):
    monkeypatch.setenv("SPACY_ARGLINK_ENCODER", "encoder")
    assert_trains("init/transformer.cfg", {"paths.cache": "cache"})


def test_the_config_of_init_for_a_cnn():
    assert_trains("init/cnn.cfg", {})


def test_the_config_of_init_from_the_shipped_weights():
    names = ("arglink_transformer", *HEADS)
    afresh = TINY_ENCODER | {f"initialize.components.{name}.from_shipped": False for name in names}
    assert_trains("init/from-shipped.cfg", afresh)
    # The shipped weights fit none of the tiny components, so a refusal shows that they were asked.
    for name in names:
        with pytest.raises(ArglinkError, match=r"\.safetensors"):
            shipped = {f"initialize.components.{name}.from_shipped": True}
            train("init/from-shipped.cfg", overrides=TWO_STEPS | afresh | shipped)


@pytest.mark.parametrize("name", commands.INIT)
def test_init(name):
    Path("new.cfg").write_text("An earlier config")
    run(f"arglink init {commands.INIT[name]} --output new.cfg --force")
    config, released = map(spacy.util.load_config, ("new.cfg", f"init/{name}.cfg"))
    assert config["nlp"]["lang"] == released["nlp"]["lang"]
    pipeline = released["nlp"]["pipeline"]
    assert [
        component for component in config["nlp"]["pipeline"] if component in pipeline
    ] == pipeline
    assert config["paths"].keys() >= released["paths"].keys()
    ontology, expected = read_json("new.ontology.json"), read_json(f"init/{name}.ontology.json")
    assert_extends(ontology["contact.claim"], expected["contact.claim"])
    assert (len(ontology) > 3) == (name == "from-shipped")


def test_a_run_resumes_from_the_checkpoint():
    before = load_file("run/checkpoint.safetensors")
    output, errors = run(f"{commands.TRAIN} --gpu-id -1")
    assert re.search(r"(?i)resum.*\b198\b", output + errors)
    # Two steps were left, at the end of a falling learning rate.
    after = load_file("run/checkpoint.safetensors")
    weights = [name for name in before if f"{name}/mom1" in before]
    assert 0 < max(abs(after[name] - before[name]).max() for name in weights) < 0.01


def test_the_weights_of_a_run_are_exported():
    run(f"{commands.EXPORT} exported --pipeline saved --gpu-id -1")
    released = read_records("outputs/predicted.jsonl")[0]
    for nlp in (add_pipes(spacy.blank("en"), model="exported"), spacy.load("saved")):
        events = nlp(released["text"])._.events
        # Triggers are not calibrated, so their scores do not depend on `--dev`.
        found = [[event.type, event.score] for event in events]
        assert_extends(found, [[event["type"], event["score"]] for event in released["events"]])


def test_the_saved_pipeline_is_saved_again():
    spacy.load("pipeline").to_disk("again")
    assert_predicts(spacy.load("again"), "outputs/predicted.jsonl")


def run_project(names, status=0, **variables):
    """Run commands of the released `project.yml`. Returns all that they printed."""
    overrides = {f"vars.{name}": value for name, value in variables.items()}
    project = load_project_config(Path.cwd(), overrides=overrides)
    scripts = {command["name"]: command["script"] for command in project["commands"]}
    return "".join("".join(run(line, status)) for name in names for line in scripts[name])


def flags(overrides):
    return " " + shlex.join(f"--{key}={value}" for key, value in overrides.items())


def test_the_train_workflow_with_the_default_config():
    steps = ["fetch", "convert", "fit", "export", "evaluate"]
    overrides = flags(TWO_STEPS | TINY_ENCODER)
    output = run_project(steps, corpora="corpora", export="work/export", overrides=overrides)
    assert output.count("given triggers") >= 3
    corrected = read_records("work/corpus/rams-train.spacy")[1]["events"][0]
    assert [argument["text"] for argument in corrected["arguments"]] == ["sailors"]
    assert len(spacy.load("work/pipeline")(TEXT)._.discourse_relations) == 1


def test_the_smoke_workflow_makes_its_encoder():
    shutil.copytree("corpora", "tests/fixtures/corpora")
    run_project(["smoke-fetch", "smoke-convert"])
    assert read_json("work/smoke/encoder/config.json")["num_hidden_layers"] == 2
    assert len(read_records("work/smoke/corpus/gum-train.spacy")) == 2


def test_package_takes_its_arguments():
    # A wheel takes long to build, so this stops at the check of the name.
    assert "Bad-Name" in run_project(["package"], status=1, pipeline="pipeline", name="Bad-Name")


@pytest.mark.parametrize(
    ("command", "row", "table", "size"),
    [
        ("chen-table-4", "independent", "papers/chen-4", "arg_linker.model.hidden"),
        ("open-rams", "joint", "open/chen-5", "arg_linker.model.heads"),
        ("open-gdtb", "full", "open/gdtb-ablations", "discourse_rel.model.filters"),
    ],
)
def test_the_papers_tables(command, row, table, size):
    overrides = {"paths.encoder": "encoder", "training.max_epochs": 1, f"components.{size}": 2}
    overrides = flags(overrides) + " --gpu-id -1"
    run_project([command], corpora="corpora", rows=row, overrides=overrides)
    text = Path(f"work/{table}.{row}.md").read_text("utf-8")
    assert re.search(rf"\| {row} .*\d\.\d", text)
