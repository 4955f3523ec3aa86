"""Training and reading one encoder from several heads."""

import numpy
import pytest
import spacy
import torch
from thinc.api import Adam

from spacy_arglink import ArglinkError, add_pipes
from spacy_arglink.pipe.weights import trained_module

from ..support import (
    HEADS,
    TEXT,
    all_gold,
    assert_same,
    discourse_gold,
    event_gold,
    examples,
    fit,
    tiny_pipeline,
)

ENCODER = "arglink_transformer"


def snapshot(nlp):
    return {
        name: torch.nn.utils.parameters_to_vector(trained_module(pipe).parameters()).detach()
        for name, pipe in nlp.pipeline[:-1]
    }


def moved(nlp, before):
    return {name for name, now in snapshot(nlp).items() if not torch.equal(now, before[name])}


def loop_step(nlp, batch, optimizer, exclude=()):
    """What `spacy train` does."""
    nlp.update(batch, sgd=False, exclude=exclude)
    for name, pipe in nlp.pipeline[:-1]:
        if name not in exclude:
            pipe.finish_update(optimizer)


def direct_step(nlp, batch, optimizer):
    nlp.update(batch, sgd=optimizer)


@pytest.mark.parametrize("step", [loop_step, direct_step])
@pytest.mark.parametrize(
    ("gold", "heads"),
    [(event_gold, {"event_trigger", "arg_linker"}), (discourse_gold, {"discourse_rel"})],
)
def test_one_kind_of_gold_moves_the_encoder_and_only_its_own_heads(encoder, gold, heads, step):
    nlp = fit(tiny_pipeline(encoder), 0)
    before = snapshot(nlp)
    step(nlp, examples(gold(nlp.vocab)), Adam(0.01))
    assert moved(nlp, before) == {ENCODER, *heads}


def test_momentum_does_not_move_a_head_without_gold(encoder):
    nlp, optimizer = fit(tiny_pipeline(encoder), 0), Adam(0.01)
    loop_step(nlp, examples(discourse_gold(nlp.vocab)), optimizer)
    before = snapshot(nlp)
    loop_step(nlp, examples(event_gold(nlp.vocab)), optimizer)
    assert "discourse_rel" not in moved(nlp, before)


def test_the_encoder_learns_when_its_last_listener_is_frozen(encoder):
    nlp = fit(tiny_pipeline(encoder), 0)
    before = snapshot(nlp)
    loop_step(nlp, examples(event_gold(nlp.vocab)), Adam(0.01), exclude=["discourse_rel"])
    assert ENCODER in moved(nlp, before)


@pytest.mark.parametrize("settings", [{"training_precision": "bf16"}, {"adapter_rank": 0}])
def test_other_ways_to_train_move_the_encoder(encoder, settings):
    nlp = fit(tiny_pipeline(encoder, **settings), 0)
    before, types = snapshot(nlp), set()
    layer = trained_module(nlp.get_pipe(ENCODER)).transformer.encoder.layer[-1]
    layer.intermediate.register_forward_hook(lambda _, __, output: types.add(output.dtype))
    loop_step(nlp, examples(event_gold(nlp.vocab)), Adam(0.01))
    assert ENCODER in moved(nlp, before)
    assert "training_precision" not in settings or types == {torch.bfloat16}


def test_lr_scale_scales_the_encoders_step(encoder):
    steps = []
    for scale in (1.0, 0.1):
        nlp = fit(tiny_pipeline(encoder, lr_scale=scale), 0)
        before = snapshot(nlp)[ENCODER]
        loop_step(nlp, examples(event_gold(nlp.vocab)), Adam(0.01))
        steps.append((snapshot(nlp)[ENCODER] - before).abs().max().item())
    assert steps[1] == pytest.approx(steps[0] / 10, rel=0.01)


def test_drop_reaches_the_torch_modules(encoder):
    nlp = fit(tiny_pipeline(encoder), 0)
    batch = examples(all_gold(nlp.vocab))

    def losses(**options):
        torch.manual_seed(0)  # some heads draw their training items at random
        return nlp.update(batch, sgd=False, **options)

    assert losses() == losses()
    for name in (ENCODER, *HEADS):
        assert losses(component_cfg={name: {"drop": 0.5}}) != losses()


def test_a_batch_without_words_trains_nothing(encoder):
    nlp = fit(tiny_pipeline(encoder), 0)
    before = snapshot(nlp)
    for texts in ([""], ["", " \n"]):
        docs = [nlp.make_doc(text) for text in texts]
        for doc in docs:
            doc._.events = doc._.discourse_relations = []
        loop_step(nlp, examples(docs), Adam(0.01))
    assert moved(nlp, before) == set()


@pytest.mark.parametrize("how", ["disable", "exclude"])
@pytest.mark.parametrize("head", HEADS)
def test_a_missing_transformer_is_an_error(saved, how, head):
    nlp = spacy.load(saved, **{how: [ENCODER, *(name for name in HEADS if name != head)]})
    doc = nlp.make_doc(TEXT)
    if head != "event_trigger":
        doc.spans["triggers"] = [spacy.tokens.Span(doc, 6, 7, "conflict.attack.n/a")]
    with pytest.raises(ArglinkError, match="'arglink_transformer' has not run on.*The night"):
        nlp(doc)


def test_merging_between_transformer_and_head_is_an_error(trained):
    doc = trained.get_pipe(ENCODER)(trained.make_doc(TEXT))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
    with pytest.raises(ArglinkError, match="changed after"):
        trained.get_pipe("discourse_rel")(doc)


def test_no_tensor_stays_on_the_doc(trained):
    doc = trained(TEXT)
    assert doc._.trf_data is None
    assert all(isinstance(key, tuple) for key in doc.user_data)


def test_beside_a_host_with_its_own_transformer(encoder, saved, trained):
    host = spacy.blank("en")
    host.add_pipe("transformer", config={"model": {"name": str(encoder)}})
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    tagger = host.add_pipe("tagger", config={"model": {"tok2vec": listener}})
    for label in "ABCD":
        tagger.add_label(label)
    host.initialize()
    before = host(TEXT)
    after = add_pipes(host, model=saved)(TEXT)
    assert numpy.array_equal(after._.trf_data.tensors[0], before._.trf_data.tensors[0])
    assert host.get_pipe("transformer").listening_components == ["tagger"]
    assert host.get_pipe(ENCODER).listening_components == list(HEADS)
    assert_same(after, trained(TEXT))
