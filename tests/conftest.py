import pytest
import spacy
from hypothesis import settings
from thinc.api import Config

from spacy_arglink.pipe.weights import save_weights
from spacy_arglink.recipes.tiny import make_tiny_encoder

from .support import CORPORA, fit, tiny_pipeline

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPACY_ARGLINK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def blank():
    return spacy.blank("en")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    make_tiny_encoder(CORPORA, folder)
    return folder


@pytest.fixture(scope="session")
def trained(encoder):
    """A tiny pipeline that knows the training fixtures by heart. Do not change it."""
    return fit(tiny_pipeline(encoder), 80)


@pytest.fixture(scope="session")
def saved(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipeline")
    trained.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def exported(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    save_weights(trained, folder / "weights.safetensors")
    Config({part: trained.config[part] for part in ("nlp", "components")}).to_disk(
        folder / "config.cfg"
    )
    return folder


@pytest.fixture(scope="session")
def shipped():
    return spacy.load("spacy_arglink")
