import ast
import json
import subprocess
import sys
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

import pytest
import spacy

import spacy_arglink
from spacy_arglink.pipe.weights import trained_module

from .support import TEXT

MODEL_LIBRARIES = {"torch", "transformers", "spacy_transformers", "tokenizers", "safetensors"}


@pytest.mark.parametrize("entry", distribution("spacy-arglink").entry_points, ids=lambda e: e.name)
def test_each_entry_point_loads(entry):
    target = entry.load()
    if entry.group == "spacy_arglink_tasks":
        assert target.name == entry.name and spacy.blank("en").has_factory(target.name)
    else:
        assert callable(target.load if entry.group == "spacy_models" else target)


def test_spacy_lists_the_pipeline():
    assert spacy.info()["pipelines"]["spacy_arglink"] == spacy_arglink.__version__


def run(script):
    """The last line that a script prints in a new process, as JSON."""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout.splitlines()[-1])


def imported_libraries(module):
    """Those that a module imports as it loads. It is read, since spaCy imports torch anyway."""
    statements = ast.parse(Path(find_spec(module).origin).read_text("utf-8")).body
    names = [a.name for s in statements if isinstance(s, ast.Import) for a in s.names]
    names += [s.module for s in statements if isinstance(s, ast.ImportFrom) and not s.level]
    return {name.partition(".")[0] for name in names}


def model_code(modules):
    ours = [module for module in modules if module.startswith("spacy_arglink")]
    return [module for module in ours if imported_libraries(module) & MODEL_LIBRARIES]


def test_the_search_for_model_code_finds_it(trained):
    networks = [type(trained_module(pipe)).__module__ for _, pipe in trained.pipeline[:-1]]
    assert model_code(networks) == networks


def test_factories_need_no_import_and_bring_no_model_code():
    has_factory, events, modules = run(
        "import json, spacy, sys; nlp = spacy.blank('en');"
        "print(json.dumps([nlp.has_factory('arg_linker'), nlp('Hi')._.events, list(sys.modules)]))"
    )
    assert (has_factory, events, model_code(modules)) == (True, None, [])


def test_a_first_result_needs_no_model_code_of_transformers(exported):
    events, modules = run(f"""
import json, spacy, spacy_arglink, sys
doc = spacy_arglink.add_pipes(spacy.blank("en"), model={str(exported)!r})({TEXT!r})
print(json.dumps([len(doc._.events), list(sys.modules)]))
""")
    assert events
    assert not {"transformers.modeling_utils", "torch._dynamo", "sympy", "bs4"} & set(modules)


def test_help_and_tasks_import_no_model_code_beyond_spacys():
    # Not through spacy.blank, where spacy-transformers' entry points would hide our imports.
    out, added = run("""
import contextlib, importlib.metadata, io, json, spacy, sys
before = set(sys.modules)
groups = "console_scripts", "spacy_factories", "spacy_arglink_tasks"
entries = importlib.metadata.distribution("spacy-arglink").entry_points
loaded = {entry.name: entry.load() for entry in entries if entry.group in groups}
with contextlib.redirect_stdout(io.StringIO()) as out:
    for sys.argv[1:] in (["--help"], ["extract", "--help"]):
        with contextlib.suppress(SystemExit):
            loaded["arglink"]()
print(json.dumps([out.getvalue(), list(set(sys.modules) - before)]))
""")
    assert "workers" in out and "spacy_arglink" in added
    assert [name for name in added if name.partition(".")[0] in {*MODEL_LIBRARIES, "thinc"}] == []
    assert model_code(added) == []
