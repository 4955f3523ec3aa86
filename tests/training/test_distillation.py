import shlex

import pytest
import spacy
import srsly
import torch
from spacy.cli._util import parse_config_overrides

from spacy_arglink import ArglinkError, to_dict
from spacy_arglink.annotations.coverage import annotates
from spacy_arglink.evaluation.gold import read_gold
from spacy_arglink.io.docbin import write_docs
from spacy_arglink.pipe.weights import WEIGHTS_FILE
from spacy_arglink.pretrained import CONFIG_FILE, SIZES
from spacy_arglink.pretrained.loader import load_export
from spacy_arglink.training import run
from spacy_arglink.training.distillation import create_teacher, label, unexplained
from spacy_arglink.training.export import export

from ..support import HEADS, ROOT, TEXT, all_gold, event_gold, examples, fit, tiny_pipeline


def small_config(**changes):
    settings = shlex.split(srsly.read_yaml(ROOT / "project.yml")["vars"]["small_settings"])
    overrides = parse_config_overrides(settings) | changes
    return spacy.util.load_config(ROOT / "configs/joint.cfg", overrides)


def test_the_recipe_has_the_settings_of_the_shipped_small_pipeline():
    shipped = spacy.util.load_config(SIZES["small"] / CONFIG_FILE)["components"]
    encoder = shipped["arglink_transformer"]["model"]["name"]
    recipe = small_config(**{"paths.encoder": encoder}).interpolate()["components"]
    assert spacy.util.dict_to_dot(recipe).items() <= spacy.util.dict_to_dot(shipped).items()
    assert recipe.keys() == shipped.keys()


def test_a_linear_map_of_the_student_is_explained_and_noise_is_not():
    torch.manual_seed(0)
    student = torch.randn(2000, 8)
    assert unexplained(student, student @ torch.randn(8, 20) * 50 + 3) < 0.01
    assert unexplained(student, torch.randn(2000, 20)) > 0.95


@pytest.mark.parametrize("frozen", [[], ["event_trigger"]])
def test_the_teachers_vectors_alone_train_the_encoder(encoder, exported, frozen):
    nlp = create_teacher(str(exported))(fit(tiny_pipeline(encoder, ["event_trigger"]), 0))
    nlp.get_pipe("event_trigger").loss_weight = 0
    batch, optimizer = examples(all_gold(nlp.vocab)), nlp.create_optimizer()
    steps = [nlp.update(batch, sgd=optimizer, exclude=frozen) for _ in range(10)]
    losses = [step["arglink_transformer"] for step in steps]
    assert 0 < losses[-1] < losses[4] < losses[0]


def test_a_student_needs_our_transformer(blank, exported):
    with pytest.raises(ArglinkError, match="needs one arglink_transformer, and has 0"):
        create_teacher(str(exported))(blank)


@pytest.fixture(scope="module")
def labelled(blank, exported, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labelled")
    write_docs(all_gold(blank.vocab) + event_gold(blank.vocab), folder / "gold.spacy")
    label(str(exported), folder / "labelled.spacy", [folder / "gold.spacy"])
    return folder / "labelled.spacy"


def test_each_text_is_labelled_once_for_every_head(blank, exported, labelled):
    docs = read_gold(labelled, blank)
    assert sorted(doc.text for doc in docs) == sorted({doc.text for doc in all_gold(blank.vocab)})
    assert all(annotates(doc, "events.time") and not doc.spans for doc in docs)
    found = load_export(exported)(examples(docs[:1], "sentences")[0].predicted)
    assert [e["type"] for e in to_dict(found)["events"]] == [e.type for e in docs[0]._.events] != []


def test_the_joint_config_trains_every_head_from_a_teacher(encoder, exported, labelled, tmp_path):
    model = "components.arglink_transformer.model"
    changes = {f"{model}.layers": 2, "training.max_steps": 2, "paths.teacher": str(exported)}
    config = small_config(**changes, **{"paths.encoder": str(encoder)})
    for mix in config["corpora"].values():
        mix["*"] = {"all": {"@readers": "spacy_arglink.Corpus.v1", "path": str(labelled)}}
    for head in ("event_trigger", "arg_linker"):
        config["initialize"]["components"][head]["ontology"] = None
    run.train(config, tmp_path)
    export(config, tmp_path, tmp_path / "export", None)
    assert (tmp_path / "export" / WEIGHTS_FILE).exists()
    nlp = load_export(tmp_path / "export")
    assert nlp.pipe_names[1:-1] == HEADS
    assert len(nlp(TEXT)._.discourse_relations) == 2
