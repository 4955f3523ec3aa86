from pathlib import Path

import pytest
import spacy
import torch
from safetensors.torch import load_file

from spacy_arglink import ArglinkError
from spacy_arglink.encoder.bert import BertEncoder
from spacy_arglink.encoder.model import get_encoder
from spacy_arglink.pipe.head import CALIBRATION
from spacy_arglink.pipe.weights import (
    WEIGHTS_FILE,
    Weights,
    find_weights,
    save_weights,
    trained_module,
)
from spacy_arglink.pretrained.loader import load_export
from spacy_arglink.training import run
from spacy_arglink.training.corpus import create_corpus
from spacy_arglink.training.export import assemble, average, export
from spacy_arglink.training.loss_weights import create_loss_weights
from spacy_arglink.training.stage import init_stage

from ..support import ROOT, TEXT, discourse_gold, examples, fit, tiny_pipeline

FROZEN = ["arglink_transformer", "event_trigger", "arg_linker"]


def load_config(overrides):
    return spacy.util.load_config(ROOT / "configs/default.cfg", overrides)


@pytest.fixture(scope="module")
def first(overrides, tmp_path_factory):
    """The export of a first stage, with a calibrated linker."""
    folder = tmp_path_factory.mktemp("first")
    config = load_config(overrides | {"training.max_steps": 4})
    run.train(config, folder)
    export(config, folder, folder, None)
    nlp = load_export(folder)
    nlp.get_pipe("arg_linker").cfg[CALIBRATION] = {"PROPOSED": [1.5, 0.25]}
    find_weights(str(folder)).copy_to(folder / WEIGHTS_FILE, nlp)
    return folder


@pytest.fixture
def second(overrides, first):
    changes = {"paths.init_from": str(first), "paths.cache": None, "training.max_steps": 8}
    return overrides | changes | {"training.frozen_components": FROZEN}


def test_frozen_parts_stay_as_they_are_and_the_encoder_runs_once(
    first, second, tmp_path, monkeypatch
):
    seen = []

    def spy(encoder, windows, run=BertEncoder.run):
        seen.extend({ids.tobytes() for ids in windows})
        return run(encoder, windows)

    with monkeypatch.context() as patch:
        patch.setattr(BertEncoder, "run", spy)
        run.train(load_config(second), tmp_path)
    assert 0 < len(seen) == len(set(seen))
    dev = [Path(second["paths.events_dev"])]
    export(load_config(second), tmp_path, tmp_path / "export", None, dev)

    before, after = (find_weights(str(folder)) for folder in (first, tmp_path / "export"))
    old, new = load_file(before.path), load_file(after.path)
    assert old.keys() == new.keys()
    assert {key.split("/")[0] for key in old if not old[key].equal(new[key])} == {"discourse_rel"}
    assert all(before.components[name] == after.components[name] for name in FROZEN)
    assert len(load_export(tmp_path / "export")(TEXT)._.discourse_relations) == 2

    assemble(tmp_path / "joined", [first, tmp_path / "export"])
    joined = load_file(tmp_path / "joined" / WEIGHTS_FILE)
    assert all(joined[key].equal(new[key]) for key in new)


def test_a_network_that_two_heads_share_is_stored_once(first, tmp_path):
    nlp = load_export(first)
    save_weights(nlp, tmp_path / "one")
    settings = dict(nlp.config["components"]["discourse_rel"])
    twin = nlp.add_pipe(settings.pop("factory"), "twin", config=settings)
    find_weights(str(first)).load_head(twin, "discourse_rel")
    save_weights(nlp, tmp_path / "two")
    one, two = (load_file(tmp_path / name) for name in ("one", "two"))
    assert all(two[key].dim() < 2 or not two[key].any() for key in two.keys() - one.keys())
    Weights(tmp_path / "two").load_head(twin, "twin")
    loaded, original = (trained_module(nlp.get_pipe(n)) for n in ("twin", "discourse_rel"))
    assert all(map(torch.equal, loaded.parameters(), original.parameters()))


def test_heads_of_two_encoders_are_not_joined(first, exported, tmp_path):
    with pytest.raises(ArglinkError, match="different weights for 'arglink_transformer'"):
        assemble(tmp_path, [first, exported])


