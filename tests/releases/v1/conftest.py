import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_a_copy_of_the_files(tmp_path, monkeypatch):
    """The files name each other by relative paths, and commands write beside them."""
    shutil.copytree(Path(__file__).parent / "files", tmp_path / "files")
    monkeypatch.chdir(tmp_path / "files")
    monkeypatch.delenv("SPACY_ARGLINK_PRECISION", raising=False)
