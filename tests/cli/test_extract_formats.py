"""Compressed files, web pages, and input that is not what `arglink extract` took it for."""

import bz2
import gzip
import json
import lzma
from functools import cache
from pathlib import Path

import pytest

from spacy_arglink import ArglinkError
from spacy_arglink.io import files
from spacy_arglink.io.docbin import docs_to_bytes
from spacy_arglink.io.markup import visible_text
from spacy_arglink.pretrained import loader
from spacy_arglink.runner.inputs import InputReader
from spacy_arglink.runner.notes import LanguageWarning

load_once = cache(loader.load_model)
LINES = b'{"text": "One."}\n{"text": "Two."}\n'
GERMAN = "Die Polizei nahm am Montag zwei Männer fest. Sie hatten den Markt überfallen."


@pytest.fixture
def extract(arglink, saved, monkeypatch):
    monkeypatch.setattr(loader, "load_model", load_once)
    return lambda *arguments, **options: arglink("extract", "-m", saved, *arguments, **options)


def texts(lines):
    return [json.loads(line)["text"] for line in lines.splitlines()]


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.jsonlines", LINES), ("a.JL", LINES), ("a.tab", b"n\ttext\n1\tOne.\n2\tTwo.")],
)
def test_other_endings_of_records(extract, name, data):
    Path(name).write_bytes(data)
    assert texts(extract(name)[1]) == ["One.", "Two."]


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (LINES, "jsonl"),
        (b'[\n  {\n    "text": "One."}]', "jsonl"),
        (b",id,text\r\n0,1,One.", "csv"),
        (b'"id"\t"full text"\n1\tOne.', "csv"),
        (b"<p>One.</p>", "html"),
        (b"[Reuters] Raiders came, saw and left.\nThen, a < b > c.", None),
        (b"Toll reaches 1,000\nRaiders came, and left.", None),
    ],
)
def test_a_note_names_the_format_once(extract, data, kind):
    Path("a.txt").write_bytes(data)
    code, out, err = extract("-", "a.txt", stdin=data)
    assert (code, texts(out), err.count("note:")) == (0, [data.decode()] * 2, bool(kind))
    assert kind is None or f"--input-format {kind}" in err
    assert extract("a.txt", "--input-format", "text")[2] == ""


def test_too_many_records_for_one_text(extract):
    code, _, err = extract("-", stdin=LINES * 200_000)
    assert (code, "over the limit" in err, "--input-format" in err) == (1, True, True)


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("", ""),
        ("<?xml version='1.0' encoding='latin-1'?><p>Café &amp; <b>m</b>ill", "Café & mill"),
        (
            "<title>No</title><h1>Raid</h1><div>They\n came.<script>no</script>",
            "Raid\n\nThey came.",
        ),
        ("<ul><li>One<li>Two</ul><table><tr><td>Three<td>Four", "One\n\nTwo\n\nThree\n\nFour"),
        ("<p hidden>No</p><p style='display:none'>No</p><!-- No --><p>Yes", "Yes"),
        ("<html><body><p>One</p></body></html><p>Two</p>", "One\n\nTwo"),
        pytest.param("<div>" * 400 + "Deep", "Deep", id="deep"),
    ],
)
def test_the_visible_text(page, text):
    assert visible_text(page, "a") == text


def test_the_limits_of_a_page():
    assert visible_text("<script>a long script</script> Short ", "a", 5) == "Short"
    with pytest.raises(ArglinkError, match="a: its text is over the limit of 5 characters"):
        visible_text("<p>Longer", "a", 5)
    with pytest.raises(ArglinkError, match="a: it has over 200,000 tags"):
        visible_text("<p>" * 200_001, "a")
    with pytest.raises(ArglinkError, match="a: its tags are nested too deep"):
        visible_text("<div>" * 5000 + "Deep", "a")


def test_a_folder_of_pages(extract):
    Path("a.html").write_text("<p>Raiders <em>came</em>.</p>")
    assert "--input-format html" in extract(".")[2]
    assert texts(extract(".", "--input-format", "html")[1]) == ["Raiders came."]


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(extract, ending, module):
    Path("in").mkdir()
    Path(f"in/a.jsonl.{ending}").write_bytes(data := module.compress(LINES * 10))
    for name in ("o.jsonl", "o.csv", "o.html"):
        assert extract("in", "-o", name)[0] == extract("in", "-o", f"{name}.{ending}")[0] == 0
        assert module.decompress(Path(f"{name}.{ending}").read_bytes()) == Path(name).read_bytes()
    assert texts(extract(f"o.jsonl.{ending}")[1]) == ["One.", "Two."] * 10
    assert len(texts(extract("-", "--input-format", "jsonl", stdin=data)[1])) == 20
    for damaged in (data[:-9], data[:20] + b"\xff" * 9 + data[29:]):
        code, _, err = extract("-", "--input-format", "jsonl", stdin=damaged)
        assert (code, "standard input: it is cut short or damaged" in err) == (1, True)


def test_the_limit_is_for_the_unpacked_size(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a" * 100_000))
    with pytest.raises(ArglinkError, match="over the limit of 1,000 bytes"):
        files.read_text(tmp_path / "a.gz", 1000)


def test_docbins_that_are_joined_or_too_long(extract, blank, saved, monkeypatch):
    data = docs_to_bytes([blank("Raiders came."), blank("Raiders came again and again.")])
    Path("a.spacy").write_bytes(data)
    Path("joined.spacy").write_bytes(data * 2)
    code, out, err = extract("joined.spacy")
    assert (code, out, "joined.spacy: more data follows" in err) == (1, "", True)
    monkeypatch.setattr(load_once(str(saved), None), "max_length", 20)
    code, out, err = extract("a.spacy")
    assert (code, texts(out)) == (1, ["Raiders came."])
    assert "document 2: 29 characters, and the limit is 20" in err
    (error,) = InputReader(5).read(Path("a.spacy"))
    assert "document 2: 6 tokens, and the limit is 5" in str(error)


def test_one_warning_for_text_that_is_not_english(extract):
    english = "Gunmen attacked Kura, Doma, Kano, Zamfara and Maiduguri, Abubakar Shekau said."
    given = [english, "1,2,3 4.5 " * 30, GERMAN, *[GERMAN] * 20]
    Path("a.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in given))
    code, out, err = extract("a.jsonl")
    assert (code, texts(out), err.count("warning:")) == (0, given, 1)
    assert "a.jsonl, line 3 seems to be in the language 'de', not English" in err


@pytest.mark.parametrize(
    ("language", "text", "warned"),
    [
        ("en", "警方周一逮捕了两名袭击市场的男子。他们随后被释放。", True),
        ("de", GERMAN, False),
        ("xx", GERMAN, False),
    ],
)
def test_the_language_is_the_pipelines(capsys, language, text, warned):
    LanguageWarning(language).check(text, "a")
    assert ("warning:" in capsys.readouterr().err) == warned
