import tarfile
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from spacy_arglink import ArglinkError
from spacy_arglink.cli.steps import app
from spacy_arglink.recipes.assets import ASSETS, Asset, fetch, select
from spacy_arglink.recipes.prepare import convert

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


@pytest.fixture
def server(tmp_path, urls, monkeypatch):
    """Serves the archives. `?cut` drops their last bytes, and `?unsized` their length."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name, _, faults = self.path[1:].partition("?")
            data = (tmp_path / name).read_bytes()
            self.send_response(200)
            if "unsized" not in faults:
                self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data[:-4] if "cut" in faults else data)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


@pytest.mark.parametrize("faults", ["cut", "cut-unsized"])
def test_a_download_cut_short_is_refused(tmp_path, server, faults):
    with pytest.raises(ArglinkError, match="Cannot download http.*--vars.corpora"):
        fetch(tmp_path / "assets", None, {"rams": f"{server}/rams.tar.gz?{faults}"})
    assert contents(tmp_path / "assets") == {}


def test_the_checksum_binds_only_the_listed_address(tmp_path, server, monkeypatch, capsys):
    url = f"{server}/gum.tar.gz"
    fetch(tmp_path / "mirrored", None, {"gum": url})
    assert "not the listed version" in " ".join(capsys.readouterr().out.split())
    monkeypatch.setitem(ASSETS, "gum", listed := replace(ASSETS["gum"], url=url))
    with pytest.raises(ArglinkError, match=f"checksum .*, not {listed.checksum}"):
        fetch(tmp_path / "assets", None, {"gum": url})
    monkeypatch.setitem(ASSETS, "gum", replace(listed, checksum=listed.digest(CORPORA / "gum")))
    fetch(tmp_path / "assets", None, {"gum": url})
    assert contents(tmp_path / "assets/gum") == contents(CORPORA / "gum")


def test_a_new_corpus_is_one_entry(tmp_path, urls, monkeypatch):
    entry = Asset("unused", ["data/*.jsonlines"], format="rams", splits=["dev"])
    monkeypatch.setitem(ASSETS, "more", entry)
    (tmp_path / "archives").mkdir()
    (tmp_path / "rams.tar.gz").rename(tmp_path / "archives/more.tar.gz")
    assets = tmp_path / "assets"
    CliRunner().invoke(app, ["fetch", str(assets), "--local", str(tmp_path), "--only", "more"])
    convert(assets, tmp_path / "corpus", only="more")
    assert [path.name for path in (tmp_path / "corpus").iterdir()] == ["more-dev.spacy"]
    assert select("") == ["rams", "gum"]
    with pytest.raises(ArglinkError, match="Unknown corpus 'ram'.*timeset"):
        select("gum, ram")


def test_addresses_can_be_given_on_the_command_line(tmp_path, urls):
    CliRunner().invoke(app, ["fetch", str(tmp_path / "assets"), *urls.values(), "--local", ""])
    assert contents(tmp_path / "assets") == contents(CORPORA)
