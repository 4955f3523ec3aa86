import runpy
import shutil
import sys

import pytest
import spacy
from safetensors.torch import load_file
from spacy.cli.train import train as spacy_train
from weasel.cli.run import project_run

from spacy_arglink import ArglinkError
from spacy_arglink.pretrained.loader import load_model
from spacy_arglink.training import export, run

from ..support import ROOT, TEXT, assert_same

CONFIG = ROOT / "configs/default.cfg"


def run_in_process(command, **_):
    """Saves each step of a workflow the seconds that importing torch takes."""
    assert command[:2] == [sys.executable, "-m"]
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "argv", command[2:])
        runpy.run_module(command[2], run_name="__main__")
    assert not stop.value.code, command


def test_the_smoke_workflow(tmp_path, monkeypatch, capsys):
    for part in ("configs", "tests/fixtures"):
        shutil.copytree(ROOT / part, tmp_path / part)
    shutil.copy(ROOT / "project.yml", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("weasel.cli.run.run_command", run_in_process)
    project_run(tmp_path, "smoke")
    output = capsys.readouterr().out
    assert "step 30/30" in output
    assert output.count("step 4/4") == len(list((ROOT / "configs/heads").iterdir())) + 1
    assert "step 2/2" in output
    assert "Links: span and role" in output
    exported = load_model("work/smoke/export")(TEXT)
    shutil.rmtree(tmp_path / "work/smoke/encoder")
    assert_same(spacy.load(tmp_path / "work/smoke/pipeline")(TEXT), exported)


def test_a_killed_run_ends_where_an_unbroken_one_does(overrides, tmp_path, monkeypatch, capsys):
    overrides = overrides | {"training.optimizer.use_averages": True}

    def train(folder, **changes):
        run.train(spacy.util.load_config(CONFIG, overrides | changes), tmp_path / folder)

    def save_and_die(path, nlp, optimizer, progress, save=run.save_checkpoint):
        if progress.step == 8:
            raise KeyboardInterrupt
        save(path, nlp, optimizer, progress)

    train("unbroken")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run, "save_checkpoint", save_and_die)
        train("killed")
    train("killed")
    assert "Resuming after step 4 of 12" in capsys.readouterr().out
    for file in ("checkpoint.safetensors", "weights.safetensors"):
        ours, theirs = (load_file(tmp_path / folder / file) for folder in ("killed", "unbroken"))
        assert ours.keys() == theirs.keys()
        assert all(ours[key].allclose(theirs[key], atol=1e-4) for key in ours)
    with pytest.raises(ArglinkError, match="another config or other data"):
        train("killed", **{"training.dropout": 0.3})


def test_plain_spacy_train_takes_the_config_too(overrides, tmp_path):
    spacy_train(CONFIG, tmp_path, overrides=overrides)
    nlp = spacy.load(tmp_path / "model-best")
    assert len(nlp(TEXT)._.discourse_relations) == 2
    assert "link_f" in nlp.meta["performance"]


def test_the_package_never_gets_a_local_encoder_path(overrides, tmp_path, monkeypatch):
    (tmp_path / "weights.safetensors").touch()
    package = tmp_path / "package"
    monkeypatch.setattr(export, "named_weights", lambda: {"base": package})
    with pytest.raises(ArglinkError, match="names the local folder"):
        export.export(spacy.util.load_config(CONFIG, overrides), tmp_path, package, None)


def test_the_kept_weights_are_the_averages(overrides, tmp_path):
    changes = {"training.optimizer.use_averages": True, "training.max_steps": 4}
    run.train(spacy.util.load_config(CONFIG, overrides | changes), tmp_path)
    kept, last = (load_file(tmp_path / f"{name}.safetensors") for name in ("weights", "checkpoint"))
    assert all(kept[key].equal(last[f"{key}/average"].half()) for key in kept)
    assert not any(last[key].equal(last[f"{key}/average"]) for key in kept if last[key].any())
