"""A head that is shipped disabled."""

import pytest
import spacy
from thinc.api import Adam

from spacy_arglink import ArglinkError, add_pipes
from spacy_arglink.pipe.weights import trained_module
from spacy_arglink.pretrained.loader import enable_optional, learnt_labels, load_export
from spacy_arglink.training.export import assemble

from ..support import HEADS, TEXT, event_gold, examples, predicate_gold

NAME, ENCODER, CLEANER = "predicate_roles", "arglink_transformer", "arglink_cleaner"


@pytest.fixture(scope="module")
def folder(exported, tmp_path_factory):
    folder = tmp_path_factory.mktemp("assembled")
    assemble(folder / "first", [exported], disable=[NAME])
    assemble(folder / "export", [exported, folder / "first"], folder / "pipeline")
    return folder


@pytest.fixture(params=["export", "pipeline"])
def nlp(request, folder):
    return (load_export if request.param == "export" else spacy.load)(folder / request.param)


def test_it_runs_once_it_is_enabled(nlp):
    assert nlp.disabled == [NAME] and nlp(TEXT)._.predicates is None
    nlp.enable_pipe(NAME)
    assert nlp.pipe_names[-2:] == [NAME, CLEANER] and nlp(TEXT)._.predicates


def test_a_step_of_training_is_whole_with_it_and_without(nlp):
    def moves(gold):
        before = [w.detach().clone() for w in weights]
        nlp.update(examples(gold(nlp.vocab)), sgd=Adam(0.01))
        return any(not a.equal(b) for a, b in zip(before, weights, strict=True))

    nlp.update(examples(event_gold(nlp.vocab)), sgd=Adam(0.01))  # which adds the adapters
    weights = list(trained_module(nlp.get_pipe(ENCODER)).parameters())
    assert moves(event_gold)
    nlp.enable_pipe(NAME)
    assert nlp.update(examples(predicate_gold(nlp.vocab)), sgd=Adam(0.01))[NAME] > 0
    assert moves(predicate_gold)


def test_enable_names_all_that_runs(folder):
    nlp = load_export(folder / "export", enable=[ENCODER, NAME, CLEANER])
    assert nlp.pipe_names == [ENCODER, NAME, CLEANER] and nlp(TEXT)._.predicates
    with pytest.raises(ArglinkError, match="both `enable` and `disable`"):
        load_export(folder / "export", enable=NAME, disable=NAME)


def test_add_pipes_adds_it_only_by_name(nlp):
    assert NAME not in add_pipes(spacy.blank("en"), model=nlp).component_names
    host = add_pipes(spacy.blank("en"), model=nlp, components=[NAME])
    assert host.pipe_names == [ENCODER, NAME, CLEANER] and host(TEXT)._.predicates
    assert nlp.disabled == [NAME]


def test_gold_with_predicates_enables_it(folder):
    nlp = load_export(folder / "export", disable=HEADS)
    enable_optional(nlp, event_gold(nlp.vocab))
    assert nlp.disabled == HEADS
    enable_optional(nlp, predicate_gold(nlp.vocab))
    assert nlp.pipe_names == [ENCODER, NAME, CLEANER]


def test_its_labels_are_listed(folder):
    assert "ARG0" in learnt_labels(str(folder / "export"))[NAME]["roles"]


def test_an_unknown_name_is_refused(exported, tmp_path):
    with pytest.raises(ArglinkError, match="Cannot disable 'predicates'"):
        assemble(tmp_path, [exported], disable=["predicates"])
