"""A user's program, with every exported name, registry name, setting and flag of the release.

The flags of `extract` are in `test_files.py`, and those of `init` in `test_training.py`.
"""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Span
from spacy.training import Example

import spacy_arglink
from spacy_arglink import ArglinkError, add_pipes, from_dict, render, to_dict, to_rows

from . import commands
from .commands import run
from .comparing import assert_extends, assert_predicts, read_docs, read_json, read_records
from .gold import ATTACK, DEATH, LATER, REASON

TEXT = "Mayor Zoë said raiders attacked the mill. Then two sailors died."
HEADS = ["event_trigger", "arg_linker", "discourse_rel"]
COMPONENTS = ["arglink_transformer", *HEADS, "arglink_cleaner"]
LISTENER = {"@architectures": "spacy_arglink.Listener.v1", "upstream": "shared"}


def load(**settings):
    return spacy.load("pipeline", config={"components": settings})


def links(event):
    return {argument.role: argument.span.text for argument in event.arguments}


def test_the_exported_names():
    released = {"ArglinkError", "Argument", "DiscourseRelation", "Event", "add_pipes"}
    released |= {"from_dict", "load", "render", "to_dict", "to_rows"}
    assert released <= set(spacy_arglink.__all__)
    assert issubclass(ArglinkError, ValueError)
    docs = read_docs("gold.spacy")
    page = render(docs, title="The mill")
    assert page.startswith("<!DOCTYPE html>") and "<title>The mill</title>" in page
    assert "sailors" in render(docs[0])
    assert [row["trigger"] for row in to_rows(docs[0])] == ["said", "attacked", "died"]
    with pytest.raises(ArglinkError):
        from_dict(data=to_dict(doc=docs[0]) | {"version": 10**6}, nlp=spacy.blank("en"))


def test_the_shipped_pipeline(monkeypatch):
    monkeypatch.setenv("SPACY_ARGLINK_PRECISION", "fp32")
    text = "Rebels attacked the airbase on Monday. Two soldiers were killed."
    nlp = spacy.load("spacy_arglink", config={"components.arg_linker.threshold": 0.2})
    assert [name for name in nlp.pipe_names if name in COMPONENTS] == COMPONENTS
    assert "attacker" in nlp.get_pipe("arg_linker").ontology[ATTACK]
    bare = spacy.blank("en")
    shipped = {"@architectures": "spacy_arglink.ShippedEncoder.v1", "precision": "fp32"}
    bare.add_pipe("event_trigger", config={"model": {"tok2vec": shipped}})
    bare.add_pipe("arg_linker")
    bare.add_pipe("discourse_rel")
    for doc in (nlp(text), bare(text)):
        # The weights may be retrained, so this asks only that each head finds something.
        assert any(event.type and event.arguments for event in doc._.events)
        assert doc._.discourse_relations
    assert ATTACK in run("arglink labels")[0]


def test_the_shipped_pipeline_takes_its_encoder_from_the_environment(monkeypatch):
    monkeypatch.setenv("SPACY_ARGLINK_ENCODER", "encoder")
    with pytest.raises(ArglinkError, match="'encoder'"):
        spacy_arglink.load(disable=["discourse_rel"])
    with pytest.raises(ArglinkError, match="'encoder'"):
        add_pipes(spacy.blank("en"))


def test_add_pipes():
    source = spacy.load("pipeline")
    assert_predicts(add_pipes(spacy.blank("en"), model=source), "outputs/predicted.jsonl")
    nlp = add_pipes(nlp=spacy.blank("en"), model=Path("pipeline"), components=HEADS[:2])
    added = [name for name in nlp.pipe_names if name in COMPONENTS]
    assert added == [name for name in COMPONENTS if name != "discourse_rel"]


