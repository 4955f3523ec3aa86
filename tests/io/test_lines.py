import io
import sys
from pathlib import Path

import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.io import delimited, files
from spacy_arglink.io.lines import Lines
from spacy_arglink.runner.inputs import InputReader


@pytest.fixture(params=["file", "pipe"])
def source(request, tmp_path, monkeypatch):
    def make(data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        (tmp_path / "a").write_bytes(data)
        return tmp_path / "a" if request.param == "file" else Path("-")

    return make


def read(path, kind):
    """Each record's text, or its error from the line on."""
    return [
        str(item).split(", ", 1)[-1] if isinstance(item, ArglinkError) else item.text
        for item in InputReader(1000, kind).read(path)
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_any_encoding_in_chunks_of_any_size(source, monkeypatch, encoding):
    monkeypatch.setattr(files, "_CHUNK_BYTES", 1)
    lines = ["plain\r\n", "“Café” – naïve…\r", "\r\n", "a\fb\n", "AMANHÃ”\n", "€5"]
    assert list(Lines(source("".join(lines).encode(encoding)))) == lines


@pytest.mark.parametrize(
    ("encoding", "damage", "cause"),
    [
        ("utf-8", b"\xe9", "byte 0xe9 is not valid UTF-8"),
        ("utf-8", b"\0", "a NUL byte"),
        ("utf-8-sig", b"\xff", "byte 0xff is not valid UTF-8"),
        ("cp1252", b"\x81", "byte 0x81"),
        ("utf-16", b"\x00\xd8", "byte 0x00 is not valid UTF-16"),
    ],
)
@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("jsonl", '\n{"text": "Café"}\n{"text": "@"}\n{"text": "Thé"}'),
        ("csv", "id,text\n1,Café\n2,@\n3,Thé"),
    ],
)
def test_an_undecodable_line_costs_one_record(source, kind, text, encoding, damage, cause):
    mark = b"@\0" if encoding == "utf-16" else b"@"
    first, error, last = read(source(text.encode(encoding).replace(mark, damage)), kind)
    assert (first, last) == ("Café", "Thé")
    assert error.startswith(f"line 3: {cause}")


def test_all_of_a_file_decides_its_encoding(tmp_path):
    (path := tmp_path / "a").write_bytes(b'{"text": "\xe9"}\n' + '{"text": "é"}'.encode())
    error, text = read(path, "jsonl")
    assert (error.startswith("line 1: byte 0xe9"), text) == (True, "é")
    path.write_bytes('{"text": "Ã”"}\n{"text": "“não”"}'.encode("cp1252"))
    assert read(path, "jsonl") == ["Ã”", "“não”"]


@pytest.mark.parametrize(
    ("kind", "data", "cause"),
    [
        ("jsonl", b"PK\x03\x04\n\n", "not text"),
        ("jsonl", "{}\n{}\n".encode("utf-16-le"), "line 1: a NUL"),
        ("jsonl", b" \n", "no records"),
        ("jsonl", b'[\n"\x81"]', "line 2: byte 0x81"),
        ("csv", b"id\x81,text\n1,a", "line 1: byte 0x81"),
        ("csv", b"id,te\x81xt\n1,a", "line 1: byte 0x81"),
        ("csv", b"id,text\n", "no rows"),
    ],
)
def test_a_fault_of_the_whole_input_is_one_error(source, kind, data, cause):
    (error,) = read(source(data), kind)
    assert cause in error


def test_the_size_limit_is_for_a_line(source, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 20)
    assert read(source(b'{"text": "a"}\n' * 5), "jsonl") == ["a"] * 5
    assert "line 1: it is over the limit" in read(source(b"1" * 21), "jsonl")[0]


@pytest.mark.parametrize(
    ("kind", "start", "line"),
    [
        ("jsonl", b"", b'{"text": "One."}\n'),
        ("csv", b"id\ttext\n", b"1\tOne.\n"),
        ("csv", b'id,text\n1,"Open\n', b"1,One.\n"),
    ],
)
def test_only_the_start_is_read_for_the_first_records(monkeypatch, kind, start, line):
    monkeypatch.setattr(delimited, "_QUOTED_CHARACTERS", 1000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(data := io.BytesIO(start + line * 100_000)))
    items = InputReader(1000, kind).read(Path("-"))
    next(items)
    assert (next(items).text, data.tell() < 100_000) == ("One.", True)
