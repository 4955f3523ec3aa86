"""The commands of docs/own-data.md, with tiny weights, an invented corpus and a few steps."""

import json
import re
import shlex
import shutil

from ..corpora.test_brat import A1, A2, GENES
from ..support import ROOT

TUTORIAL = (ROOT / "docs/own-data.md").read_text("utf-8")


def commands(start, end):
    part = TUTORIAL[TUTORIAL.index(f"\n## {start}") : TUTORIAL.index(f"\n## {end}")]
    lines = "".join(re.findall(r"```sh\n(.*?)```", part, re.DOTALL)).splitlines()
    return [shlex.split(line.removeprefix("arglink ")) for line in lines]


def test_teaching_and_correcting(arglink, exported, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_arglink.teaching.examples.background_texts", list)
    monkeypatch.setattr("spacy_arglink.teaching.linear._STEPS", 2)
    shutil.copy(ROOT / "docs/examples/drug-safety.txt", tmp_path)
    (tmp_path / "texts").mkdir()
    for name, text in {"a": "Aspirin was banned.", "b": "He developed a rash."}.items():
        (tmp_path / f"texts/{name}.txt").write_text(text)
    for command in commands("Teach", "Train"):
        for path in tmp_path.glob("round1/*-a*.ann"):
            path.write_text("T1\tBan 12 18\tbanned\nE1\tBan:T1\n")
        code, out, err = arglink(*command, *(["--weights", exported] if "teach" in command else []))
        assert code == 0, err
    assert "Read 1 documents from round1" in out and "licence" in out
    assert re.search(r"AdverseEvent +20 ", out) and "Ban: its triggers (only 1)" in out
    labels = json.loads((tmp_path / "own/meta.json").read_text())["labels"]
    assert labels["event_trigger"] == ["AdverseEvent", "Ban", "Discontinuation"]
    assert (tmp_path / "taught.html").is_file()


def test_training_and_scoring(arglink, encoder, tmp_path, monkeypatch):
    for split in ("train", "devel"):
        (folder := tmp_path / "genia2013" / split).mkdir(parents=True)
        for name, content in {"g.txt": GENES, "g.a1": A1, "g.a2": A2}.items():
            (folder / name).write_text(content)
    monkeypatch.setenv("SPACY_ARGLINK_ENCODER", str(encoder))
    few = ["--training.max_steps=40", "--training.eval_frequency=40"]
    for command in commands("Train", "Package"):
        code, out, err = arglink(*command, *(few if command[0] == "train" else []))
        assert code == 0, err
    # In raw text, the trigger inside "Overexpression" is out of reach.
    assert re.search(r"Triggers: span and type +\S+ +50.0", out)
    assert (tmp_path / "errors.html").is_file()
