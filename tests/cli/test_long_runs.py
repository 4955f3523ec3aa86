"""`arglink extract` with `--resume` and `--workers`."""

import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest

from spacy_arglink.pretrained import loader
from spacy_arglink.runner import batches
from spacy_arglink.runner.progress import ProgressFile

from ..support import close_to

load_once = cache(loader.load_model)


def lines(start, end):
    """Ids repeat, and the second and the eighth line are bad."""
    return b"".join(
        b"{\n" if n in (1, 7) else b'{"id": "%d", "text": "Raiders came. Day %d."}\n' % (n % 2, n)
        for n in range(start, end)
    )


def records(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def wait_for(count, path, is_running):
    deadline = time.monotonic() + 600  # only so that a fault cannot hang the tests
    while not path.exists() or path.read_bytes().count(b"\n") < count:
        assert is_running() and time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture
def extract(arglink, saved, monkeypatch):
    monkeypatch.setattr(loader, "load_model", load_once)
    monkeypatch.setattr(batches, "BATCH_DOCS", 3)
    Path("in.jsonl").write_bytes(lines(0, 9))
    return lambda *arguments, **options: arglink("extract", "-m", saved, *arguments, **options)


@pytest.fixture
def interrupt(extract, monkeypatch):
    def run(*arguments, at=2, **options):
        """Stop with a batch in the output, and before its checkpoint."""
        add, calls = ProgressFile.add, []

        def fail(*given):
            calls.append(1)
            if len(calls) == at:
                raise OSError("The disk is full.")
            add(*given)

        with monkeypatch.context() as patch:
            patch.setattr(ProgressFile, "add", fail)
            code, _, err = extract(*arguments, **options)
        assert (code, "disk is full" in err) == (1, True)

    return run


def test_kill_9(extract, saved, tmp_path):
    arguments = ["-", "--input-format", "jsonl", "-o", "out.jsonl"]
    command = [sys.executable, "-m", "spacy_arglink", "extract", "-m", saved, *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        try:
            process.stdin.write(lines(0, 20))
            process.stdin.flush()
            # The pipe stays open, so these arrive only if nothing waits for more input.
            wait_for(18, tmp_path / "out.jsonl", lambda: process.poll() is None)
            assert "another `arglink extract` is writing" in extract(*arguments)[2]
        finally:
            process.kill()
    code, _, err = extract(*arguments, "--resume", stdin=lines(0, 30))
    assert (code, "going on after" in err, "2 file(s) or record(s)" in err) == (1, True, True)
    extract(*arguments[:-1], "whole.jsonl", stdin=lines(0, 30))
    assert len(records("out.jsonl")) == 28
    assert records("out.jsonl") == close_to(records("whole.jsonl"))


@pytest.mark.parametrize("at", [1, 2, 4])
@pytest.mark.parametrize(
    ("name", "older"), [("o.jsonl", False), ("o.csv", False), ("o.csv", True), ("o.csv.gz", False)]
)
def test_a_resumed_run_writes_what_an_unbroken_one_does(extract, interrupt, name, older, at):
    extract("in.jsonl", "-o", f"whole/{name}")
    assert os.listdir("whole") == [name]
    if older:
        Path(name).write_text("Older.")
    interrupt("in.jsonl", "-o", name, at=at)
    assert (Path(name).read_bytes() == b"Older.") == older
    for cut in (f".{name}.part" if older else name, f".{name}.progress"):
        with open(cut, "ab") as file:
            file.write(b'{"half a li')
    for _ in range(2):
        code, _, err = extract("in.jsonl", "-o", name, "--resume")
        assert Path(name).read_bytes() == Path("whole", name).read_bytes()
        assert (code, err.count("line 2: not JSON"), err.count("line 8: not JSON")) == (1, 1, 1)
    assert "already complete, with 7" in err


def test_a_stop_just_before_the_older_output_is_replaced(extract, monkeypatch):
    Path("o").write_text("Older.")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", lambda *_: sys.exit(9))
        assert extract("in.jsonl", "-o", "o")[0] == 9
    assert "already complete" in extract("in.jsonl", "-o", "o", "--resume")[2]
    assert len(records("o")) == 7


@pytest.mark.parametrize(
    ("arguments", "edit", "cause"),
    [
        (["--no-events"], None, "--no-events was not given, and now is given"),
        (["--trigger-threshold", 0], None, "--trigger-threshold was not given, and now is 0.0"),
        (["in.jsonl"], None, "in.jsonl is a new input"),
        ([], ("in.jsonl", b"Day 8", b"Day 9"), "in.jsonl has changed"),
        ([], ("model/config.cfg", b"0.2", b"0.4"), "its files have changed"),
        ([], ("o", b"Day 0", b"Day 1"), "o was changed after it was written"),
        ([], (".o.progress", b'"version": 1', b'"version": 2'), "has format version 2"),
        ([], (".o.progress", b'"size"', b"size"), "line 2: this record of the progress is damaged"),
    ],
)
def test_it_refuses_to_resume_another_job(extract, interrupt, saved, arguments, edit, cause):
    interrupt("in.jsonl", "-o", "o")
    shutil.copytree(saved, "model")  # a model may move
    if edit:
        Path(edit[0]).write_bytes(Path(edit[0]).read_bytes().replace(*edit[1:]))
    before = Path("o").read_bytes(), Path(".o.progress").read_bytes()
    code, _, err = extract("in.jsonl", *arguments, "-m", "model", "-o", "o", "--resume")
    assert (code, cause in err) == (1, True), err
    assert (Path("o").read_bytes(), Path(".o.progress").read_bytes()) == before


@pytest.mark.parametrize("again", [lines(2, 9), lines(0, 2)])
def test_a_pipe_must_bring_the_same_records(extract, interrupt, again):
    arguments = ["-", "--text-field", "text", "-o", "o"]
    interrupt(*arguments, stdin=lines(0, 9), at=3)
    assert "record(s) are not the same" in extract(*arguments, "--resume", stdin=again)[2]


def test_a_failed_run_in_between_keeps_the_progress(extract, interrupt):
    interrupt("in.jsonl", "-o", "o")
    assert "No input could be read" in extract("in.jsonl", "-o", "o", "--text-field", "x")[2]
    assert "going on after 2" in extract("in.jsonl", "-o", "o", "--resume")[2]


def test_an_unfinished_output_in_the_folder_is_no_input(extract, interrupt):
    interrupt(".", "-o", "o.jsonl")
    extract(".", "-o", "o.jsonl", "--resume")
    assert len(records("o.jsonl")) == 7


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--resume"], "--resume needs --output"),
        (["--resume", "-o", "o.html"], "--resume needs --output"),
        (["--gpu-id", 0, "--workers", 2], "--workers is for the CPU"),
    ],
)
def test_options_that_do_not_go_together(extract, arguments, cause):
    code, _, err = extract("in.jsonl", *arguments)
    assert (code, cause in err) == (1, True)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_workers_keep_the_order_and_a_dead_one_is_an_error(extract, tmp_path):
    # The first batch is slow, so that later ones overtake it.
    data = json.dumps({"text": "Raiders came. " * 300}).encode() + b"\n" + lines(0, 20)
    Path("in.jsonl").write_bytes(data)
    extract("in.jsonl", "--date", "2021-03-07", "-o", "whole.jsonl")
    Path("in.jsonl").unlink()
    os.mkfifo("in.jsonl")
    pipe, ended = os.open("in.jsonl", os.O_RDWR), []

    def kill_a_worker():
        try:
            os.write(pipe, data)
            wait_for(19, tmp_path / "o", lambda: not ended)
        finally:
            workers = multiprocessing.active_children()
            workers[0].kill()
        return len(workers)

    with ThreadPoolExecutor(1) as pool:
        count = pool.submit(kill_a_worker)
        try:
            code, _, err = extract("in.jsonl", "--date", "2021-03-07", "-o", "o", "--workers", 2)
        finally:
            ended.append(True)
            os.close(pipe)
    assert (code, "was killed by signal 9" in err, "--resume" in err) == (1, True, True), err
    assert (count.result(), multiprocessing.active_children()) == (2, [])
    assert records("o") == close_to(records("whole.jsonl"))


@pytest.mark.skipif(os.name != "posix", reason="needs a process group")
def test_ctrl_c_while_the_workers_load(tmp_path):
    # A pipeline package that says when a worker loads it, and never finishes.
    (tmp_path / "slow_model.py").write_text(
        "import time\ndef load(**_):\n    print('loading', flush=True)\n    time.sleep(600)\n"
    )
    (about := tmp_path / "slow_model-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: slow_model\nVersion: 1\n")
    command = [sys.executable, "-m", "spacy_arglink", "extract", "-", "-m", "slow_model"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    # A shell's background job ignores Ctrl-C, and so would its children.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    started = subprocess.Popen(
        [*command, "--workers", "2"], cwd=tmp_path, start_new_session=True, **pipes
    )
    signal.signal(signal.SIGINT, usual)
    with started as process:
        try:
            assert process.stdout.readline() == b"loading\n"
            os.killpg(process.pid, signal.SIGINT)  # as a terminal does
            _, err = process.communicate(timeout=600)
        finally:
            process.kill()
    assert (process.returncode != 0, b"Traceback" in err) == (True, False), err
