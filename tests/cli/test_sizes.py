"""Choosing a size. A tiny export stands in for the small weights."""

import json
import re
import shutil
from pathlib import Path

import pytest
import spacy

import spacy_arglink
from spacy_arglink import ArglinkError, to_dict
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.pipe.weights import named_weights
from spacy_arglink.pretrained import SIZES, WORK_FOLDER, shipped_size
from spacy_arglink.pretrained.loader import load_export
from spacy_arglink.training.adjusting import adjust_saved

from ..support import TEXT, assert_same, close_to, event_gold


@pytest.fixture(scope="module")
def tiny(exported):
    return load_export(exported)


@pytest.fixture(autouse=True)
def small(exported, monkeypatch):
    for table in (SIZES, named_weights()):
        monkeypatch.setitem(table, "small", exported)


def test_load_and_add_pipes(tiny):
    nlp = spacy_arglink.load(size="small")
    host = spacy_arglink.add_pipes(spacy.blank("en"), size="small")
    for found in (nlp(TEXT), host(TEXT)):
        assert_same(found, tiny(TEXT))
    assert nlp.meta["name"] == "arglink_small" and "MiniLM" in nlp.meta["description"]
    assert "non-commercial" in nlp.meta["license"]


def test_load_takes_overrides():
    config = {"components.arg_linker.threshold": 0.9}
    nlp = spacy_arglink.load(size="small", config=config, exclude=["clause_rel"])
    assert nlp.get_pipe("arg_linker").threshold == 0.9 and "clause_rel" not in nlp.component_names


def test_a_run_resumes_only_with_its_size(arglink, tiny):
    Path("in.txt").write_text(TEXT)
    command = ["extract", "in.txt", "-o", "small/out.jsonl", "--resume"]
    assert arglink(*command, "--size", "small")[0] == 0
    written = json.loads(Path("small/out.jsonl").read_bytes())
    assert written["events"] == close_to(to_dict(tiny(TEXT))["events"])
    code, _, err = arglink(*command)
    assert code == 1 and "its size is another one" in err
    assert "already complete" in arglink(*command, "-m", "small")[2]


def test_a_size_names_a_model(arglink, exported, tiny):
    write_docs(event_gold(tiny.vocab), Path("gold.spacy"))
    for command, *rest in (["labels"], ["evaluate", "gold.spacy"]):
        code, out, _ = arglink(command, "small", *rest)
        assert (code, out) == (0, arglink(command, exported, *rest)[1])
    assert arglink("labels", "base") == arglink("labels") != arglink("labels", "small")
    assert "Name a new one with --output" in arglink("tune", "small", "gold.spacy")[2]


def test_a_tuned_copy_can_have_the_name_of_its_size(blank, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_docs(event_gold(blank.vocab), tmp_path / "dev.spacy")
    adjust_saved(lambda nlp, gold: True, "small", [Path("dev.spacy")], Path("small"), False)
    assert spacy.load(tmp_path / "small")(TEXT)._.events


def test_a_pipeline_in_a_folder_of_that_name_comes_first(exported, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert shipped_size(Path("small")) is None
    shutil.copytree(exported, "small")
    Path("base", WORK_FOLDER).mkdir(parents=True)
    assert shipped_size("small") is None and shipped_size("base") is None
    assert shipped_size(None, "small") == shipped_size("spacy_arglink", "small") == "small"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("extract - --size large", "'base' or 'small', not 'large'"),
        ("extract - --size base -m own --workers 2", "does not go with a model"),
        ("teach in.txt -o out --size Small", "'base' or 'small', not 'Small'"),
        ("teach in.txt -o out --size small --weights own", "does not go with `weights`"),
        ("init in.spacy --size small", "needs --from-shipped"),
        ("init in.spacy --size large --from-shipped", "'base' or 'small', not 'large'"),
        ("init in.spacy --size small --from-shipped --encoder cnn", "English and .*MiniLM"),
    ],
)
def test_commands_refuse_a_wrong_size(arglink, arguments, cause):
    code, _, err = arglink(*arguments.split())
    assert code == 1 and re.search(cause, err), err


def test_functions_refuse_a_wrong_size(tiny):
    with pytest.raises(ArglinkError, match="'base' or 'small', not 'sm'"):
        spacy_arglink.load(size="sm")
    for model in ("own", tiny):
        with pytest.raises(ArglinkError, match="does not go with a model"):
            spacy_arglink.add_pipes(spacy.blank("en"), model=model, size="small")