def test_precision(monkeypatch):
    def scores(**model):
        return [event.score for event in load(arglink_transformer={"model": model})(TEXT)._.events]

    exact = scores()
    assert scores(precision="int8") == pytest.approx(exact, abs=0.1)
    monkeypatch.setenv("SPACY_ARGLINK_PRECISION", "bf16")
    assert scores() != exact
    assert scores(precision="fp32") == exact


def test_the_settings_for_given_inputs():
    nlp = load(
        arglink_transformer={"max_batch_items": 8},
        event_trigger={"triggers_key": "verbs"},
        arg_linker={"triggers_key": "verbs", "candidates_key": "names", "link_all": True},
        discourse_rel={"arg1_key": "left", "arg2_key": "right", "flat_senses": True},
    )
    doc = nlp.make_doc(TEXT)
    doc.spans["verbs"] = [Span(doc, 4, 5)]
    doc.spans["names"] = [doc[3:4], doc[6:7]]
    doc.spans["left"], doc.spans["right"] = [doc[:3]], [doc[3:7]]
    doc = nlp(doc)
    (event,) = doc._.events
    assert (event.trigger.text, event.type, event.score) == ("attacked", ATTACK, None)
    assert sorted(links(event).values()) == ["mill", "raiders"]
    assert [(r.arg1, r.arg2) for r in doc._.discourse_relations] == [(doc[:3], doc[3:7])]


def test_the_default_span_groups():
    nlp = load()
    doc = nlp.make_doc(TEXT)
    doc.spans["triggers"] = [Span(doc, 11, 12, label=DEATH)]
    doc.spans["candidates"] = [doc[9:11]]
    doc.spans["discourse_arg1"], doc.spans["discourse_arg2"] = [], []
    doc = nlp(doc)
    assert [links(event) for event in doc._.events] == [{"victim": "two sailors"}]
    assert doc._.discourse_relations == []


@pytest.mark.parametrize(
    ("settings", "roles"),
    [
        ({"candidates": "proposals"}, {"victim", "place"}),
        ({"candidates": "ents"}, {"victim"}),
        ({"context_sentences": 0}, {"victim"}),
        ({"context_words": 3}, {"victim"}),
        ({"threshold": 1.0, "second_role_threshold": 1.0}, set()),
    ],
)
def test_the_settings_of_the_linker(settings, roles):
    nlp = load(arg_linker=settings)
    doc = nlp.make_doc(TEXT)
    doc.ents = [Span(doc, 9, 11, label="PERSON")]
    assert links(nlp(doc)._.events[-1]).keys() == roles


def test_noun_chunks_as_candidates():
    nlp = load(arg_linker={"candidates": "noun_chunks"})
    doc = nlp.make_doc(TEXT)
    for token in doc:
        token.dep_, token.pos_, token.head = "dep", "X", doc[2 if token.i < 8 else 11]
    doc.noun_chunks_iterator = lambda _: [(9, 11, 0)]
    assert links(nlp(doc)._.events[-1]) == {"victim": "two sailors"}


