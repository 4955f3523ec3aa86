"""The shipped weights. The first run downloads roberta-base."""

import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import torch
from spacy.tokens import Doc

import spacy_arglink
from spacy_arglink import ArglinkError, add_pipes
from spacy_arglink.encoder import loading
from spacy_arglink.encoder.model import get_encoder
from spacy_arglink.pretrained import loader

from ..support import HEADS, ROOT, assert_same, discourse_gold, examples
from .news import NEWS

TEXT = NEWS[0][0]


ENABLED = [name for name in HEADS if name != "predicate_roles"]


def bare(heads=ENABLED):
    nlp = spacy.blank("en")
    for name in heads:
        nlp.add_pipe(name)
    return nlp


def private_encoders(nlp):
    return {get_encoder(nlp.get_pipe(name).model.get_ref("tok2vec")) for name in ENABLED}


def facts():
    for number, (text, reported) in enumerate(NEWS, 1):
        for trigger, event_type, roles in reported:
            yield pytest.param(text, trigger, event_type, roles, id=f"{number}-{trigger}")


@pytest.mark.parametrize(("text", "trigger", "event_type", "roles"), list(facts()))
def test_plain_news(shipped, text, trigger, event_type, roles):
    (event,) = [event for event in shipped(text)._.events if event.trigger.text == trigger]
    assert event.type.startswith(event_type)
    for role, word in roles.items():
        assert any(a.role == role and word in a.span.text for a in event.arguments), event


@pytest.mark.parametrize(
    ("text", "triggers"),
    [
        ("Police arrest mayor after rally\n\nRebels attack port", {"arrest", "attack"}),
        (
            "Today:\n- Two guards killed in Oran\n- Judge sentenced a banker",
            {"killed", "sentenced"},
        ),
        (
            "REBELS ATTACKED THE AIRBASE ON MONDAY. TWO SOLDIERS WERE KILLED.",
            {"ATTACKED", "KILLED"},
        ),
    ],
)
def test_headlines_bullets_and_capitals_yield_their_events(shipped, text, triggers):
    assert triggers <= {event.trigger.text for event in shipped(text)._.events}


@pytest.mark.parametrize(
    "text",
    [
        "Beat the eggs, crush the garlic and cut the leeks. Transfer to a dish and bake until set.",
        "def stop(job):\n    os.kill(job.pid, 9)\n    queue.send(job)\n    return job.destroy()",
        "Year  Sales  Losses  Transfers\n2019  41.2  3.0  17\n2020  38.9  4.1  22",
    ],
)
def test_recipes_code_and_tables_have_no_events(shipped, text):
    assert shipped(text)._.events == []


@pytest.mark.parametrize("build", [spacy_arglink.load, lambda: add_pipes(spacy.blank("en")), bare])
def test_every_way_in_gives_the_same_before_and_after_saving(shipped, build, tmp_path, monkeypatch):
    nlp, expected = build(), shipped(TEXT)
    nlp.to_disk(tmp_path / "saved")  # before the first call, while a bare head is still lazy
    assert_same(nlp(TEXT), expected)
    monkeypatch.setattr(loading, "_from_pretrained", None)  # offline, and with an empty cache
    reloaded = spacy.load(tmp_path / "saved")
    shutil.rmtree(tmp_path / "saved")
    assert_same(reloaded(TEXT), expected)
    if build is bare:
        assert len(private_encoders(nlp)) == len(private_encoders(reloaded)) == 1


def test_training_a_bare_head_leaves_the_others_alone(shipped):
    nlp = bare()
    batch = examples(discourse_gold(nlp.vocab))
    before = nlp(TEXT)
    nlp.update(batch, sgd=nlp.create_optimizer())
    assert len(private_encoders(nlp)) == 2
    after = nlp(TEXT)
    assert after._.discourse_relations[0].kind_score != before._.discourse_relations[0].kind_score
    assert [e.score for e in after._.events] == [e.score for e in before._.events]
    assert_same(bare()(TEXT), shipped(TEXT))


def test_add_pipes_takes_some_heads_and_keeps_the_hosts_results():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer", config={"punct_chars": [";"]})
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "DAY", "pattern": "Monday"}])
    add_pipes(nlp, components=["discourse_rel"])
    doc = nlp("It rained. It was Monday; we stayed in.")
    assert nlp.pipe_names[2:] == ["arglink_transformer", "discourse_rel", "arglink_cleaner"]
    assert [r.arg1.text for r in doc._.discourse_relations] == ["It rained. It was Monday;"]
    assert ([entity.text for entity in doc.ents], doc._.events) == (["Monday"], None)
    with pytest.raises(ArglinkError, match="already has"):
        add_pipes(nlp)
    with pytest.raises(ArglinkError, match="offers are"):
        add_pipes(nlp, components=["linker"])


