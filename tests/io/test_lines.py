import csv
import io
import sys
from pathlib import Path

import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.io import delimited, files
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
def test_any_encoding_and_line_end(source, encoding):
    lines = ["plain\r\n", "“Café” – naïve…\r", "\r\n", "a\fb\n", "“AMANHÃ”\n", "€5"]
    assert list(files.stream_lines(source("".join(lines).encode(encoding)))) == lines


@pytest.mark.parametrize(
    ("encoding", "damage"),
    [("utf-8", b"\0"), ("utf-8-sig", b"\xff"), ("cp1252", b"\x81"), ("utf-16", b"\x00\xd8")],
)
@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("jsonl", '\n{"text": "Café"}\n{"text": "@"}\n{"text": "Thé"}'),
        ("csv", "id,text\n1,Café\n2,@\n3,Thé"),
    ],
)
def test_an_undecodable_line_costs_one_record(source, kind, text, encoding, damage):
    mark = b"@\0" if encoding == "utf-16" else b"@"
    first, error, last = read(source(text.encode(encoding).replace(mark, damage)), kind)
    assert (first, last) == ("Café", "Thé")
    assert error.startswith("line 3: a NUL or undecodable byte")


def test_windows_1252_is_read_wherever_it_starts_and_is_announced(source):
    data = b'{"text": "a"}\n' * 10_000 + b'{"text": "\xe9"}\n' + '{"text": "é"}'.encode()
    with pytest.warns(UnicodeWarning, match="read as Windows-1252. --encoding"):
        assert read(source(data), "jsonl")[-3:] == ["a", "é", "é"]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16-be", "utf-8-sig"])
def test_a_given_encoding_yields_only_to_a_byte_order_mark(source, encoding):
    with files.reading_as(encoding.replace("utf-8-sig", "cp1250")):
        assert read(source("text\nWałęsa".encode(encoding)), "csv") == ["Wałęsa"]


@pytest.mark.parametrize("encoding", ["klingon", "rot13", "utf-16"])
def test_an_encoding_that_cannot_be_used(encoding):
    with pytest.raises(ArglinkError, match="--encoding"), files.reading_as(encoding):
        pass


def test_reading_a_table_leaves_the_csv_modules_limit_alone(source):
    before = csv.field_size_limit()
    assert read(source(b"text\n" + b"a" * 200_000), "csv") == ["a" * 200_000]
    assert csv.field_size_limit() == before < 200_000


def test_bare_quotation_marks_far_down_a_tsv(source):
    data = b"id\ttext\n" + b"1\tOne.\n" * 2000 + b'2\t"Yes."\n3\t"Go," he said.\n'
    assert read(source(data), "csv")[-2:] == ['"Yes."', '"Go," he said.']


@pytest.mark.parametrize(
    ("kind", "data", "cause"),
    [
        ("jsonl", b"PK\x03\x04\n\n", "not text"),
        ("jsonl", "{}\n{}\n".encode("utf-16-le"), "line 1: a NUL"),
        ("jsonl", b" \n", "no records"),
        ("jsonl", b'[\n"\x81"]', "line 2: a NUL or undecodable byte"),
        ("csv", b"id\x81,text\n1,a", "line 1: a NUL or undecodable byte"),
        ("csv", b"id,te\x81xt\n1,a", "line 1: a NUL or undecodable byte"),
        ("csv", b"id,text\n", "no rows"),
    ],
)
def test_a_fault_of_the_whole_input_is_one_error(source, kind, data, cause):
    (error,) = read(source(data), kind)
    assert cause in error


def test_the_size_limit_is_for_a_line(source, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 20)
    assert read(source(b'{"text": "a"}\n' * 5), "jsonl") == ["a"] * 5
    assert "line 1 and what follows: it is over the limit" in read(source(b"1" * 21), "jsonl")[0]


@pytest.mark.parametrize(
    ("kind", "start", "line"),
    [
        ("jsonl", b"", b'{"text": "One."}\n'),
        ("csv", b"id\ttext\n", b"1\tOne.\n"),
        ("csv", b'id,text\n1,"Open\n', b"1,One.\n"),
    ],
)
def test_only_the_start_is_read_for_the_first_records(monkeypatch, kind, start, line):
    monkeypatch.setattr(delimited, "MAX_CELL_CHARACTERS", 1000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(data := io.BytesIO(start + line * 100_000)))
    items = InputReader(1000, kind).read(Path("-"))
    next(items)
    assert (next(items).text, data.tell() < 100_000) == ("One.", True)


@pytest.mark.parametrize(
    "data",
    [
        ",type,body\n0,text,Raiders attacked.\n1,text,They fled.",
        ",type,body\na,text,hello\nb,text,again",
        ",,body\n0,text,hello\n1,text,again",
        "id,,body\na,text,Raiders attacked.\nb,text,They fled.",
        "id,type\n1,text,extra\n2,text",
        "id;body\n1;Films, text, and more\n2;Films, text, and less",
    ],
)
def test_a_data_row_is_not_the_header(source, data):
    (error,) = InputReader(1000, "csv").read(source(data.encode()))
    assert "none of the first 20 rows is a header with 'text'" in str(error)


@pytest.mark.parametrize(
    "start",
    [
        "Report\nid,text,2020",
        "Details,,Values\nid,text,n",
        ",Report\n,text,n",
        "On,4 May\nid,text,n",
    ],
)
def test_rows_above_the_header_are_announced(source, capsys, start):
    assert read(source(f"{start}\n1,One.,2".encode()), "csv") == ["One."]
    assert "line 2 is the header. Passed over 1 row(s)" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("start", "text"),
    [
        ('id\ttext\n1\t"He said ""go""."\n', 'He said "go".'),
        ('"id"\t"text"\n1\t"One."\n', "One."),
        ('id\ttext\n1\t"Two\nlines."\n', "Two\nlines."),
    ],
)
@pytest.mark.parametrize("bad", ['2\t"Cut', '2\t"Cut\n3\tThree.', '2\t"Go," he said.'])
def test_a_bad_row_does_not_change_the_quoting_of_the_others(source, start, text, bad):
    first, error, *rest = read(source((start + bad).encode()), "csv")
    assert (first, rest) == (text, ["Three."] * ("Three" in bad))
    assert "a quotation mark is not paired" in error


def test_a_cut_last_row_is_told_from_plain_quotation_marks(source):
    first, error = read(source(b'id\ttext\n1\t"One."\n2\t"Cut'), "csv")
    assert (first, "line 3: a quotation mark" in error) == ("One.", True)
    plain = b'id\ttext\n1\t"One."\n2\t"A quote goes on\n3\tThree.'
    assert read(source(plain), "csv") == ['"One."', '"A quote goes on', "Three."]


@pytest.mark.parametrize(
    ("kind", "data", "meta"),
    [
        ("csv", "_id,id,text\nx,k,One.", {"_id": "x"}),
        ("csv", "_id,ID,Text,text\nx,k,y,One.", {"_id": "x", "Text": "y"}),
        (
            "jsonl",
            '{"_id": "x", "ID": "k", "_text": "y", "Text": "One."}',
            {"_id": "x", "_text": "y"},
        ),
    ],
)
def test_near_twin_names(source, kind, data, meta):
    (record,) = InputReader(1000, kind).read(source(data.encode()))
    assert (record.id, record.text, record.meta) == ("k", "One.", meta)


def test_a_row_with_too_many_cells(source):
    error, text = read(source(b"id,text\n" + b"," * 100_000 + b"a\n2,Two."), "csv")
    assert (error.startswith("line 2: it has over 100,000 cells"), text) == (True, "Two.")
