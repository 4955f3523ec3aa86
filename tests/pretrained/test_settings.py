"""Trained weights either follow a model's setting or refuse it."""

import inspect
import json
import re
import shutil
from functools import partial

import pytest
import spacy
from safetensors.torch import load_file, save_file

from spacy_arglink import ArglinkError
from spacy_arglink.encoder import loading
from spacy_arglink.encoder.model import get_encoder
from spacy_arglink.pipe.model import get_network
from spacy_arglink.pretrained.loader import load_export

from ..support import HEADS, TEXT, assert_same

REVISION = loading.REVISIONS[loading.DEFAULT_ENCODER]
ENCODER = "components.arglink_transformer.model"


@pytest.fixture(params=["saved", "exported"])
def load(request):
    folder = request.getfixturevalue(request.param)
    if request.param == "saved":
        return lambda config: spacy.load(folder, config=config)
    stored = partial(spacy.util.load_config, folder / "config.cfg")
    return lambda config: load_export(folder, stored(overrides=config))


@pytest.mark.parametrize("head", HEADS)
def test_no_setting_of_a_head_is_ignored(trained, load, head):
    model = trained.config["components"][head]["model"]
    architecture = spacy.registry.architectures.get(model["@architectures"])
    for name, parameter in inspect.signature(architecture).parameters.items():
        if name == "tok2vec":
            continue
        other = not model[name] if "bool" in str(parameter.annotation) else 2 * (model[name] or 4)
        try:
            nlp = load({f"components.{head}.model.{name}": other})
        except ArglinkError as error:
            had = get_network(trained.get_pipe(head).model).spec[name]
            assert re.search(f"`{name}` = {had}, and cannot run with {other}", str(error))
        else:
            assert get_network(nlp.get_pipe(head).model).spec[name] == other


def test_proposals_change_the_result_and_are_saved(load, tmp_path):
    def arguments(nlp):
        return [argument.span.text for event in nlp(TEXT)._.events for argument in event.arguments]

    nlp = load({"components.arg_linker.model.proposals": 1})
    nlp.to_disk(tmp_path)
    assert len(set(arguments(nlp))) == 1 < len(set(arguments(load({}))))
    assert arguments(spacy.load(tmp_path)) == arguments(nlp)


@pytest.mark.parametrize("setting", ["arg_linker.model.proposals", "discourse_rel.model.max_words"])
@pytest.mark.parametrize("count", [0, -1])
def test_a_count_below_one_is_refused(load, setting, count):
    with pytest.raises(ArglinkError, match=f"cannot run with {count}"):
        load({f"components.{setting}": count})


def test_a_bare_head_follows_or_refuses_too():
    nlp = spacy.blank("en")
    linker = nlp.add_pipe("arg_linker", config={"model": {"proposals": 24}})
    assert linker.learnt and get_network(linker.model).spec["proposals"] == 24
    finder = nlp.add_pipe("event_trigger", config={"model": {"width": 8}})
    with pytest.raises(ArglinkError, match="`width` = 256, and cannot run with 8"):
        finder(nlp.make_doc(TEXT))


@pytest.mark.parametrize(
    ("name", "value"),
    [("layers", 1), ("frozen_layers", 0), ("adapter_rank", 8), ("sentence_masks", True)],
)
def test_the_encoder_refuses_what_it_cannot_follow(load, name, value):
    with pytest.raises(ArglinkError, match=f"`{name}`|do not fit its settings"):
        load({f"{ENCODER}.{name}": value})


def test_a_saved_encoder_cannot_be_swapped_by_name(saved):
    with pytest.raises(ArglinkError, match="`name` = .* cannot run with 'other/encoder'"):
        spacy.load(saved, config={f"{ENCODER}.name": "other/encoder"})


def test_the_transformer_follows_the_rest(trained, load):
    nlp = load({f"{ENCODER}.window": 40, "components.arglink_transformer.max_batch_items": 7})
    transformer = nlp.get_pipe("arglink_transformer")
    transformer.from_bytes(trained.get_pipe("arglink_transformer").to_bytes())
    assert get_encoder(transformer.model).windower.size == 40
    assert transformer.cfg["max_batch_items"] == 7