def test_load_takes_overrides_and_a_missing_transformer_is_an_error():
    for config in (
        {"components.arg_linker.link_all": True},
        {"components": {"arg_linker": {"link_all": True}}},
    ):
        nlp = spacy.load("spacy_arglink", config=config, exclude=["arglink_transformer"])
        assert nlp.get_pipe("arg_linker").link_all is True
    with pytest.raises(ArglinkError, match="has not run"):
        nlp(TEXT)


def test_a_missing_or_wrong_encoder_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setenv("SPACY_ARGLINK_ENCODER", str(tmp_path))
    for start in (spacy_arglink.load, lambda: bare()(TEXT)):
        with pytest.raises(OSError, match="local copy.*SPACY_ARGLINK_ENCODER=FOLDER"):
            start()


@pytest.mark.parametrize(
    "part", ["embeddings.LayerNorm.bias", "encoder.layer.10.output.dense.weight"]
)
def test_another_encoder_of_the_same_shape_is_refused(part):
    model = spacy.util.load_config(loader.SHIPPED / "config.cfg")["components"][loader.TRANSFORMER]
    encoder = get_encoder(spacy.registry.resolve({"model": model["model"]})["model"])
    with torch.no_grad():
        encoder.transformer.get_parameter(part).view(-1)[-1] += 0.01
    with pytest.raises(ArglinkError, match="is not the one"):
        loader.find_weights().load_encoder(encoder, loader.TRANSFORMER)


def test_plain_tokens_give_the_results_of_raw_text(shipped):
    doc = shipped(TEXT)
    tokens = shipped(Doc(shipped.vocab, words=[token.text for token in doc]))
    assert [e.score for e in tokens._.events] == [e.score for e in doc._.events]


def test_awkward_texts_leave_their_batch_alone(shipped):
    giant = f"Rebels attacked the town. Its code is {'ab' * 2500} today."
    texts = ["", " \n", TEXT, giant, "so um they said no " * 60]
    docs = list(shipped.pipe(texts))
    assert_same(docs[2], shipped(TEXT))
    assert "attacked" in [event.trigger.text for event in docs[3]._.events]


def test_the_shipped_settings_are_the_default_config_and_the_factories_defaults(shipped):
    components = {}
    for path in [ROOT / "configs/default.cfg", *ROOT.glob("configs/heads/*.cfg")]:
        nlp = spacy.util.load_model_from_config(spacy.util.load_config(path), auto_fill=True)
        components |= nlp.config.interpolate()["components"]
    assert components == shipped.config["components"]
    for name in HEADS:
        ours, theirs = (dict(nlp.get_pipe_config(name)) for nlp in (bare([name]), shipped))
        assert {**ours, "model": None} == {**theirs, "model": None}


def test_the_ontology_and_the_size(shipped):
    ontology = shipped.get_pipe("arg_linker").ontology
    assert len(ontology) == 181
    assert ontology["conflict.attack.n/a"] == ("attacker", "target", "instrument", "place")
    assert sum(path.stat().st_size for path in loader.SHIPPED.iterdir()) < 25e6


def test_forked_processes_do_not_hang_and_agree_with_their_parent(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    script = f"""
import spacy
nlp = spacy.load("spacy_arglink")
for _ in range(2):  # before and after the parent has predicted
    docs = [*nlp.pipe([{TEXT!r}] * 2, n_process=2, batch_size=1), nlp({TEXT!r})]
    print(*(doc._.events[0].score for doc in docs))
"""
    command = [sys.executable, "-c", script]
    result = subprocess.run(command, capture_output=True, text=True, timeout=180)
    scores = [float(score) for score in result.stdout.split()]
    assert scores and scores == pytest.approx([scores[-1]] * 6, abs=1e-4), result.stderr


def test_threads_share_the_pipeline(shipped):
    texts = [text for text, _ in NEWS[:8]]
    with ThreadPoolExecutor(4) as pool:
        for doc, alone in zip(pool.map(shipped, texts), shipped.pipe(texts), strict=True):
            assert_same(doc, alone)


def test_the_demo(capsys):
    runpy.run_path(str(ROOT / "examples/demo.py"))
    output = capsys.readouterr().out
    assert "attacker: Rebels" in output
    assert "1. Two soldiers were killed.\n    2. The army had no warning." in output
