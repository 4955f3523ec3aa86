import copy
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy

from spacy_arglink.backend.shim import set_dropout
from spacy_arglink.encoder.model import get_encoder
from spacy_arglink.pipe import head as pipe
from spacy_arglink.pipe.model import get_network
from spacy_arglink.pipe.weights import Weights, save_weights
from spacy_arglink.pretrained import loader

from ..support import HEADS, TEXT, assert_same, fact_gold, tiny_sizes

TEXTS = [TEXT, "", "Raiders attacked Varn. It burnt.", "One."]


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes(saved, monkeypatch, method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"there is no {method} here")
    monkeypatch.setattr(spacy.language, "mp", multiprocessing.get_context(method))
    nlp = spacy.load(saved)
    expected = [nlp(text) for text in TEXTS]
    assert expected[0]._.events
    for doc, alone in zip(nlp.pipe(TEXTS, n_process=2, batch_size=1), expected, strict=True):
        assert_same(doc, alone)


@pytest.mark.parametrize("name", ["arglink_transformer", *HEADS])
def test_a_call_that_ends_does_not_disturb_one_under_way(saved, name):
    nlp = spacy.load(saved)
    text = f"{TEXT} {fact_gold(nlp.vocab)[0].text}"  # which gives every head work
    expected, model = nlp(text), nlp.get_pipe(name).model
    set_dropout(model, 0.5)  # as training leaves it
    others = []

    def let_another_thread_overtake(*_):
        hook.remove()
        with ThreadPoolExecutor(1) as pool:
            others.append(pool.submit(nlp, text).result())

    module = get_network(model) if name in HEADS else get_encoder(model)
    hook = module.register_forward_pre_hook(let_another_thread_overtake)
    assert_same(nlp(text), expected)
    assert_same(others[0], expected)


def test_many_threads_on_new_words(saved):
    nlp = spacy.load(saved)
    texts = [f"{TEXT} Word{number} came." for number in range(24)]
    with ThreadPoolExecutor(4) as pool:
        docs = list(pool.map(nlp, texts))
    for doc, alone in zip(docs, nlp.pipe(texts), strict=True):
        assert_same(doc, alone)


@pytest.mark.parametrize("slow", ["head", "encoder"])
def test_a_bare_head_loads_once_and_is_not_used_before(trained, tmp_path, monkeypatch, slow):
    save_weights(trained, tmp_path / "weights")
    weights, loads, docs = Weights(tmp_path / "weights"), [], []
    second = threading.Thread(target=lambda: docs.append(nlp(TEXT)))

    def loading(part):
        loads.append(part)
        if part == slow and second.ident is None:
            second.start()
            second.join(0.3)  # its chance to get in; it should have to wait instead

    def fill(*arguments):
        loading("head")
        Weights._fill(weights, *arguments)

    def encoder():
        loading("encoder")
        return copy.deepcopy(get_encoder(trained.get_pipe("arglink_transformer").model))

    monkeypatch.setattr(weights, "_fill", fill)
    monkeypatch.setattr(pipe, "find_weights", lambda: weights)
    monkeypatch.setattr(loader, "_shipped_encoder", encoder)
    nlp = spacy.blank("en")
    nlp.add_pipe("event_trigger", config={"model": tiny_sizes("event_trigger")})
    first = nlp(TEXT)
    second.join()
    assert (loads, first._.events[0].trigger.text) == (["head", "encoder"], "attacked")
    assert_same(docs[0], first)
