import pytest

from spacy_arglink.corpora import conversion


@pytest.fixture(scope="session")
def english():
    """A blank pipeline with the shipped tokenizer."""
    return conversion.blank("en")