def change_the_top_layer(folder):
    weights = load_file(folder / "model.safetensors")
    weights["encoder.layer.1.output.dense.weight"][-1, -1] += 0.01
    save_file(weights, folder / "model.safetensors")


def change_the_activation(folder):
    config = json.loads((folder / "config.json").read_bytes())
    (folder / "config.json").write_text(json.dumps(config | {"hidden_act": "relu"}))


def swap_two_wordpieces(folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    ids = tokenizer["model"]["vocab"]
    ids["a"], ids["b"] = ids["b"], ids["a"]
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))


@pytest.mark.parametrize(
    "change", [change_the_top_layer, change_the_activation, swap_two_wordpieces]
)
def test_an_export_takes_a_copy_of_its_encoder_and_no_other(encoder, exported, tmp_path, change):
    copy = shutil.copytree(encoder, tmp_path / "encoder")
    config = spacy.util.load_config(
        exported / "config.cfg", overrides={f"{ENCODER}.name": str(copy)}
    )
    assert_same(load_export(exported, config)(TEXT), load_export(exported)(TEXT))
    change(copy)
    with pytest.raises(ArglinkError, match="is not the one"):
        load_export(exported, config)


@pytest.fixture
def fetch(monkeypatch):
    monkeypatch.delenv("SPACY_ARGLINK_ENCODER", raising=False)
    return partial(
        loading.fetch_encoder, loading.EncoderSettings(loading.DEFAULT_ENCODER, 2, 1, 4, 48)
    )


@pytest.mark.parametrize(("commit", "main"), [(REVISION, False), ("0" * 40, True)])
def test_a_cached_encoder_needs_no_network(encoder, fetch, tmp_path, monkeypatch, commit, main):
    cache = tmp_path / f"models--{loading.DEFAULT_ENCODER.replace('/', '--')}"
    shutil.copytree(encoder, cache / "snapshots" / commit)
    if main:
        (cache / "refs").mkdir()
        (cache / "refs/main").write_text(commit)
    real = loading._from_pretrained

    def offline(settings, **options):
        assert options["local_files_only"]
        return real(settings, cache_dir=tmp_path, **options)

    monkeypatch.setattr(loading, "_from_pretrained", offline)
    assert fetch().width == json.loads((encoder / "config.json").read_bytes())["hidden_size"]


def test_the_pinned_tokenizer_is_the_one_that_transformers_builds(shipped):
    options = {"revision": REVISION, "local_files_only": True}
    direct = loading._pinned_wordpieces(loading.DEFAULT_ENCODER, options)
    if direct is None:
        pytest.skip("the encoder is not in Hugging Face's cache under its commit")
    built = loading._any_wordpieces(loading.DEFAULT_ENCODER, options)
    assert (direct.unknown_id, direct.mask_id) == (built.unknown_id, built.mask_id)
    assert direct.tokenizer.to_str() == built.tokenizer.to_str()


def test_the_download_is_pinned(fetch, monkeypatch):
    def unreachable(settings, *, revision, local_files_only):
        raise OSError("not cached" if local_files_only else f"cannot download {revision}")

    monkeypatch.setattr(loading, "_from_pretrained", unreachable)
    with pytest.raises(ArglinkError, match=f"cannot download {REVISION}"):
        fetch()


def test_the_small_encoder_has_a_revision_and_a_variable_of_its_own(encoder, monkeypatch):
    settings = loading.EncoderSettings(loading.SMALL_ENCODER, 2, 1, 4, 48)
    monkeypatch.setenv("SPACY_ARGLINK_SMALL_ENCODER", str(encoder))
    monkeypatch.setenv("SPACY_ARGLINK_ENCODER", "elsewhere")
    assert loading.fetch_encoder(settings).transformer.name_or_path == str(encoder)

    def unreachable(settings, *, revision, **options):
        raise OSError(f"no {settings.name} at {revision}")

    monkeypatch.delenv("SPACY_ARGLINK_SMALL_ENCODER")
    monkeypatch.setattr(loading, "_from_pretrained", unreachable)
    with pytest.raises(
        ArglinkError, match="(?s)no .*MiniLM-L6-v2 at 1110a24.*SMALL_ENCODER=FOLDER"
    ):
        loading.fetch_encoder(settings)