def test_a_frozen_stage_resumes_but_not_from_other_weights(second, tmp_path, monkeypatch):
    def save_and_die(*arguments, save=run.save_checkpoint):
        save(*arguments)
        raise KeyboardInterrupt

    run.train(load_config(second), tmp_path / "unbroken")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run, "save_checkpoint", save_and_die)
        run.train(load_config(second), tmp_path / "killed")
    run.train(load_config(second), tmp_path / "killed")
    killed, unbroken = (
        load_file(tmp_path / n / run.CHECKPOINT_FILE) for n in ("killed", "unbroken")
    )
    assert all(killed[key].allclose(unbroken[key], atol=1e-4) for key in unbroken)
    other = second | {"paths.init_from": str(tmp_path / "unbroken")}
    with pytest.raises(ArglinkError, match="another config or other data"):
        run.train(load_config(other), tmp_path / "killed")


def test_the_cache_gives_the_vectors_of_the_weights_in_use(first, second, tmp_path):
    def vectors(nlp):
        return torch.as_tensor(nlp.get_pipe(FROZEN[0]).predict([nlp.make_doc(TEXT)])[0])

    public = second | {f"initialize.components.{FROZEN[0]}.init_from": None}
    untrained = vectors(init_stage(load_config(public), tmp_path))
    cached = vectors(init_stage(load_config(second), tmp_path))
    assert cached.allclose(vectors(load_export(first)), atol=2e-3)
    assert not cached.allclose(untrained, atol=2e-3)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"paths.init_from": "bsae"}, r"'bsae' is neither the name of a set of weights \(base"),
        ({"paths.init_from": None}, "'event_trigger' is frozen.*init_from"),
        ({"training.frozen_components": ["linker"]}, "has no 'linker'"),
        ({"initialize.components.discourse_rel.from_shipped": True}, "Keep one"),
    ],
)
def test_a_stage_that_cannot_start_says_why(second, tmp_path, changes, message):
    with pytest.raises(ArglinkError, match=message):
        init_stage(load_config(second | changes), tmp_path)


def test_a_loss_weight_scales_the_encoders_gradient(encoder):
    def gradient(weights):
        nlp = fit(tiny_pipeline(encoder, ["discourse_rel"]), 0)
        create_loss_weights(weights)(nlp, {})
        nlp.update(examples(discourse_gold(nlp.vocab)), sgd=False)
        parameters = get_encoder(nlp.get_pipe(FROZEN[0]).model).parameters()
        return torch.cat([p.grad.flatten() for p in parameters if p.requires_grad])

    whole = gradient({})
    assert whole.any()
    assert gradient({"discourse_rel": 0.25}).allclose(whole / 4)
    with pytest.raises(ArglinkError, match="the heads are"):
        gradient({"discourse": 2})


def test_the_config_takes_loss_weights(second, tmp_path, capsys):
    callback = {"@callbacks": "spacy_arglink.LossWeights.v1", "weights": {"discourse_rel": 0}}
    run.train(load_config(second | {"training.before_update": callback}), tmp_path)
    assert "losses: \n" in capsys.readouterr().out


@pytest.mark.parametrize(("weight", "count"), [(0, 0), (0.5, 3), (1, 6), (2.5, 15)])
def test_a_corpus_weight_repeats_its_passages(overrides, blank, weight, count):
    texts = [eg.text for eg in create_corpus(overrides["paths.events_train"], weight=weight)(blank)]
    assert (len(texts), len(set(texts))) == (count, min(count, 6))


def test_an_average_has_the_mean_weights_and_no_calibration(exported, tmp_path):
    nlp = load_export(exported)
    linker = nlp.get_pipe("arg_linker")
    linker.cfg[CALIBRATION] = {"PROPOSED": [2.0, 1.0]}
    roles = trained_module(linker).roles.weight.detach()
    for name, value in (("a", 1.0), ("b", 2.0)):
        roles.fill_(value)
        save_weights(nlp, tmp_path / name / WEIGHTS_FILE)
    average(tmp_path / "mean", [str(tmp_path / "a"), str(tmp_path / "b")])
    find_weights(str(tmp_path / "mean")).load_head(linker, "arg_linker")
    assert (trained_module(linker).roles.weight == 1.5).all()
    assert CALIBRATION not in linker.learnt

    linker.cfg["ontology"] = dict(reversed(linker.cfg["ontology"].items()))
    save_weights(nlp, tmp_path / "b" / WEIGHTS_FILE)
    with pytest.raises(ArglinkError, match="differ in their components, sizes or labels"):
        average(tmp_path / "mean", [str(tmp_path / "a"), str(tmp_path / "b")])
