import subprocess
import sys
from importlib.metadata import distribution

import pytest
import spacy

import spacy_arglink


@pytest.mark.parametrize("entry", distribution("spacy-arglink").entry_points, ids=lambda e: e.name)
def test_each_entry_point_loads(entry):
    target = entry.load()
    assert callable(target.load if entry.group == "spacy_models" else target)


def test_spacy_lists_the_pipeline():
    assert spacy.info()["pipelines"]["spacy_arglink"] == spacy_arglink.__version__


def test_factories_need_no_import_and_bring_no_model_code():
    script = (
        "import spacy, sys; nlp = spacy.blank('en');"
        "print(nlp.has_factory('arg_linker'), nlp('Hi')._.events,"
        " [m for m in sys.modules if m.startswith('spacy_arglink') and 'network' in m])"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout.strip() == "True None []", result.stderr
