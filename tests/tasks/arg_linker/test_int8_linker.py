import copy

import pytest
import spacy
import torch
from thinc.api import Adam

from spacy_arglink import to_dict
from spacy_arglink.backend.precision import has_int8
from spacy_arglink.tasks.arg_linker import network as linker_network
from spacy_arglink.tasks.arg_linker.network import LinkerNetwork
from spacy_arglink.tasks.arg_linker.types import CandidateSet, Query, Source

from ...support import TEXT, event_gold, examples, fit, tiny_pipeline

pytestmark = pytest.mark.skipif(not has_int8(torch.device("cpu")), reason="needs x86 with AVX2")

SPANS = [CandidateSet(Source.MENTIONS, [(0, 1), (1, 3), (4, 5)])]
QUERIES = [
    Query(start, [0] * length, trigger, start % 2, SPANS)
    for start, length, trigger in [(0, 5, (2, 5)), *((i, 5 * i, (i, i + 1)) for i in range(1, 26))]
]


def network(context_layers=2, width=256):
    torch.manual_seed(0)
    sizes = {"width": width, "set_layers": 1, "heads": 4, "hidden": None, "max_width": 4}
    switches = {"norm_first": True, "distance": True, "second_roles": True, "proposals": 4}
    labels = [[0, 1], [0, 2]], [[0, 1], [1, 2]]
    return LinkerNetwork(768, *labels, context_layers=context_layers, **sizes, **switches).eval()


@torch.no_grad()
def logits(linker, queries=QUERIES, words=153, int8=True):
    vectors = torch.randn(153, 768, generator=torch.Generator().manual_seed(0))[:words]
    return torch.stack([result.sets[0].logits for result in linker(vectors, queries, int8)])


@pytest.fixture
def copies(monkeypatch):
    made, make = [], linker_network.int8_copy
    monkeypatch.setattr(linker_network, "int8_copy", lambda n: made.append(n) or make(n))
    return made


def test_it_is_close_to_fp32_and_leaves_that_alone():
    linker = network()
    exact = logits(linker, int8=False)
    assert 1e-4 < (logits(linker) - exact).norm() / exact.norm() < 0.02
    assert torch.equal(logits(linker, int8=False), exact)


@pytest.mark.parametrize("setting", [{"context_layers": 0}, {"width": None}])
def test_a_linker_without_context_layers_or_a_projection_stays_in_fp32(setting):
    linker = network(**setting)
    assert torch.equal(logits(linker), logits(linker, int8=False))


def test_an_event_does_not_depend_on_its_batch(monkeypatch):
    monkeypatch.setattr("spacy_arglink.pipe.network._BLOCK_ROWS", 50)
    linker = network()
    alone = [logits(linker, [query], query.start + len(query.sentences)) for query in QUERIES]
    torch.testing.assert_close(torch.cat(alone), logits(linker), atol=2e-5, rtol=0)


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize(("precision", "expected"), [("int8", 1), ("bf16", 0), ("fp32", 0)])
def test_it_follows_the_encoder_and_never_trains(encoder, copies, shared, precision, expected):
    if shared:
        nlp = tiny_pipeline(encoder, ["arg_linker"], precision=precision)
    else:
        own = {"@architectures": "spacy_arglink.Encoder.v1", "name": str(encoder)}
        own |= {"frozen_layers": 1, "window": 48, "precision": precision}
        nlp = tiny_pipeline(None, ["arg_linker"], own)
    fit(nlp, 1, gold := event_gold(nlp.vocab))
    assert not copies
    for example in examples(gold[:2]):
        nlp(example.predicted)
    assert len(copies) == expected


def test_it_follows_training_and_ignores_the_callers_autocast(saved):
    nlp = spacy.load(saved, config={"components.arglink_transformer.model.precision": "int8"})
    before = to_dict(nlp(TEXT))
    with torch.autocast("cpu"):
        assert to_dict(nlp(TEXT)) == before
    frozen = ["arglink_transformer", "event_trigger", "discourse_rel", "arglink_cleaner"]
    batch = examples(event_gold(nlp.vocab))
    nlp.update(batch, sgd=Adam(0.01), exclude=frozen, annotates=frozen[:1])
    assert before != to_dict(nlp(TEXT)) == to_dict(copy.deepcopy(nlp)(TEXT))
