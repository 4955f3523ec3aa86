import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from spacy_arglink import ArglinkError, to_dict
from spacy_arglink.recipes.packaging import package

from ..support import ROOT, TEXT, close_to


def test_a_wheel_loads_by_name_elsewhere(saved, trained, tmp_path):
    settings = {"pipeline": saved, "packages": tmp_path, "name": "mills", "version": "1.2.0"}
    options = [f"--vars.{name}={value}" for name, value in settings.items()]
    shutil.copy(ROOT / "project.yml", tmp_path)
    subprocess.run(
        [sys.executable, "-m", "spacy", "project", "run", "package", tmp_path, *options], check=True
    )
    (wheel,) = tmp_path.glob("en_mills-1.2.0-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    metadata = (tmp_path / "site/en_mills-1.2.0.dist-info/METADATA").read_text("utf-8")
    assert "Requires-Dist: spacy-arglink" in metadata.replace("spacy_arglink", "spacy-arglink")
    printed = subprocess.check_output(
        [sys.executable, "-m", "spacy_arglink", "extract", "-", "-m", "en_mills"],
        input=TEXT.encode(),
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "site")},
    )
    assert json.loads(printed) == close_to(to_dict(trained(TEXT), id="-"))


def test_what_cannot_be_packaged(saved, tmp_path):
    with pytest.raises(ArglinkError, match="no saved pipeline"):
        package(tmp_path, tmp_path, "mills", "1")
    with pytest.raises(ArglinkError, match="'my-mills' may hold only"):
        package(saved, tmp_path, "my-mills", "1")
