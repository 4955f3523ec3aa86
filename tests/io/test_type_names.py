"""After a change to data/ontology.yml, `python -m tests.io.test_type_names` renews the names."""

import json
from pathlib import Path

import pytest

from spacy_arglink.corpora.events.glossary import read_described
from spacy_arglink.io.type_names import plain_role, plain_type

ROOT = Path(__file__).parents[2]
NAMES = ROOT / "spacy_arglink/io/type_names.json"


def described_names():
    glossary = read_described(ROOT / "data/ontology.yml").glossary()
    return {kind: {k: name for k, (name, _) in terms.items()} for kind, terms in glossary.items()}


def test_the_packaged_names_are_the_ontologys():
    assert json.loads(NAMES.read_bytes()) == described_names(), __doc__


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("conflict.attack.firearmattack", "Shooting"),
        ("Business.ProductRecall.n/a", "Business: product recall"),
        ("Personnel:End-Position", "Personnel: end position"),
        ("data_breach.data_breach", "Data breach"),
        ("IPO", "IPO"),
        ("n/a", "n/a"),
    ],
)
def test_a_type_in_plain_words(label, words):
    assert plain_type(label) == words


def test_only_a_shipped_types_roles_take_the_shipped_names():
    assert plain_role("economy.change.rise", "value") == "New level"
    assert plain_role("economy.change.rise", "blamed_on") == "Blamed on"
    assert plain_role("auction", "value") == "Value"


if __name__ == "__main__":
    NAMES.write_text(json.dumps(described_names(), indent=2) + "\n")
