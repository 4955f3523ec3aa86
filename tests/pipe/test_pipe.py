"""What holds for every head."""

import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.tokens.underscore import Underscore
from spacy.training import Example

from spacy_arglink import ArglinkError, add_pipes, render, to_dict
from spacy_arglink.annotations import install_extensions
from spacy_arglink.annotations.coverage import annotates
from spacy_arglink.annotations.layers import LAYERS
from spacy_arglink.pipe.task import InitRequest, all_tasks
from spacy_arglink.pipe.weights import trained_module
from spacy_arglink.text.words import Words

from ..support import (
    HEADS,
    TEXT,
    all_gold,
    assert_same,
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


@pytest.mark.parametrize("task", all_tasks(), ids=HEADS)
@pytest.mark.parametrize("embedding", ["transformer", "cnn"])
def test_overfits_saves_loads_and_predicts_the_same(encoder, tmp_path, task, embedding):
    head = task.name
    nlp = tiny_pipeline(encoder, [head]) if embedding != "cnn" else tiny_pipeline(None, [head], CNN)
    docs = [doc for doc in all_gold(nlp.vocab) if annotates(doc, task.gold)]
    setup = task.setup(InitRequest(docs, partial=True))
    (given,) = setup.dev_given
    scores = fit(nlp, 70, docs).evaluate(examples(docs, given))
    # The scores that `init` would follow, and stricter ones where the head has them.
    figures = [key for key in (*setup.score_weights, "sense_acc_3") if scores.get(key) is not None]
    assert figures and {key: scores[key] for key in figures} == dict.fromkeys(
        figures, pytest.approx(1)
    )
    if head == "event_trigger":  # and not by firing everywhere
        rate = sum(len(doc._.events) for doc in docs) / sum(map(len, docs))
        assert scores["events_per_100_words"] == pytest.approx(100 * rate)

    def predictions(pipeline):
        return [to_dict(pipeline(example.predicted)) for example in examples(docs, given)]

    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for reloaded in (spacy.load(tmp_path), from_bytes):
        assert predictions(reloaded) == predictions(nlp)


def test_gradients_reach_every_parameter(encoder):
    nlp = fit(tiny_pipeline(encoder), 2)
    nlp.update(examples(all_gold(nlp.vocab)), sgd=False)
    unreached = [
        (name, key)
        for name, pipe in nlp.pipeline[:-1]
        for key, weights in trained_module(pipe).named_parameters()
        if weights.requires_grad and not (weights.grad.any() and weights.grad.isfinite().all())
    ]
    # Attention's key bias adds the same to every choice of a softmax, and so cannot change it.
    assert [(name, key) for name, key in unreached if not key.endswith(".key.bias")] == []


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


@pytest.mark.parametrize("taken", LAYERS)
def test_someone_elses_extension_stops_only_the_heads_that_write_it(monkeypatch, saved, taken):
    running = spacy.load(saved)
    always_empty = {name for name in LAYERS if not to_dict(running(TEXT))[name]}
    monkeypatch.setitem(Underscore.doc_extensions, taken, ("theirs", None, None, None))
    install_extensions()
    assert spacy.blank("en")("Hi")._.get(taken) == "theirs"
    writers = [head for head in HEADS if f"doc._.{taken}" in running.get_pipe_meta(head).assigns]
    for head in writers:
        with pytest.raises(ArglinkError, match=f"Other code has registered doc._.{taken}"):
            tiny_pipeline(None, [head], CNN)
    with pytest.raises(ArglinkError, match=f"Other code has registered doc._.{taken}"):
        running(TEXT)
    doc = spacy.load(saved, exclude=writers)(TEXT)
    data = to_dict(doc)
    empty = {taken}
    if taken in ("events", "incidents", "event_links"):
        empty |= {"incidents", "event_links"}
    elif taken == "discourse_relations":  # those between sentences then have no other place
        always_empty -= {"clause_relations"} if data["clause_relations"] else set()
    assert {name for name in LAYERS if not data[name]} == empty | always_empty
    assert doc._.get(taken) == "theirs" and "data-key" in render(doc)


@pytest.mark.parametrize("value", ["party", 3, [{"name": "party"}]])
def test_a_wrong_assignment_says_whose_extension_it_is(blank, value):
    with pytest.raises(ArglinkError, match="doc._.events holds the results of spacy-arglink"):
        blank("Hi")._.events = value


@pytest.mark.parametrize("change", ["merge", "split"])
def test_the_triggers_follow_a_later_change_of_tokens(trained, change):
    doc = trained(TEXT)
    before = [(span.text, span.label_) for span in doc.spans["triggers"]]
    with doc.retokenize() as retokenizer:
        if change == "merge":
            retokenizer.merge(doc[0:6])
            retokenizer.merge(doc[7:])
        else:
            retokenizer.split(doc[1], ["ni", "ght"], heads=[(doc[1], 0)] * 2)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [
        *DocBin().from_bytes(data).get_docs(doc.vocab),
        doc.copy(),
        pickle.loads(pickle.dumps(doc)),
    ]
    for holder in (doc, *copies):
        assert [(span.text, span.label_) for span in holder.spans["triggers"]] == before != []


def test_add_pipes_leaves_a_loaded_source_whole(trained):
    for name in ("event_trigger", "discourse_rel"):
        host = add_pipes(spacy.blank("en"), model=trained, components=[name])
        assert host.pipe_names == ["arglink_transformer", name, "arglink_cleaner"]
    assert len(host(TEXT)._.discourse_relations) == 2
    assert trained.get_pipe("arglink_transformer").listening_components == list(HEADS)


@pytest.mark.parametrize("how", ["disable", "exclude"])
def test_without_the_heads_that_find_events_the_rest_add_none(saved, how):
    doc = spacy.load(saved, **{how: ["event_trigger", "arg_linker"]})(TEXT)
    assert (doc._.events, doc._.incidents, len(doc._.discourse_relations)) == (None, None, 2)
