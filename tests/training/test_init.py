"""`arglink init`, and training what it writes."""

import json
from dataclasses import replace

import pytest
import spacy
from spacy import util
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.cli.train import train

from spacy_arglink import ArglinkError, Argument, DiscourseRelation, Event
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.training.init import write_config

from ..support import TEXT, links

MAKERS, ITEMS = ["Acme", "Borg", "Cato"], ["kettles", "lamps"]


def own_gold(nlp, events=True, relations=True):
    docs = [nlp.make_doc(f"{m} recalled {i}. They leaked.") for m in MAKERS for i in ITEMS]
    for doc in docs:
        arguments = [Argument(role="Marca", span=doc[0:1]), Argument(role="Peça $", span=doc[2:3])]
        if events:
            doc._.events = [Event(trigger=doc[1:2], type="Recolha", arguments=arguments)]
        if relations:
            relation = DiscourseRelation(arg1=doc[:4], arg2=doc[4:], kind="Implicit", sense="causa")
            doc._.discourse_relations = [relation]
    return docs


@pytest.fixture
def init(tmp_path):
    def run(docs, dev=None, **options):
        paths = [tmp_path / "my train.spacy", tmp_path / "dev.spacy"]
        write_docs(docs, paths[0])
        write_docs(dev or docs, paths[1])
        report = write_config(paths[:1], paths[1:], tmp_path / "own.cfg", **options)
        debug_config(tmp_path / "own.cfg")
        return util.load_config(tmp_path / "own.cfg"), report

    return run


@pytest.mark.parametrize("kind", ["cnn", "transformer"])
def test_the_config_trains(init, blank, encoder, tmp_path, kind):
    name = "cnn" if kind == "cnn" else str(encoder)
    init(own_gold(blank), lang="pt", encoder=name, epochs=50)
    train(
        tmp_path / "own.cfg",
        tmp_path,
        overrides={"training.optimizer.learn_rate.initial_rate": 0.003},
    )
    (tmp_path / "own.ontology.json").unlink()
    nlp = spacy.load(tmp_path / "model-best")
    doc = nlp("Borg recalled lamps. They leaked.")
    (event,), (relation,) = doc._.events, doc._.discourse_relations
    assert (nlp.lang, event.type, relation.sense) == ("pt", "Recolha", "causa")
    assert links(event) == [("Marca", "Borg"), ("Peça $", "lamps")]
    assert nlp.meta["performance"]["e2e_typed_link_f"] > 0.9


def test_only_the_components_with_gold(init, blank, tmp_path):
    config, _ = init(own_gold(blank, events=False), lang="pt")
    assert config["nlp"]["pipeline"] == ["arglink_transformer", "discourse_rel", "arglink_cleaner"]
    assert config["paths"]["encoder"] == "FacebookAI/xlm-roberta-base"
    assert not (tmp_path / "own.ontology.json").exists()
    docs = own_gold(blank, relations=False)
    for doc in docs:
        doc._.events = [replace(doc._.events[0], arguments=[])]
    with pytest.raises(ArglinkError, match="own.cfg: it exists.*--force"):
        init(docs)
    assert init(docs, encoder="cnn", force=True)[0]["nlp"]["pipeline"] == ["event_trigger"]


@pytest.mark.parametrize("partial", [False, True])
def test_triggers_are_complete_unless_told(init, blank, partial):
    config, report = init(own_gold(blank), partial=partial)
    (corpus,) = util.resolve_dot_names(config.interpolate(), ["corpora.train"])
    assert {example.reference._.triggers_partial for example in corpus(blank)} == {partial}
    assert ("partly marked" in report) == partial
    assert bool(config["training"]["score_weights"]["trigger_f"]) != partial


def test_labels_that_only_dev_has(init, blank, tmp_path):
    dev = own_gold(blank)
    dev[0]._.events = [replace(dev[0]._.events[0], type="Venda")]
    init(own_gold(blank), dev)
    roles = {"Marca": 1, "Peça $": 1}
    stored = json.loads((tmp_path / "own.ontology.json").read_text("utf-8"))
    assert stored == {"Recolha": roles, "Venda": roles}
    dev[0]._.events = [replace(dev[0]._.events[0], type="RECOLHA")]
    with pytest.raises(ArglinkError, match="'RECOLHA' where the training data has 'Recolha'"):
        init(own_gold(blank), dev, force=True)


def test_requests_that_cannot_work(init, blank):
    with pytest.raises(ArglinkError, match="has gold for discourse_rel.*--dev"):
        init(own_gold(blank, relations=False), own_gold(blank))
    with pytest.raises(ArglinkError, match="shipped weights are for English"):
        init(own_gold(blank), from_shipped=True, lang="de")
    with pytest.raises(ArglinkError, match="cannot hold a path with a"):
        init(own_gold(blank), encoder="c$/model")


