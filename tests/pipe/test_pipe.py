"""What holds for every head."""

import pickle

import pytest
import spacy
from spacy.tokens import Doc
from spacy.tokens.underscore import Underscore
from spacy.training import Example

from spacy_arglink import ArglinkError, add_pipes, to_dict
from spacy_arglink.annotations import install_extensions
from spacy_arglink.pipe.weights import trained_module
from spacy_arglink.text.words import Words

from ..support import (
    HEADS,
    TEXT,
    assert_same,
    discourse_gold,
    event_gold,
    examples,
    fit,
    tiny_pipeline,
)

CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 1,
    "embed_size": 300,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
    "pretrained_vectors": None,
}
AWKWARD = {
    "empty": "",
    "whitespace": " \n\n\t ",
    "one sentence": "Two sailors died there.",
    "one word": "attacked",
    "giant token": f"Raiders attacked {'x' * 5000} in Varn. Two sailors died there.",
    "transcript": "so raiders attacked the old mill and then um two sailors died there " * 60,
    "long": f"{TEXT} " * 150,
    "invisible": "\u200b \u00ad. Raiders\u200e attacked 😀.",
}


@pytest.mark.parametrize(
    ("head", "gold", "given", "figures"),
    [
        ("event_trigger", event_gold, "nothing", ["trigger_r"]),
        ("arg_linker", event_gold, "triggers", ["link_f"]),
        ("discourse_rel", discourse_gold, "triggers", ["kind_acc", "sense_acc_3"]),
    ],
)
@pytest.mark.parametrize("embedding", ["transformer", "cnn"])
def test_overfits_saves_loads_and_predicts_the_same(
    encoder, tmp_path, head, gold, given, figures, embedding
):
    nlp = tiny_pipeline(encoder, [head]) if embedding != "cnn" else tiny_pipeline(None, [head], CNN)
    docs = gold(nlp.vocab)
    scores = fit(nlp, 70, docs).evaluate(examples(docs, given))
    assert [scores[figure] for figure in figures] == [pytest.approx(1)] * len(figures)
    if head == "event_trigger":  # and not by firing everywhere
        assert scores["events_per_100_words"] == pytest.approx(600 / sum(map(len, docs)))

    def predictions(pipeline):
        return [to_dict(pipeline(example.predicted)) for example in examples(docs, given)]

    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for reloaded in (spacy.load(tmp_path), from_bytes):
        assert predictions(reloaded) == predictions(nlp)


def test_gradients_reach_every_parameter(encoder):
    nlp = fit(tiny_pipeline(encoder), 2)
    nlp.update(examples(event_gold(nlp.vocab) + discourse_gold(nlp.vocab)), sgd=False)
    unreached = [
        (name, key)
        for name, pipe in nlp.pipeline[:-1]
        for key, weights in trained_module(pipe).named_parameters()
        if weights.requires_grad and not (weights.grad.any() and weights.grad.isfinite().all())
    ]
    # A bias that is added to every choice of a softmax cannot change it.
    assert [key for _, key in unreached if "key" not in key] == []


@pytest.mark.parametrize("text", AWKWARD.values(), ids=AWKWARD)
def test_awkward_texts_work_and_leave_their_batch_alone(trained, text):
    texts = [TEXT, text, "Mira bought a boat from Tomas. It needs paint."]
    for batched, alone in zip(trained.pipe(texts), map(trained, texts), strict=True):
        assert_same(batched, alone)
    doc = trained(text)
    assert doc.text == text
    sentences = sum(bool(sentence.text.strip()) for sentence in doc.sents) if text else 0
    assert len(doc._.discourse_relations) == max(sentences - 1, 0)
    assert isinstance(doc._.events, list)


def test_the_end_of_a_long_document_is_read(trained):
    doc = trained(AWKWARD["long"])
    assert doc._.events[-1].trigger.start_char > len(doc.text) - len(TEXT)


