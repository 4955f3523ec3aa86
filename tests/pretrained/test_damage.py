"""A damaged file of a pipeline gives an error that names it."""

import random
import re
import shutil

import pytest

from spacy_arglink import ArglinkError, to_dict
from spacy_arglink.encoder.loading import EncoderSettings, fetch_encoder
from spacy_arglink.pretrained.loader import load_model

from ..support import ROOT, TEXT, tiny_pipeline

RELEASED = ROOT / "tests/releases/v1/files"
POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 9\n"


def overwritten(data, patch):
    """The last sixteenth of a model is among its weights."""
    start = len(data) - len(data) // 16 - len(patch)
    return data[:start] + patch + data[start + len(patch) :]


DAMAGE = {
    "cut short": lambda data: data[: len(data) // 2],
    "empty": lambda data: b"",
    "pointer": lambda data: POINTER,
    "noise": lambda data: random.Random(0).randbytes(len(data) + 8),
    "a page": lambda data: b"<html>Not found</html>\n",
}


def assert_named(folder, path, damage, cause=""):
    data = path.read_bytes()
    path.write_bytes(damage(data))
    with pytest.raises(ArglinkError, match=f"(?s){re.escape(str(path))}.*{cause}"):
        load_model(folder)
    path.write_bytes(data)


@pytest.mark.parametrize("kind", DAMAGE)
@pytest.mark.parametrize("form", ["saved", "exported"])
def test_each_file(request, tmp_path, form, kind):
    folder = shutil.copytree(request.getfixturevalue(form), tmp_path / "pipeline")
    cause = {"pointer": "Git LFS pointer", "empty": "is empty"}.get(kind, "")
    for path in filter(lambda path: path.is_file(), folder.rglob("*")):
        assert_named(folder, path, DAMAGE[kind], cause)


@pytest.mark.parametrize("form", ["saved", "exported"])
def test_a_few_weights_are_zeroed(request, tmp_path, form):
    folder = shutil.copytree(request.getfixturevalue(form), tmp_path / "pipeline")
    for path in [*folder.glob("*/model"), *folder.glob("*.safetensors")]:
        assert_named(folder, path, lambda data: overwritten(data, bytes(64)), "checksum")


@pytest.mark.parametrize(
    "patch", [b"\xff" * 64, random.Random(0).randbytes(256)], ids=["nan", "noise"]
)
@pytest.mark.parametrize("form", ["pipeline", "export"])
def test_released_files_have_no_checksum_but_their_values_are_checked(
    tmp_path, monkeypatch, form, patch
):
    monkeypatch.chdir(RELEASED)  # where the export finds its encoder
    folder = shutil.copytree(form, tmp_path / form)
    for path in [*folder.glob("*/model"), *folder.glob("*.safetensors")]:
        assert_named(folder, path, lambda data: overwritten(data, patch), "damaged")


@pytest.mark.parametrize("name", ["cfg", "model"])
def test_a_file_of_another_head_or_pipeline(saved, tmp_path, name):
    folder = shutil.copytree(saved, tmp_path / "pipeline")
    other = (folder / "event_trigger" / name).read_bytes()
    assert_named(folder, folder / "discourse_rel" / name, lambda _: other)
    other = (RELEASED / "pipeline/arg_linker" / name).read_bytes()
    assert_named(folder, folder / "arg_linker" / name, lambda _: other)


@pytest.mark.parametrize("form", ["saved", "exported"])
def test_a_config_cut_anywhere_is_named_or_changes_nothing(request, tmp_path, form):
    folder = shutil.copytree(request.getfixturevalue(form), tmp_path / "pipeline")
    expected, path = to_dict(load_model(folder)(TEXT)), folder / "config.cfg"
    data = path.read_bytes()
    upstream = data.rindex(b"upstream") + len('upstream = "arg')
    for end in [upstream, *random.Random(0).sample(range(len(data)), 8)]:
        path.write_bytes(data[:end])
        try:
            assert to_dict(load_model(folder)(TEXT)) == expected
        except ArglinkError as error:
            assert str(path) in str(error)


def test_the_weights_of_one_of_spacys_layers(tmp_path):
    nlp = tiny_pipeline(None, heads=[])
    model = nlp.add_pipe("tok2vec").model
    nlp.initialize()
    next(node for node in model.walk() if "W" in node.param_names).get_param("W").fill(float("nan"))
    nlp.to_disk(tmp_path)
    with pytest.raises(ArglinkError, match=re.escape(str(tmp_path / "tok2vec/model"))):
        load_model(tmp_path)


@pytest.mark.parametrize("kind", ["cut short", "pointer"])
@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json"])
def test_a_file_of_a_local_encoder(encoder, tmp_path, name, kind):
    path = shutil.copytree(encoder, tmp_path / "encoder") / name
    path.write_bytes(DAMAGE[kind](path.read_bytes()))
    with pytest.raises(ArglinkError, match=re.escape(str(path))):
        fetch_encoder(EncoderSettings(str(path.parent), None, 1, 4, 48))
