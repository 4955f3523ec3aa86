import re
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


def test_help_and_factories_import_no_model_code_beyond_spacys():
    # Not through spacy.blank, where spacy-transformers' entry points would hide our imports.
    script = """
import contextlib, spacy, sys
before = set(sys.modules)
import spacy_arglink.factories, spacy_arglink.cli
for arguments in (["--help"], ["extract", "--help"]):
    with contextlib.suppress(SystemExit):
        spacy_arglink.cli.app(arguments)
print(*set(sys.modules) - before, file=sys.stderr)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "workers" in result.stdout, result.stderr
    libraries = "torch|thinc|transformers|spacy_transformers|tokenizers|safetensors"
    ours = r"spacy_arglink\.(encoder|pipe|backend.shim|training|.*(network|component|linker))"
    added = result.stderr.split()
    assert "spacy_arglink.factories" in added
    assert [name for name in added if re.match(rf"({libraries}|{ours})\b", name)] == []
