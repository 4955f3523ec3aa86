"""The commands of docs/own-data.md, on an invented corpus with a tiny encoder and a few steps."""

import re
import shlex
import subprocess
import sys

from ..corpora.test_brat import A1, A2, GENES
from ..support import ROOT


def test_the_tutorial(arglink, encoder, tmp_path, monkeypatch):
    for split in ("train", "devel"):
        (folder := tmp_path / "genia2013" / split).mkdir(parents=True)
        for name, content in {"g.txt": GENES, "g.a1": A1, "g.a2": A2}.items():
            (folder / name).write_text(content)
    monkeypatch.setenv("SPACY_ARGLINK_ENCODER", str(encoder))
    tutorial = (ROOT / "docs/own-data.md").read_text("utf-8").split("## Package")[0]
    for line in "".join(re.findall(r"```sh\n(.*?)```", tutorial, re.DOTALL)).splitlines():
        program, *arguments = shlex.split(line)
        if program == "spacy":
            few = ["--training.max_steps=40", "--training.eval_frequency=40"]
            subprocess.run([sys.executable, "-m", program, *arguments, *few], check=True)
        else:
            code, out, err = arglink(*arguments)
            assert code == 0, err
    # In raw text, the trigger inside "Overexpression" is out of reach.
    assert re.search(r"Triggers: span and type +\S+ +50.0", out)
    assert (tmp_path / "errors.html").is_file()
