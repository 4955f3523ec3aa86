import tarfile

import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.recipes.assets import fetch

from ..support import CORPORA


@pytest.fixture
def urls(tmp_path):
    for name in ("rams", "gum"):
        with tarfile.open(tmp_path / f"{name}.tar.gz", "w:gz") as archive:
            archive.add(CORPORA / name, arcname=f"{name}-1.0")
            archive.add(__file__, arcname=f"{name}-1.0/unneeded.py")
    return {name: (tmp_path / f"{name}.tar.gz").as_uri() for name in ("rams", "gum")}


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_download_and_a_local_copy_give_the_same(tmp_path, urls):
    fetch(tmp_path / "downloaded", None, urls)
    fetch(tmp_path / "copied", CORPORA, urls)
    assert contents(tmp_path / "downloaded") == contents(tmp_path / "copied") == contents(CORPORA)


def test_a_failed_download_says_how_to_use_a_local_copy(tmp_path, urls):
    (tmp_path / "rams.tar.gz").write_text("<html>Moved</html>")
    with pytest.raises(ArglinkError, match="Cannot download.*--vars.corpora"):
        fetch(tmp_path / "assets", None, urls)
    assert contents(tmp_path / "assets") == {}


def test_an_incomplete_folder_damages_nothing(tmp_path, urls):
    fetch(tmp_path / "assets", CORPORA, urls)
    with pytest.raises(ArglinkError, match="rams has no data/train.jsonlines"):
        fetch(tmp_path / "assets", tmp_path / "nowhere", urls)
    assert contents(tmp_path / "assets") == contents(CORPORA)
