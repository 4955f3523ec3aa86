import shlex

import pytest
import srsly
from spacy.cli._util import parse_config_overrides

from spacy_arglink.recipes.prepare import convert

from ..support import CORPORA, ROOT


@pytest.fixture(scope="session")
def overrides(encoder, tmp_path_factory):
    corpus = tmp_path_factory.mktemp("corpus")
    convert(CORPORA, corpus)
    small = shlex.split(srsly.read_yaml(ROOT / "project.yml")["vars"]["smoke_overrides"])
    return {
        **parse_config_overrides(small),
        **{f"paths.events_{s}": str(corpus / f"rams-{s}.spacy") for s in ("train", "dev")},
        **{f"paths.discourse_{s}": str(corpus / f"gum-{s}.spacy") for s in ("train", "dev")},
        "paths.encoder": str(encoder),
        "paths.cache": str(corpus / "cache"),
        "training.batcher.size": 40,
        "training.max_steps": 12,
        "training.eval_frequency": 4,
    }
