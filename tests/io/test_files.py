import threading
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.io import docbin, files
from spacy_arglink.io.json_text import parse_line, split_records


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["", "€5", "°C", "“AMANHÃ” não", "“Café” – naïve…\r\n"])
def test_encodings(text, encoding):
    assert files.decode(text.encode(encoding), "a") == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n%\xe2\xe3", "a: this is a binary file"),
        (b"PK\x03\x04", "a: this is a binary file"),
        (b"\n\x81", "a, line 2: a NUL or undecodable byte.*--encoding"),
        (b"\xef\xbb\xbf\xe9", "undecodable"),
        ("ab".encode("utf-16")[:-1], "undecodable"),
        ("ab".encode("utf-16-le"), "another encoding"),
    ],
)
def test_what_is_not_text(data, cause):
    with pytest.raises(ArglinkError, match=cause):
        files.decode(data, "a")


def test_a_huge_file_is_refused_by_its_size(tmp_path):
    with (tmp_path / "a").open("wb") as file:
        file.truncate(files.MAX_FILE_BYTES + 1)
    with pytest.raises(ArglinkError, match="a: it is over the limit of 500,000,000 bytes"):
        files.read_text(tmp_path / "a")


def test_a_docbin_that_unpacks_past_the_limit(monkeypatch, blank):
    monkeypatch.setattr(docbin, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(ArglinkError, match="unpacks to more than the limit"):
        docbin.docs_from_bytes(zlib.compress(bytes(2000)), "a", blank.vocab)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        pytest.param("[" * 66 + "]" * 66, "nested more than 64", id="deep"),
        pytest.param("[" * 100_000, "nested more than 64", id="deeper"),
        pytest.param("9" * 5000, "too many digits", id="long"),
        ('{"a": ["\\ud83d"]}', "half of a surrogate pair"),
    ],
)
def test_json_limits(line, cause):
    with pytest.raises(ArglinkError, match=f"a, line 3: .*{cause}"):
        parse_line(line, "a, line 3")


def test_records_know_their_lines():
    assert list(split_records('[\r\n{"a":\n1},\n\n2]', "f")) == [
        ("f, line 2, item 1", {"a": 1}),
        ("f, line 5, item 2", 2),
    ]
    assert list(split_records("{\n}\n{}", "f")) == [("f, line 1", {}), ("f, line 3", {})]
    for broken in ("[1,\n2", "[1]\n[2]", "[1\n2]"):
        with pytest.raises(ArglinkError, match=r"f, line \d: not JSON"):
            list(split_records(broken, "f"))


def test_two_threads_can_replace_one_file(tmp_path):
    both = threading.Barrier(2, timeout=30)

    def write(text):
        with files.replacing(tmp_path / "a") as scratch:
            scratch.write_text(text)
            both.wait()
            found = scratch.read_text()
            both.wait()
        return found

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(write, ["one", "two"])) == ["one", "two"]
    assert [path.name for path in tmp_path.iterdir()] == ["a"]
