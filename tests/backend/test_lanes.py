import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import torch

from spacy_arglink.backend import lanes
from spacy_arglink.backend.lanes import in_lanes
from spacy_arglink.backend.precision import has_int8
from spacy_arglink.encoder import network as encoder
from spacy_arglink.pipe.senses import network as discourse
from spacy_arglink.tasks.arg_linker import network as linker_network

from ..support import TEXT, assert_same

CPU = torch.device("cpu")

pytestmark = pytest.mark.skipif(not torch.backends.openmp.is_available(), reason="needs OpenMP")


@pytest.fixture(autouse=True)
def two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    with torch.no_grad():
        yield
    torch.set_num_threads(before)


def meet_in_lanes():
    """What four batches see, which can end only two at a time."""
    both = threading.Barrier(2, timeout=30)

    def run(batch):
        both.wait()
        return batch, torch.get_num_threads(), torch.is_grad_enabled()

    with torch.no_grad():
        return list(zip(*in_lanes(run, range(4), CPU), strict=True))


@pytest.mark.parametrize(("threads", "shares"), [(2, {1}), (5, {2, 3})])
def test_lanes_share_the_threads_and_leave_other_counts_alone(threads, shares):
    torch.set_num_threads(threads)
    order, counts, gradients = meet_in_lanes()
    assert (order, set(counts), any(gradients)) == ((0, 1, 2, 3), shares, False)
    with ThreadPoolExecutor(1) as later:
        assert later.submit(torch.get_num_threads).result() == torch.get_num_threads() == threads


@pytest.mark.parametrize(
    ("batches", "threads", "training", "device"),
    [(3, 2, False, "cpu"), (4, 1, False, "cpu"), (4, 2, True, "cpu"), (4, 2, False, "cuda")],
)
def test_other_work_stays_with_the_caller(batches, threads, training, device):
    torch.set_num_threads(threads)
    with torch.set_grad_enabled(training):
        seen = in_lanes(lambda _: threading.get_ident(), range(batches), torch.device(device))
        assert list(seen) == [threading.get_ident()] * batches


def test_an_error_reaches_the_caller_and_the_lanes_go_on():
    with pytest.raises(RuntimeError, match="negative"):
        list(in_lanes(torch.zeros, [1, -1, 1, 1], CPU))
    assert meet_in_lanes()[0] == (0, 1, 2, 3)


def meet_on_two_threads():
    torch.set_num_threads(2)
    return meet_in_lanes()


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child_does_not_wait_for_its_parents_lanes():
    expected = meet_in_lanes()
    with multiprocessing.get_context("fork").Pool(1) as child:
        assert child.apply_async(meet_on_two_threads).get(60) == expected


def test_work_at_exit_still_gets_done():
    program = """
import atexit, torch
from spacy_arglink.backend.lanes import in_lanes
torch.set_num_threads(2)
torch.set_grad_enabled(False)
atexit.register(lambda: print(*in_lanes(abs, range(-4, 0), torch.device("cpu"))))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "4 3 2 1\n"


@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
@pytest.mark.parametrize("precision", ["fp32", "bf16", *["int8"] * has_int8(CPU)])
def test_a_pipeline_gives_the_same_results_in_lanes(saved, monkeypatch, precision, mode):
    monkeypatch.setattr(encoder, "MAX_PIECES", 1)
    for head in (linker_network, discourse):
        monkeypatch.setattr(head, "_BATCH_WORDS", 1)
    pools, pool = [], lanes._lanes.pool
    monkeypatch.setattr(lanes._lanes, "pool", lambda threads: pools.append(1) or pool(threads))
    texts = [f"{TEXT} Word{number} came." for number in range(5)]
    with mode():
        nlp = spacy.load(
            saved, config={"components.arglink_transformer.model.precision": precision}
        )
        docs = list(nlp.pipe(texts))
        assert len(pools) == 3  # the encoder, the linker and the discourse head
        torch.set_num_threads(1)
        for doc, alone in zip(docs, nlp.pipe(texts), strict=True):
            assert_same(doc, alone)