def test_from_shipped_keeps_what_it_knew_and_adds_labels(init, blank, shipped):
    config, _ = init(own_gold(blank), from_shipped=True)
    nlp = spacy.training.initialize.init_nlp(config)
    assert nlp.meta["license"] == shipped.meta["license"]
    linker = nlp.get_pipe("arg_linker")
    assert "calibration" not in linker.cfg  # it would not hold for the weights to come
    linker.cfg["calibration"] = shipped.get_pipe("arg_linker").cfg["calibration"]
    text = "Rebels attacked the airbase on Monday. Two soldiers were killed."
    ours, theirs = nlp(text), shipped(text)
    assert [(e.type, links(e)) for e in ours._.events] == [
        (e.type, links(e)) for e in theirs._.events
    ]
    assert ours._.events[0].arguments[0].score == pytest.approx(
        theirs._.events[0].arguments[0].score, abs=1e-3
    )
    assert ours._.discourse_relations[0].sense == theirs._.discourse_relations[0].sense
    assert nlp.get_pipe("arg_linker").ontology["Recolha"] == ("Marca", "Peça $")
    assert "causa" in nlp.get_pipe("discourse_rel").labels


def test_spacy_debugs_the_data(init, blank, tmp_path, capsys):
    init(own_gold(blank, relations=False), encoder="cnn")
    enough = {"corpora.train.*.train.weight": 17}
    debug_data(tmp_path / "own.cfg", config_overrides=enough, silent=False)
    assert "102 training docs" in capsys.readouterr().out
    # The schedule still follows an override, and a saved pipeline can train further.
    config = util.load_config(tmp_path / "own.cfg", {"training.max_steps": 999})
    nlp = util.load_model_from_config(config)
    assert nlp.config["training"]["optimizer"]["learn_rate"]["total_steps"] == 999
    assert nlp.create_optimizer()


def test_from_shipped_covers_wide_spans_and_can_drop_the_news(init, blank, tmp_path):
    wide = blank.make_doc("Acme took it all back " + "very " * 16 + "slowly.")
    arguments = [Argument(role="Marca", span=wide[5:22])]
    wide._.events = [Event(trigger=wide[1:5], type="Recolha", arguments=arguments)]
    docs = [*own_gold(blank, relations=False), wide]
    config, report = init(docs, from_shipped=True, alone=True)
    widths = [
        config["components"][n]["model"]["max_width"] for n in ("event_trigger", "arg_linker")
    ]
    assert widths == [4, 17] and "wider than" not in report
    assert list(json.loads((tmp_path / "own.ontology.json").read_text("utf-8"))) == ["Recolha"]
    assert "non-commercial" in report
    with pytest.raises(ArglinkError, match="needs --from-shipped"):
        init(docs, alone=True, force=True)


def test_trained_weights_start_a_wider_head_with_other_types(trained, exported, tmp_path):
    def start(**changes):
        config = trained.config.copy()
        config["nlp"]["pipeline"] = names = ["arglink_transformer", "event_trigger", "arg_linker"]
        config["initialize"]["components"] = {n: {"init_from": str(exported)} for n in names}
        for name in names[1:]:
            config["components"][name]["model"] |= changes
            config["initialize"]["components"][name]["ontology"] = str(tmp_path / "one.json")
        nlp = util.load_model_from_config(config)
        nlp.initialize()
        return nlp

    (expected,) = trained(TEXT)._.events
    kept = expected.type
    roles = trained.get_pipe("arg_linker").ontology.multiplicities[kept]
    (tmp_path / "one.json").write_text(json.dumps({kept: roles}))
    nlp = start(max_width=14)
    (event,) = nlp(TEXT)._.events
    assert (event.trigger.text, links(event)) == (expected.trigger.text, links(expected))
    assert nlp.get_pipe("event_trigger").labels == (kept,)
    with pytest.raises(ArglinkError, match="trained with `width` = 32"):
        start(width=16)


def test_only_some_components(init, blank):
    config, _ = init(own_gold(blank), only=["arg_linker"], encoder="cnn")
    assert config["nlp"]["pipeline"] == ["arg_linker"] and config["paths"]["ontology"]
    with pytest.raises(ArglinkError, match="--only linker: the data has gold for event_trigger"):
        init(own_gold(blank), only=["linker"], force=True)


def test_the_report_counts_and_warns(init, blank):
    _, report = init(own_gold(blank), own_gold(blank, relations=False), encoder="cnn")
    assert "Recolha: Marca (6), Peça $ (6)" in report
    for warning in ("dev has no gold for discourse_rel", "dev has only 42", "a CNN learns little"):
        assert f"Warning: {warning}" in report