def test_a_batch_of_empty_texts(trained):
    assert [doc._.events for doc in trained.pipe(["", "", " "])] == [[], [], []]


def test_hard_wraps_change_no_result(trained):
    def results(doc):
        events = [
            (e.type, e.score, [(a.role, a.span.text.split(), a.score) for a in e.arguments])
            for e in doc._.events
        ]
        return events, [relation.sense_scores() for relation in doc._.discourse_relations]

    assert results(trained(TEXT.replace(" ", "\r\n"))) == results(trained(TEXT))


def test_a_second_run_gives_the_same(trained):
    first = trained(TEXT)
    assert first._.events[0].score is not None
    for doc in (first.copy(), Doc(first.vocab).from_bytes(first.to_bytes())):
        assert to_dict(trained(doc)) == to_dict(first)


def test_the_pipeline_can_be_pickled(trained):
    assert_same(pickle.loads(pickle.dumps(trained))(TEXT), trained(TEXT))


def test_gold_in_another_tokenization_is_aligned_by_characters(trained):
    gold = event_gold(trained.vocab)[0]
    merged = examples([gold])[0].predicted
    with merged.retokenize() as retokenizer:
        retokenizer.merge(merged[0:3])
    ((query, links),) = trained.get_pipe("arg_linker").prepare_gold(Words(merged), 0, gold)
    assert merged[slice(*query.trigger)].text == "attacked"
    assert {merged[a:b].text for spans in links for a, b in spans} == {
        "Raiders",
        "the old mill",
        "Varn",
    }


def test_gold_for_another_text_is_an_error(encoder):
    nlp = fit(tiny_pipeline(encoder), 0)
    with pytest.raises(ArglinkError, match="has another text"):
        nlp.update([Example(nlp.make_doc("Something else"), event_gold(nlp.vocab)[0])])


@pytest.mark.parametrize("head", HEADS)
def test_an_untrained_head_says_so(head):
    nlp = tiny_pipeline(None, [head], CNN)
    with pytest.raises(ArglinkError, match="has no weights"):
        nlp(TEXT)
    with pytest.raises(ArglinkError, match="to learn"):
        nlp.initialize()


def test_zeros_from_a_stock_listener_are_an_error():
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 32, "upstream": "*"}
    nlp = tiny_pipeline(None, ["discourse_rel"], listener)
    nlp.add_pipe("tok2vec", first=True, config={"model": CNN})
    assert len(fit(nlp, 1)(TEXT)._.discourse_relations) == 2
    with pytest.raises(ArglinkError, match="no usable vectors"):
        nlp(TEXT, disable=["tok2vec"])


def test_a_setting_at_load_beats_the_saved_one(saved):
    nlp = spacy.load(saved, config={"components.event_trigger.threshold": 0.0})
    assert len(nlp(TEXT)._.events) > 5
    nlp = spacy.load(saved, config={"components.arglink_transformer.model.lr_scale": 0.25})
    assert nlp.get_pipe("arglink_transformer").model.attrs["rate"].scale == 0.25
    with pytest.raises(ArglinkError, match="from 0 to 1"):
        spacy.load(saved, config={"components.arg_linker.threshold": 50})


def test_someone_elses_extension_is_left_alone_and_reported(monkeypatch):
    monkeypatch.setitem(Underscore.doc_extensions, "events", ("theirs", None, None, None))
    install_extensions()
    assert spacy.blank("en")("Hi")._.events == "theirs"
    with pytest.raises(ArglinkError, match="Other code has registered doc._.events"):
        tiny_pipeline(None, ["event_trigger"], CNN)


def test_add_pipes_leaves_a_loaded_source_whole(trained):
    for name in ("event_trigger", "discourse_rel"):
        host = add_pipes(spacy.blank("en"), model=trained, components=[name])
        assert host.pipe_names == ["arglink_transformer", name, "arglink_cleaner"]
    assert len(host(TEXT)._.discourse_relations) == 2
    assert trained.get_pipe("arglink_transformer").listening_components == list(HEADS)
