"""Which files `arglink extract` reads and writes, and what it leaves as it was."""

import errno
import json
import os
import sys
from functools import cache
from pathlib import Path

import pytest

from spacy_arglink.cli import main
from spacy_arglink.io.files import replacing
from spacy_arglink.pretrained import loader
from spacy_arglink.runner.output import Output

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and /dev/fd")

load_once = cache(loader.load_model)
LINE = '{"text": "Raiders came."}\n'


@pytest.fixture
def extract(arglink, saved, monkeypatch):
    monkeypatch.setattr(loader, "load_model", load_once)
    Path("in.jsonl").write_text(LINE)
    return lambda *arguments, **options: arglink("extract", "-m", saved, *arguments, **options)


def ids(text):
    return [json.loads(line)["id"] for line in text.splitlines()]


@pytest.mark.parametrize(
    ("arguments", "stream", "mode"),
    [
        ("- --input-format jsonl -o in.jsonl", "stdin", "r"),
        ("in.jsonl", "stdout", "a"),
        (". -o -", "stdout", "a"),
        ("in.jsonl -o /dev/fd/{}", "stdout", "a"),
        ("/dev/fd/{} -o in.jsonl", "stdin", "r"),
        ("in.jsonl -o hard", "stdin", "r"),
    ],
)
def test_the_output_is_an_input(extract, monkeypatch, capsys, arguments, stream, mode):
    os.link("in.jsonl", "hard")
    with open("in.jsonl", mode) as file, monkeypatch.context() as patch:
        patch.setattr(sys, stream, file)
        patch.setattr(sys, "argv", ["arglink", "extract", *arguments.format(file.fileno()).split()])
        with pytest.raises(SystemExit, match="1"):
            main()
    assert "this input is the output too" in capsys.readouterr().err
    assert Path("in.jsonl").read_text() == LINE


def test_a_stream_is_appended_to(extract):
    Path("all").write_text('{"id": "earlier"}\n')
    with open("all", "a") as file:
        Path("stdout").symlink_to(f"/dev/fd/{file.fileno()}")
        assert extract("in.jsonl", "-o", "stdout")[0] == 0
        with replacing(Path("stdout")) as scratch:  # as the other commands write
            scratch.write_text('{"id": "later"}\n')
    assert ids(Path("all").read_text()) == ["earlier", "in.jsonl, line 1", "later"]


def test_nothing_in_a_folder_is_passed_over_in_silence(extract, monkeypatch):
    for name in ("in/a.txt", "in/real/b.txt", "in/locked/c.txt", "away/d.txt"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("Raiders came.")
    links = {"alias": "real", "far": "../away", "up": "..", "loop.txt": "loop.txt", "gone": "no"}
    for name, target in links.items():
        Path("in", name).symlink_to(target)
    os.mkfifo("in/p.txt")
    iterdir = Path.iterdir

    def unless_locked(path):  # a mode would not stop the superuser
        if path.name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied")
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", unless_locked)
    code, _, err = extract("in", "-o", "out.jsonl")
    assert ids(Path("out.jsonl").read_text()) == ["in/a.txt", "in/far/d.txt", "in/real/b.txt"]
    reported = [line.split(": ")[1] for line in err.splitlines() if line.startswith("error: in/")]
    assert (code, reported) == (1, ["in/gone", "in/locked", "in/loop.txt", "in/p.txt", "in/up"])
    code, _, err = extract("in.jsonl", "-o", "in/loop.txt")
    assert (code, "in/loop.txt: Too many levels" in err) == (1, True)


@pytest.mark.parametrize("mode", [0o600, 0o664])
@pytest.mark.parametrize("name", ["o.jsonl", "o.html"])
def test_a_replaced_output_keeps_its_mode(extract, monkeypatch, name, mode):
    Path(name).touch()
    Path(name).chmod(mode)
    store, meanwhile = Output.store, []

    def watch(output, data):
        meanwhile.append(os.fstat(output.file.fileno()).st_mode & 0o777)
        store(output, data)

    monkeypatch.setattr(Output, "store", watch)
    assert extract("in.jsonl", "-o", name)[0] == 0
    assert "Raiders" in Path(name).read_text()
    assert (Path(name).stat().st_mode & 0o777, set(meanwhile)) == (mode, {0o600})


@pytest.mark.parametrize("name", ["o.html", "o.spacy"])
def test_a_second_run_to_one_file_is_refused(extract, monkeypatch, name):
    add, meanwhile = Output.add, []

    def start_another(*given):
        meanwhile.extend([extract("in.jsonl", "-o", name), sorted(os.listdir())])
        add(*given)

    monkeypatch.setattr(Output, "add", start_another)
    assert extract("in.jsonl", "-o", name)[0] == 0
    (code, _, err), files = meanwhile
    assert (code, "another `arglink extract` is writing" in err) == (1, True)
    assert (files, sorted(os.listdir())) == ([f".{name}.lock", "in.jsonl"], ["in.jsonl", name])
