"""The small weights that the package ships."""

import pytest
import spacy
import torch

import spacy_arglink
from spacy_arglink.pipe.weights import find_weights, trained_module
from spacy_arglink.pretrained import SIZES
from spacy_arglink.training.init import write_config

from ..support import ROOT, links


@pytest.fixture(scope="module")
def small():
    return spacy_arglink.load(size="small")


def test_it_has_the_components_labels_and_licence_of_the_base_size(small):
    base, weights = find_weights(), find_weights("small")
    config = spacy.util.load_config(SIZES["base"] / "config.cfg")["nlp"]
    assert (small.component_names, small.disabled) == (config["pipeline"], config["disabled"])
    ontology = base.components["arg_linker"]["learnt"]["ontology"]
    assert small.get_pipe("arg_linker").learnt["ontology"] == ontology
    assert small.meta["license"] == weights.license == base.license
    assert sum(path.stat().st_size for path in SIZES["small"].iterdir()) < 25e6


def test_it_reads_plain_news(small):
    doc = small("Rebels attacked the airbase on Monday. Two soldiers were killed.")
    attack, death = doc._.events
    assert attack.type.startswith("conflict.attack") and death.type.startswith("life.die")
    assert {("attacker", "Rebels"), ("target", "airbase")} <= set(links(attack))
    assert attack.status == "actual" and "Monday" in attack.time.text
    assert len(doc._.incidents) == 2 and len(doc._.discourse_relations) == 1


def test_training_can_start_from_it(small, tmp_path):
    path = tmp_path / "own.cfg"
    gold = [ROOT / "tests/fixtures/facts.jsonl"]
    write_config(gold, gold, path, from_shipped=True, size="small", only=["event_status"])
    nlp = spacy.training.initialize.init_nlp(spacy.util.load_config(path))
    assert nlp.meta["license"] == small.meta["license"]
    started, shipped = (trained_module(each.get_pipe("event_status")) for each in (nlp, small))
    torch.testing.assert_close(started.state_dict(), shipped.state_dict())
