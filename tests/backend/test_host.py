"""The host's state does not reach our results, and we leave it as it was."""

import gc
import logging
import multiprocessing
import os
import random
import signal
import sys
from contextlib import contextmanager

import huggingface_hub.utils as hub
import numpy
import pytest
import spacy
import torch
import transformers.utils.logging as transformers_logging

from spacy_arglink import add_pipes, to_dict
from spacy_arglink.backend.precision import has_int8
from spacy_arglink.encoder import bert
from spacy_arglink.pipe.model import get_network

from ..support import TEXT, assert_same, close_to, fit, tiny_pipeline

SETTING = "components.arglink_transformer.model.precision"

needs_int8 = pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="needs x86 with AVX2")
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")


@contextmanager
def default(setting):
    """A host's default dtype or device."""
    if isinstance(setting, str):
        with torch.device(setting):
            yield
        return
    torch.set_default_dtype(setting)
    try:
        yield
        assert torch.get_default_dtype() == setting
    finally:
        torch.set_default_dtype(torch.float32)


@pytest.mark.parametrize("setting", [torch.float64, torch.float16, torch.bfloat16, "meta"], ids=str)
@pytest.mark.parametrize("form", ["fp32", pytest.param("int8", marks=needs_int8), "export"])
def test_the_default_dtype_and_device_change_no_result(saved, exported, form, setting):
    def load():
        if form == "export":
            return add_pipes(spacy.blank("en"), model=exported)
        return spacy.load(saved, config={SETTING: form})

    expected, loaded_before = to_dict(load()(TEXT)), load()
    assert expected["events"]
    with default(setting):
        loaded_after = load()
        assert to_dict(loaded_before(TEXT)) == to_dict(loaded_after(TEXT)) == expected
    assert to_dict(loaded_after(TEXT)) == expected


def test_the_default_dtype_does_not_change_training(encoder):
    expected = fit(tiny_pipeline(encoder), 2)
    with default(torch.float64):
        nlp = fit(tiny_pipeline(encoder), 2)
    assert_same(nlp(TEXT), expected(TEXT))


def process_state():
    return {
        "torch's random state": torch.get_rng_state().tolist(),
        "numpy's random state": repr(numpy.random.get_state()[1].tolist()),
        "numpy's position": numpy.random.get_state()[2],
        "random": random.getstate(),
        "threads": torch.get_num_threads(),
        "gradients": torch.is_grad_enabled(),
        "precision": torch.get_float32_matmul_precision(),
        "initializer": torch.nn.init.normal_,
        "environment": dict(os.environ),
        "logging": (logging.root.level, list(logging.root.handlers)),
        "verbosity": transformers_logging.get_verbosity(),
        "bars": (transformers_logging.is_progress_bar_enabled(), hub.are_progress_bars_disabled()),
        "signals": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        "interpreter": (gc.isenabled(), sys.getrecursionlimit(), os.getcwd()),
    }


@pytest.fixture
def two_threads():
    usual = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(usual)


@pytest.mark.parametrize("form", ["saved", "exported"])
def test_loading_and_running_leave_the_process_as_it_was(request, form, two_threads, capfd):
    model = request.getfixturevalue(form)
    capfd.readouterr()
    with hub.disable_progress_bars():
        before = process_state()
        add_pipes(spacy.blank("en"), model=model)(" ".join([TEXT] * 200))
        assert process_state() == before
    assert capfd.readouterr() == ("", "")


def in_a_fork(work):
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(work()))
    child.start()
    try:
        assert ours.poll(120), "the child hangs"
        return ours.recv()
    finally:
        child.kill()
        child.join()


@needs_fork
def test_an_unrelated_child_has_working_threads(saved, two_threads):
    def work():
        return torch.get_num_threads(), float(torch.ones(2**20).add(1).sum())

    spacy.load(saved)(TEXT)
    assert work() == in_a_fork(work) == work() == (2, 2**21)


@needs_fork
def test_a_child_predicts_on_one_thread_unless_it_chooses(saved, two_threads):
    nlp, seen = spacy.load(saved), []
    expected = to_dict(nlp(TEXT))
    network = get_network(nlp.get_pipe("event_trigger").model)
    network.register_forward_pre_hook(lambda *_: seen.append(torch.get_num_threads()))

    def work():
        result, after = to_dict(nlp(TEXT)), torch.get_num_threads()
        torch.set_num_threads(3)
        nlp(TEXT)
        return result, after, seen

    assert in_a_fork(work) == (close_to(expected), 2, [1, 3])


@needs_int8
@pytest.mark.parametrize("precision", ["auto", "int8"])
@pytest.mark.parametrize(
    ("operation", "used_before"),
    [("qlinear_prepack", False), ("qlinear_pointwise", False), ("qlinear_pointwise", True)],
)
def test_fp32_stands_in_for_a_private_operation(
    saved, monkeypatch, precision, operation, used_before
):
    def gone(*_):
        raise RuntimeError("no such kernel")

    expected = to_dict(spacy.load(saved, config={SETTING: "fp32"})(TEXT))
    monkeypatch.setattr(bert, "LEAST_WIDTH", 0)
    nlp = spacy.load(saved, config={SETTING: precision})
    if used_before:
        assert to_dict(nlp(TEXT)) != expected
    monkeypatch.setattr(torch.ops.onednn, operation, gone)
    with pytest.warns(UserWarning, match=f"fp32 is used: {operation}: no such kernel") as caught:
        assert to_dict(nlp(TEXT)) == to_dict(nlp(TEXT)) == expected
    assert len(caught) == 1


@needs_int8
def test_the_linker_alone_falls_back_to_fp32(saved, monkeypatch):
    nlp = spacy.load(saved, config={SETTING: "int8"})
    doc = nlp(TEXT, disable=["arg_linker", "arglink_cleaner"])
    monkeypatch.setattr(torch.ops.onednn, "qlinear_pointwise", None)
    with pytest.warns(UserWarning, match="fp32 is used"):
        assert nlp.get_pipe("arg_linker")(doc)._.events[0].arguments