def test_training_in_python_with_the_settings_that_no_stored_config_has():
    def registered(kind, name, /, **settings):
        return {f"@{kind}": f"spacy_arglink.{name}.v1", **settings}

    sizes = {"width": 8, "context_layers": 1, "heads": 2, "hidden": 8, "max_width": 3}
    linker = {"distance": True, "second_roles": True, "proposals": 4, "tok2vec": LISTENER}
    pair = {"name": "encoder", "window": 64, "training_precision": "fp32", "segments": False}
    models = {
        "event_trigger": registered("architectures", "TriggerFinder", width=8, tok2vec=LISTENER),
        "arg_linker": registered("architectures", "IndependentLinker", **sizes, **linker),
        "discourse_rel": registered("architectures", "BMGF", **pair, siamese=True),
    }
    nlp = spacy.blank("en")
    encoder = {"name": "encoder", "frozen_layers": None, "adapter_rank": 0, "lr_scale": 0.1}
    nlp.add_pipe("arglink_transformer", "shared", config={"model": encoder})
    for name, model in models.items():
        nlp.add_pipe(name, config={"model": model})
    ontology = {ATTACK: {"attacker": 1, "target": 2}, DEATH: {"victim": 1, "place": 1}}
    ontology["contact.claim"] = {"speaker": 1, "topic": 1}
    Path("ontology.json").write_text(json.dumps(ontology))
    senses = [LATER, REASON, "Expansion.Conjunction", "Comparison.Contrast"]
    nlp.config["initialize"]["components"] = {
        "shared": {"cache": "cache"},
        "event_trigger": {"ontology": "ontology.json"},
        "arg_linker": {"ontology": "ontology.json"},
        "discourse_rel": {"senses": senses, "cache": "pair-cache"},
    }
    adam = {"learn_rate": 0.01, "max_norm": 1.0, "eps": 1e-8, "L2": 0.0, "L2_is_weight_decay": True}
    corpus = {"given": "untyped", "limit": 2, "crop": [0.0, 0.0, 1.0], "max_words": 50, "join": 1}
    corpus |= {"optional": False, "triggers_partial": True}
    pairs = {"labels": "classes", "against_rest": "Temporal", "limit": 1}
    made = spacy.registry.resolve(
        {
            "adam": registered("optimizers", "ClippedAdam", **adam),
            "corpus": registered("readers", "Corpus", path="rams.spacy", **corpus),
            "pairs": registered("readers", "Pairs", path="gold.jsonl", **pairs),
        }
    )
    assert len(list(made["corpus"](nlp))) == 2
    assert len(list(made["pairs"](nlp))) == 1

    gold = [from_dict(record, nlp) for record in read_records("gold.jsonl")]
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in gold]
    nlp.initialize(lambda: examples)
    losses = nlp.update(examples, sgd=made["adam"])
    assert all(losses[head] > 0 for head in HEADS)
    assert any(Path("cache").iterdir()) and any(Path("pair-cache").iterdir())
    (relation,) = nlp(TEXT)._.discourse_relations
    assert relation.sense_scores(3).keys() == set(senses)


@pytest.mark.parametrize("name", commands.CONVERT)
def test_convert(name):
    run(f"arglink convert {commands.CONVERT[name]} out.spacy --format {name.split('.')[0]}")
    assert_extends(read_records("out.spacy"), read_json("outputs/converted.json")[name])


def test_convert_sets_documents_aside():
    run("arglink convert gold.jsonl train.spacy --dev dev.spacy --dev-share 0.4 --seed 3")
    assert [len(read_docs(name)) for name in ("train.spacy", "dev.spacy")] == [3, 2]


@pytest.mark.parametrize("name", commands.SCORES)
def test_scores(name):
    output, _ = run(f"arglink {commands.SCORES[name]} --json")
    assert_extends(json.loads(output), read_json(f"outputs/{name}.json"), ordered=False)


def test_what_evaluate_writes_besides_scores():
    call = f"arglink {commands.RAMS_PREDICTIONS} --predictions rams.jsonlines"
    output, _ = run(f"{call} --errors errors.html --intervals --json")
    assert_extends(read_records("rams.jsonlines"), read_records("outputs/rams.jsonlines"))
    assert "Raiders" in Path("errors.html").read_text("utf-8")
    scores = json.loads(output)
    low, high = scores["intervals"]["trigger_id_r"]
    assert low <= scores["trigger_id_r"] <= high


def test_extract_prints_json_or_writes_a_page():
    output, _ = run("arglink extract texts.jsonl -m pipeline")
    printed = [json.loads(line) for line in output.splitlines()]
    assert_extends(printed, read_records("outputs/predicted.jsonl"))
    run("arglink extract texts.jsonl -m pipeline -o page.html")
    assert "sailors" in Path("page.html").read_text("utf-8")


def test_labels():
    released = Path("outputs/labels.txt").read_text("utf-8")
    words = iter(run("arglink labels pipeline")[0].split())
    assert all(word in words for word in released.split())  # in order, with any others between
